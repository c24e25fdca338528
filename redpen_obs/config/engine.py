"""Settings for spotting and judging."""

from typing import Literal

from redpen_obs.config.section import Section


class EngineSettings(Section):
    """The models that spot and judge claims."""

    name: Literal["auto", "gemma", "builtin"] = "auto"
    """The default, "auto", uses Gemma when it answers and passes its probe, else the built-in models."""
    url: str = "http://127.0.0.1:11434"
    """The address of the model server."""
    model: str = "gemma4:e4b"
    """The chat model."""
