"""Turns a grid of cells into lines that stand alone: `Header: cell; Header: cell`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from redpen_obs.evidence.documents import credit

ROW_CHARS = 600

_FIGURE = re.compile(r"[-+−(<>~]?\s?[$€£¥]?\s?-?(\d[\d., '’]*\d|\d)\s?(?:[%$€£)*]|[A-Za-z]{1,8}\.?)?")
_PERIOD = re.compile(
    r"(?:(?:FY|[QH]\d|[A-Z][a-z]{2,8})[ -]?)?(?:1[89]|20)\d\d(?:[-/–]\d{1,4}){0,2}(?:[ -]?[QH]\d)?"
)
_COMMA_DECIMAL = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,\d+)?")
_POINT_DECIMAL = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[, '’]\d{3})+)(?:\.\d+)?")
_NO_VALUE = {"", "-", "–", "—", "..", "...", "…", ":", "n/a", "na", "#n/a"}


@dataclass
class Table:
    captions: list[str] = field(default_factory=list)
    """Title rows above the headers."""
    notes: list[str] = field(default_factory=list)
    """Credits and footnotes."""
    groups: list[list[str]] = field(default_factory=list)
    """Rows about the same thing, such as one country over several years."""


def read(rows: list[list[str]], decimal_comma: bool) -> Iterator[Table]:
    """The tables in a grid, which may hold several, each under its title rows."""
    rows = [row for row in rows if any(row)]
    if all(sum(map(bool, row)) == 1 for row in rows):
        yield Table(notes=["".join(row) for row in rows])
        return
    for table, body in _blocks(rows):
        header, body = _take_header(body) if len(body) > 1 and _is_header(body[0]) else ([], body)
        table.groups = _grouped(header, _with_plain_decimals(body, decimal_comma))
        yield table


def _blocks(rows: list[list[str]]) -> Iterator[tuple[Table, list[list[str]]]]:
    """Runs of rows. A row with one cell is a caption above a run, and a note below the last."""
    table = Table()
    body: list[list[str]] = []
    lone: list[str] = []
    for row in rows:
        cells = [cell for cell in row if cell]
        if len(cells) <= 2 and credit.of_line(line := _as_credit(cells, below_headers=bool(body))):
            table.notes.append(line)
        elif len(cells) == 1:
            lone.append(cells[0])
        else:
            if lone and body and _is_header(row) and len(body) > 1:
                yield table, body
                table, body = Table(), []
            if not body:
                table.captions = lone[-4:]
            lone = []
            body.append(row)
    table.notes += lone
    yield table, body


def _as_credit(cells: list[str], *, below_headers: bool) -> str:
    """`Source:,INE` is a credit in two cells, but `Source,Share` is a row of headers."""
    return " ".join(cells) if cells[0].endswith(":") or len(cells) == 1 or below_headers else ""


def _is_header(row: list[str]) -> bool:
    """Headers are words or periods, never figures."""
    return not any(_FIGURE.fullmatch(cell) and not _PERIOD.fullmatch(cell) for cell in row)


def _take_header(body: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """A header may take two rows: a measure that spans columns, above their years or parts."""
    top, rest = body[0], body[1:]
    spans = len(set(top)) < len(top) or not all(top[1:])
    if len(rest) < 2 or not spans or rest[0][0] not in ("", top[0]) or not _is_header(rest[0]):
        return top, rest
    header, above = [], ""
    for upper, lower in zip_longest(top, rest[0], fillvalue=""):
        above = upper or above
        header.append(above if lower == above else f"{above} {lower}".strip())
    return header, rest[1:]


def _uses_decimal_comma(cells: Iterable[str], otherwise: bool) -> bool:
    votes = 0
    for cell in cells:
        if figure := _FIGURE.fullmatch(cell):
            votes += bool(_COMMA_DECIMAL.fullmatch(figure[1])) - bool(_POINT_DECIMAL.fullmatch(figure[1]))
    return votes > 0 if votes else otherwise


def _with_plain_decimals(body: list[list[str]], decimal_comma: bool) -> list[list[str]]:
    """Writes "1.234,5" as "1,234.5". A column's own figures decide, else those of the whole table."""
    usual = _uses_decimal_comma((cell for row in body for cell in row), decimal_comma)
    commas = [_uses_decimal_comma(column, usual) for column in zip_longest(*body, fillvalue="")]
    return [[_plain(cell, comma) for cell, comma in zip(row, commas, strict=False)] for row in body]


def _plain(cell: str, decimal_comma: bool) -> str:
    figure = _FIGURE.fullmatch(cell)
    if not figure:
        return cell
    digits = figure[1]
    if _COMMA_DECIMAL.fullmatch(digits) and (decimal_comma or not _POINT_DECIMAL.fullmatch(digits)):
        digits = digits.translate(str.maketrans(",.", ".,"))
    if _POINT_DECIMAL.fullmatch(digits):
        digits = re.sub("[ '’]", ",", digits)
    return cell[: figure.start(1)] + digits + cell[figure.end(1) :]


def _grouped(header: list[str], body: list[list[str]]) -> list[list[str]]:
    groups: dict[tuple[str, ...], list[str]] = {}
    for row in body:
        about = tuple(cell for cell in row if _names_something(cell))
        cells = [
            f"{name.rstrip(':')}: {cell}" if name else cell
            for name, cell in zip_longest(header, row, fillvalue="")
            if cell.lower() not in _NO_VALUE
        ]
        if not header and len(cells) == 2:
            cells = [f"{cells[0].rstrip(':')}: {cells[1]}"]
        if cells:
            groups.setdefault(about, []).extend(_lines(cells, repeated=min(max(len(about), 1), 3)))
    return list(groups.values())


def _names_something(cell: str) -> bool:
    return cell.lower() not in _NO_VALUE and not _FIGURE.fullmatch(cell) and not _PERIOD.fullmatch(cell)


def _lines(cells: list[str], repeated: int) -> Iterator[str]:
    """A wide row becomes several lines, each led by the cells that say what it is about."""
    lead = "; ".join(cells[:repeated])
    line = lead
    for cell in cells[repeated:]:
        if line != lead and len(line) + len(cell) > ROW_CHARS:
            yield line
            line = lead[:200]
        line += f"; {cell}"
    yield line
