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
