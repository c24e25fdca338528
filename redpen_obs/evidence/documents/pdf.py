"""Reads the text and the simple tables of a PDF."""

import io
import re
import time
from itertools import groupby

from pypdf import PageObject, PdfReader

from redpen_obs.errors import RedPenError
from redpen_obs.evidence.documents.outline import Outline

_ENDS_IN_FIGURE = re.compile(r"\s[-$€£]?\d[\d.,]*\s?%?\s*$", re.MULTILINE)
_SHORT_LINE = re.compile(r"(?<=[.!?\d%])\s*\n(?=[A-Z][^\n.]{1,55}\n[A-Z\d])")


def read(data: bytes, name: str, outline: Outline) -> None:
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise RedPenError(f"{name} has a password.", "Save or print a copy with no password.")
    _describe(reader, outline)
    characters = 0
    for page in reader.pages:
        if time.monotonic() > outline.enough_at and characters:
            break
        text = page.extract_text()
        characters += len(text.strip())
        if len(_ENDS_IN_FIGURE.findall(text)) < 2 or not _read_tables(page, outline):
            _read_prose(text, outline)
    if characters < 20:
        raise RedPenError(
            f"{name} is a scan: it has pictures of pages, and no text.",
            "Run text recognition (OCR) on it, then add it again.",
        )


def _describe(reader: PdfReader, outline: Outline) -> None:
    """The author and the dates are left: they tell who saved the file and when, not who published it."""
    title = str(reader.metadata.title or "").strip() if reader.metadata else ""
    if title and not re.search(r"^untitled|^microsoft |\.\w{3,4}$", title, re.IGNORECASE):
        outline.about["title"] = title


def _read_prose(text: str, outline: Outline) -> None:
    for block in re.split(r"\n\s*\n", _SHORT_LINE.sub("\n\n", re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", text))):
        outline.loose(block, last=False)


def _read_tables(page: PageObject, outline: Outline) -> bool:
    """Reads the page by its layout if it has a table: three or more lines with as many short columns."""
    lines = [line.strip() for line in page.extract_text(extraction_mode="layout").split("\n") if line.strip()]
    runs = [list(run) for _, run in groupby((re.split(r" {3,}", line) for line in lines), key=len)]
    if not any(map(_is_table, runs)):
        return False
    for is_table, neighbours in groupby(runs, key=_is_table):
        if is_table:
            for run in neighbours:
                outline.table(run)
        else:
            _read_prose("\n".join(" ".join(row) for run in neighbours for row in run), outline)
    return True


def _is_table(rows: list[list[str]]) -> bool:
    return len(rows) >= 3 and len(rows[0]) >= 2 and all(len(row[-1]) < 25 for row in rows)
