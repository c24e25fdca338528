"""Settings for what is kept of a show."""

from pydantic import Field

from redpen_obs.config.section import Section


class ArchiveSettings(Section):
    """What is kept with a recording."""

    sidecars: bool = True
    """Write captions, logs and the viewers' page beside each recording when it stops."""
    clip_days: float = Field(default=7, ge=0, le=36500)
    """Days for which each claim's few seconds of audio are kept. 0 deletes them when the show ends."""
