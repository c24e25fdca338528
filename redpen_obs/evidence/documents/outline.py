"""Gathers a document's headings, paragraphs and tables, and cuts them into passages."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from redpen_obs.evidence.documents import credit, tables
from redpen_obs.records import Passage
from redpen_obs.text import sentences

PASSAGE_CHARS = 600
SERIES_CHARS = 1500
"""One measure over several years may run longer, so that it stays together."""
HEADING_CHARS = 200

_BULLET = re.compile(r"[-*•▪◦–]\s+")
_HEADING = re.compile(r"[^\W\d_](?:[^\d.:;!?]|\b(?:19|20)\d\d\b){1,55}(?<!,)")
_LABELLED = re.compile(r"[^:.]{1,60}:\s")


class Outline:
    """A reader feeds it a document's parts in order, then takes `passages()`."""

    def __init__(self, name: str, enough_at: float) -> None:
        self.name = name
        """The title of a document that gives none."""
        self.enough_at = enough_at
        """When (`time.monotonic`) a slow reader should stop and give what it has."""
        self.about: dict[str, str] = {}
        """Title, publisher, url and date, as far as they are known."""
        self._headings: list[tuple[int, str]] = []
        self._lines: list[str] = []
        self._cut: list[tuple[tuple[tuple[int, str], ...], str]] = []
        self._top: list[str] = []
        self._own_credit: dict[tuple[tuple[int, str], ...], dict[str, str]] = {}

    def heading(self, level: int, text: str) -> None:
        self._flush()
        text = tidy(text)[:HEADING_CHARS]
        self._headings = [*(above for above in self._headings if above[0] < level), (level, text)]
        if level == 1:
            self._top.append(text)

    def line(self, text: str) -> None:
        """A paragraph or a list item. A credit ("Source: ...") covers the headings that it stands under."""
        text = tidy(text)
        if found := credit.of_line(text):
            known = self._own_credit.setdefault(tuple(self._headings), {})
            if not found.keys() & known.keys():
                known.update(found)
                return
        if text:
            self._lines.append(text)

    def wrapped(self, text: str) -> None:
        """Lines of which some were broken only to fit a page."""
        for line in _unwrap(text):
            self.line(line)

    def loose(self, text: str, *, last: bool) -> None:
        """A block of plain text, in which a short first line with no figure or full stop is a heading."""
        first, _, rest = text.strip().partition("\n")
        runs_on = rest.lstrip()[:1].islower() or (last and not rest)
        if _HEADING.fullmatch(first.strip()) and len(first.split()) <= 7 and not runs_on:
            self._keep_bare_heading()
            self.heading(2 if self._headings or self._lines or self._cut else 1, first)
            text = rest
        self.wrapped(text)

    def _keep_bare_heading(self) -> None:
        """A guessed heading with nothing under it was text after all."""
        if len(self._headings) > bool(self._top) and not self._lines:
            self._lines.append(self._headings.pop()[1])

    def table(self, rows: Sequence[Sequence[str]], *, decimal_comma: bool = False) -> None:
        """`decimal_comma` settles "1,234" where nothing in the table does."""
        self._flush()
        for table in tables.read([[tidy(cell) for cell in row] for row in rows], decimal_comma):
            for note in table.notes:
                self.line(note)
            self._flush()
            above = (*self._headings, *((9, caption[:HEADING_CHARS]) for caption in table.captions))
            self._cut += [(above, text) for group in table.groups for text in pack(group, SERIES_CHARS)]

    def passages(self) -> list[Passage]:
        self._flush()
        lone_title = self._top[0] if len(self._top) == 1 else ""
        title = self.about.get("title") or lone_title or self.name
        passages = []
        for headings, text in self._cut:
            section = " > ".join(heading for _, heading in headings if heading and heading != title)
            about = {**self.about, **self._credit(headings), "title": title[:HEADING_CHARS]}
            passages.append(Passage.model_validate({**about, "section": section, "text": text}))
        return passages

    def _credit(self, headings: tuple[tuple[int, str], ...]) -> dict[str, str]:
        """The nearest credit above: a section's own source never borrows the document's address or date."""
        found: dict[str, str] = {}
        for depth in range(len(headings) + 1):
            own = self._own_credit.get(headings[:depth], {})
            rival = "publisher" in own and ("publisher" in found or "publisher" in self.about)
            found |= {"url": "", "date": "", **own} if rival else own
        return found

    def _flush(self) -> None:
        self._cut += [(tuple(self._headings), text) for text in pack(self._lines, PASSAGE_CHARS)]
        self._lines = []


def tidy(text: str) -> str:
    """One line, without control characters or invisible marks."""
    return " ".join(re.sub(r"[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ud800-\udfff]", "", text).split())


def _unwrap(text: str) -> list[str]:
    lines: list[str] = []
    full = False
    for line in filter(None, map(str.strip, text.split("\n"))):
        bullet = _BULLET.match(line)
        runs_on = full or (line[0].islower() and bool(lines) and lines[-1][-1] not in ".!?")
        if runs_on and not bullet and not _LABELLED.match(line) and len(lines[-1]) < 20_000:
            lines[-1] += f" {line}"
        else:
            lines.append(line[bullet.end() :] if bullet else line)
        full = len(line) > 55
    return lines


def pack(lines: Iterable[str], limit: int) -> Iterator[str]:
    """Joins lines into passages, breaking between lines, else between sentences."""
    text = previous = ""
    for line in lines:
        series = re.sub(r"[\W\d]", "", line)
        room = SERIES_CHARS if series == previous or text.endswith(":") else limit
        if text and len(text) + len(line) > room:
            yield text
            text = ""
        for index, piece in enumerate(_pieces(line, limit)):
            if index and len(text) + len(piece) > limit:
                yield text
                text = ""
            text += (" " if index else "\n") + piece if text else piece
        previous = series
    if text:
        yield text


def _pieces(line: str, limit: int) -> Iterator[str]:
    if len(line) <= limit:
        yield line
        return
    for sentence in sentences.split(line):
        for clause in re.split(r"(?<=;) ", sentence) if len(sentence) > limit else [sentence]:
            yield from (
                textwrap.wrap(clause, limit, break_on_hyphens=False) if len(clause) > limit else [clause]
            )
