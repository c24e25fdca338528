"""Reads Word documents."""

import re

import docx
from docx.text.paragraph import Paragraph

from redpen_obs.evidence.documents import office
from redpen_obs.evidence.documents.outline import Outline


def read(data: bytes, name: str, outline: Outline) -> None:
    document = docx.Document(office.package(data, name))
    styles = {style.style_id: style.name or "" for style in document.styles}
    for part in document.iter_inner_content():
        if not isinstance(part, Paragraph):
            outline.table([[cell.text for cell in row.cells] for row in part.rows])
        elif part.text.strip() and (level := _level(part, styles.get(part._p.style or "", ""))):
            outline.heading(level, part.text)
        else:
            for line in _text(part).split("\n"):
                outline.line(line)


def _text(paragraph: Paragraph) -> str:
    """With tracked changes accepted: `Paragraph.text` leaves insertions out."""
    return "".join(run.text for run in paragraph._p.xpath(".//w:r[not(ancestor::w:moveFrom)]"))


def _level(paragraph: Paragraph, style: str) -> int:
    """A heading by its style, or a short bold line, which is how many people make one. 0 for body text."""
    if style == "Title":
        return 1
    if heading := re.fullmatch(r"Heading (\d)", style):
        return 1 + int(heading[1])
    runs = [run for run in paragraph.runs if run.text.strip()]
    bold = runs and all(run.bold for run in runs)
    return 8 if bold and re.fullmatch(r"(?:[^\d.]|\b(?:19|20)\d\d\b){1,80}", paragraph.text) else 0
