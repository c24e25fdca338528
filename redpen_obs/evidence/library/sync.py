"""Brings an index up to date with the files of a folder."""

import datetime
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from redpen_obs.errors import RedPenError
from redpen_obs.evidence import documents
from redpen_obs.evidence.library.index import Index
from redpen_obs.records import Passage

MAX_FILES = 20_000

Reader = Callable[[Path], list[Passage]]


def sync(index: Index, root: Path, read: Reader) -> None:
    """Reads the files that are new or changed, and forgets those that have gone."""
    source = str(root)
    found = dict(_stamps(root))
    known = {document.address: document.stamp for document in index.documents() if document.source == source}
    for address in known.keys() - found.keys():
        index.remove(source, address)
    today = datetime.date.today().isoformat()
    for address, stamp in found.items():
        if known.get(address) == stamp:
            continue
        try:
            index.put(
                source, address, stamp, [passage.but(retrieved=today) for passage in read(Path(address))]
            )
        except RedPenError as error:
            index.put(source, address, stamp, [], str(error))


def _stamps(root: Path) -> Iterator[tuple[str, str]]:
    for count, path in enumerate(_files(root) if root.is_dir() else [root]):
        if count == MAX_FILES:
            raise RedPenError(
                f"{root} holds more than {MAX_FILES:,} documents.", "Choose the folders that the show needs."
            )
        if path.is_file():
            stat = path.stat()
            yield str(path), f"{documents.VERSION}:{stat.st_size}:{stat.st_mtime_ns}"


def _files(root: Path) -> Iterator[Path]:
    """Leaves out hidden files and the lock files of Office."""
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith((".", "__MACOSX")))
        for name in sorted(names):
            if not name.startswith((".", "~$")) and Path(name).suffix.lower() in documents.SUFFIXES:
                yield Path(folder, name)
