"""Reads documents of every supported format into passages."""

import re
from pathlib import Path

from redpen_obs.evidence.documents import markdown
from redpen_obs.evidence.documents.outline import Outline
from redpen_obs.records import Passage
from redpen_obs.text.decode import read_text

VERSION = 1
"""Raise it when a reader's output changes: libraries are then read again."""
SUFFIXES = {".md", ".markdown", ".txt"}


def read_file(path: Path) -> list[Passage]:
    outline = Outline(re.sub(r"[_-]+", " ", path.stem))
    markdown.read(read_text(path), outline)
    return outline.passages()
