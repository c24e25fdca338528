"""Settings for capture and speech recognition."""

from pydantic import Field

from redpen_obs.config.section import Section


class ListenSettings(Section):
    """What Red Pen listens to, and how it hears."""

    inputs: tuple[str, ...] = ()
    """Sound devices by name, a file or a URL. Empty takes the system's default; "none" takes typed claims."""
    whisper: str = "base"
    """A Whisper size, the name of a model on Hugging Face, or a folder."""
    threads: int = Field(default=2, ge=1, le=64)
    """The most CPU threads that Whisper may use."""
