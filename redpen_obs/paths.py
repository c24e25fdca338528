"""Where Red Pen keeps its files, and how it writes them."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


def home() -> Path:
    """Settings, the token, logs and shows. `REDPEN_HOME` moves them."""
    moved = os.environ.get("REDPEN_HOME")
    return typed(moved).absolute() if moved else platformdirs.user_data_path("redpen", False)


def typed(name: str | Path) -> Path:
    """A path as a user gave it. `~` is the home folder, and `~draft.txt` just a file."""
    return Path(os.path.expanduser(name))  # noqa: PTH111 - pathlib's raises for an unknown user.


def cache() -> Path:
    """Models and indexes: whatever can be fetched or built again."""
    return platformdirs.user_cache_path("redpen", False)


def bundled(*parts: str) -> Path:
    """A file under `overlay/` or `config/`, which the wheel carries inside the package."""
    package = Path(__file__).parent
    root = package / "bundled" if (package / "bundled").is_dir() else package.parent
    return root.joinpath(*parts)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yields a scratch file that takes the place of `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{secrets.token_hex(4)}{path.suffix}")
    scratch.touch(mode=0o600 if private else 0o666)
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
