"""The base of every group of settings."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo

from redpen_obs import paths


class Section(BaseModel):
    """A table of the settings file. Each field's docstring is its comment in `config/settings.toml`."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path.cwd())
    return folder / paths.typed(path)


UserPath = Annotated[Path, AfterValidator(_beside_the_file)]
"""A path that may start with `~`, or be relative to the settings file that names it."""
