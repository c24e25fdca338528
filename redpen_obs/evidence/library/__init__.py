"""The producer's own documents."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock

from redpen_obs import paths
from redpen_obs.errors import RedPenError
from redpen_obs.evidence import documents
from redpen_obs.evidence.library import index
from redpen_obs.evidence.library.sync import sync


class Library:
    def __init__(self, roots: Sequence[Path]) -> None:
        self._roots = list(dict.fromkeys(root.resolve() for root in roots))

    def refresh(self) -> None:
        for root in self._roots:
            if not root.exists():
                raise RedPenError(f"The library {root} does not exist.", "Check the path.")
            path = _cached(root)
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{path}.lock"), index.opened(path) as cached:
                sync(cached, root, documents.read_file)

    @contextmanager
    def opened(self) -> Iterator[list[index.Index]]:
        with ExitStack() as stack:
            yield [stack.enter_context(index.opened(_cached(root))) for root in self._roots]


def _cached(root: Path) -> Path:
    name = hashlib.sha256(os.fsencode(root)).hexdigest()[:20]
    return paths.cache() / "libraries" / f"{name}-{index.FORMAT}.sqlite"
