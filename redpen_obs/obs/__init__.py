"""The link to OBS Studio."""

from redpen_obs.obs.link import ObsLink

__all__ = ["ObsLink"]
