"""Settings for the link to OBS."""

from pydantic import Field, SecretStr

from redpen_obs.config.section import Section


class ObsSettings(Section):
    """The connection to OBS's WebSocket server."""

    enabled: bool = True
    """Connect to OBS."""
    host: str = "127.0.0.1"
    """The machine that runs OBS."""
    port: int | None = Field(default=None, ge=1, le=65535)
    """Left out, it is read from OBS's own settings on this machine."""
    password: SecretStr | None = None
    """Left out, it is read from OBS's own settings on this machine."""
    add_source: bool = True
    """Add the "Red Pen overlay" source to OBS whenever it is missing."""
    scenes: tuple[str, ...] = Field(default=(), max_length=200)
    """The scenes that get the overlay. Left empty, it goes into the scene that is live when it is added."""
    pictures: bool = False
    """Show cards as pictures in an image source, even if OBS has a browser source."""
