"""Settings for the library and the web."""

from pydantic import Field

from redpen_obs.config.section import Section, UserPath


class EvidenceSettings(Section):
    """Where evidence comes from."""

    library: tuple[UserPath, ...] = ()
    """Files and folders to search, besides those added with `redpen library add`."""
    offline: bool = False
    """Use the library alone: nothing is looked up on the web."""
    timebox_s: float = Field(default=20, gt=0, le=600)
    """How long one check may search before the judge gets what has arrived."""
