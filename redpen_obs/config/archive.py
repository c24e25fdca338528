"""Settings for what is kept of a show."""

from pydantic import Field

from redpen_obs.config.section import Section


class ArchiveSettings(Section):
    """What is kept with a recording."""

    sidecars: bool = True
    """Write captions, logs and the viewers' page beside each recording when it stops."""
    publisher: str = Field(default="", max_length=100)
    """Your channel or organisation, named as the checker on the viewers' page."""
    fps: float = Field(default=30, ge=1, le=240)
    """The frame rate of the Resolve markers for a show with no recording, such as 25 or 29.97."""
    clip_days: float = Field(default=7, ge=0, le=36500)
    """Days for which each claim's few seconds of audio are kept. 0 deletes them when the show ends."""
