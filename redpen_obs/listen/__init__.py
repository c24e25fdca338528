"""Sound, captions or text in; sentences out."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from redpen_obs.listen.listener import Listener
    from redpen_obs.listen.rehearing import Rehearing

__all__ = ["Listener", "Rehearing"]


def __getattr__(name: str) -> Any:
    """Loads the audio libraries late, since reading a transcript needs none of them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from redpen_obs.listen import listener

    return getattr(listener, name)
