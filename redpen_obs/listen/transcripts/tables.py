"""CSV and TSV, with or without a header."""

import re
from collections import Counter

from redpen_obs.text.decode import read_table

from . import rows
from .cues import CLOCK, Cue, Unreadable, check_length

_SAMPLE_ROWS = 200


def is_table(text: str) -> bool:
    """Whether text in a file of another name is a table. Prose has commas too, so this asks for more."""
    lines = [line.strip() for line in text[:20_000].split("\n") if line.strip()]
    if len(lines) < 2:
        return False
    table = read_table(text[:20_000])[:_SAMPLE_ROWS]
    header = _header(table)
    if header is not None and len(table) > header + 1:
        return len(rows.fields(table[header])) > 1 or (header == 0 and len(table[0]) == len(table[1]))
    tabbed = sum(bool(re.search(r"[^\s:.)•*-]\t", line)) for line in lines) > len(lines) * 0.8
    tight = (
        sum(bool(re.match(r'[^,;]{1,40}[,;](?:"|[^\W\d]|\d+:\d)', line)) for line in lines) > len(lines) * 0.8
    )
    return (tabbed or tight) and "speaker" in _guess(table)


def read(text: str) -> list[Cue]:
    check_length(len(text) // 4)  # At once, allowing for the other columns.
    table = read_table(text)
    header = _header(table)
    if header is None:
        columns, unit = _guess(table), None
        if not columns or len(rows.fields(table[0])) == len(table[0]) > 1:
            raise Unreadable("has no column of text.", 'Add a first row that names one column "text".')
        if _has_unknown_header(table, columns):
            table = table[1:]
        if len(columns) == 1 and not _is_regular(table, text):  # A bare list of claims.
            return rows.cues_of([rows.Row(line) for line in _lines(text)])
        width = Counter(map(len, table)).most_common(1)[0][0]
    else:
        names = table[header]
        columns, width = rows.fields(names), len(names)
        unit = rows.unit_s(names[columns["start"]]) if "start" in columns else None
        if width == 1:
            table = [[line] for line in _lines(text)]
        table = [row for row in table[header + 1 :] if row != names]
    return rows.cues_of([_row(cells, columns, width) for cells in table], unit)


def _lines(text: str) -> list[str]:
    """The cells of a table with one column."""
    return [" ".join(row) for row in read_table("sep=\t\n" + re.sub(r"\Asep=.\n", "", text))]


def _row(cells: list[str], columns: dict[str, int], width: int) -> rows.Row:
    # Cells beyond the last column are the text's own, cut at commas that nobody quoted.
    first, extra = columns["text"], max(0, len(cells) - width)
    if extra:
        words = ""
        for cell in filter(None, cells[first : first + extra + 1]):
            thousands = words[-1:].isdigit() and re.match(r"\d{3}(?!\d)", cell)
            words += ("," if thousands else ", " if words else "") + cell
        cells = [*cells[:first], words, *cells[first + extra + 1 :]]
    return rows.Row(**{field: _cell(cells, place) for field, place in columns.items()})


def _cell(cells: list[str], place: int) -> str:
    return cells[place] if place < len(cells) else ""


def _header(table: list[list[str]]) -> int | None:
    """The row that names a text column. A title may stand above it."""
    named = {index: rows.fields(row) for index, row in enumerate(table[:10])}
    candidates = [
        index
        for index, columns in named.items()
        if "text" in columns and (index == 0 or len(columns) > 1 or _is_title(table[:index]))
    ]
    return max(candidates, key=lambda index: len(named[index]), default=None)


def _is_title(above: list[list[str]]) -> bool:
    return all(sum(map(bool, row)) == 1 for row in above)


def _is_regular(table: list[list[str]], text: str) -> bool:
    """Whether the rows are of one width, and cut by separators and not by the commas of a sentence."""
    separators = len(re.findall(r"\t|[,;|](?!\s|\d{3})", text))
    return len(set(map(len, table))) == 1 and separators >= len(table) * (len(table[0]) > 1)


def _has_unknown_header(table: list[list[str]], columns: dict[str, int]) -> bool:
    """Whether the first row has no time where the others do, or is single words that name nobody."""
    if "start" in columns:
        return not re.search(r"\d", _cell(table[0], columns["start"]))
    if len(table) < 3 or not all(cell.replace("_", "").isalpha() for cell in table[0]):
        return False
    place = columns.get("speaker", columns["text"])
    return len(table[0]) > 1 and all(_cell(row, place) != _cell(table[0], place) for row in table[1:])


def _guess(table: list[list[str]]) -> dict[str, int]:
    """Finds the columns by what is in them: the most words, a few short names, and times."""
    sample = table[:_SAMPLE_ROWS]
    columns = [
        [_cell(row, place) for row in sample] for place in range(min(50, max(map(len, sample), default=0)))
    ]
    letters = [sum(map(str.isalpha, "".join(column))) for column in columns]
    if not any(letters):
        return {}
    found = {"text": letters.index(max(letters))}
    clocks = [place for place, column in enumerate(columns) if _are_times(column)]
    found |= dict(zip(("start", "end"), clocks, strict=False))
    for place, column in enumerate(columns[: found["text"]]):
        ids = len(set(column)) == len(column) > 3 and _mostly(column, r".*\d")
        if not ids and _mostly(column, r"[^\W\d]\S{0,30}(?: \S{1,30}){0,3}") and _are_names(column):
            found.setdefault("speaker", place)
    return found


def _are_times(column: list[str]) -> bool:
    """Clock times, or seconds with fractions that only rise, as scores and row numbers do not."""
    numbers = [float(cell) for cell in column if re.fullmatch(r"\d{1,6}\.\d+", cell)]
    rising = numbers == sorted(numbers) and any(number > 1 and number % 1 for number in numbers)
    return _mostly(column, rf"\[?{CLOCK}\]?") or (rising and len(numbers) >= len(column) - 1)


def _are_names(column: list[str]) -> bool:
    """Names recur or have capitals, unlike the words before a sentence's first comma."""
    return len(set(column)) < len(column) or all(
        word[0].isupper() or not word.isascii() for cell in column for word in cell.split()
    )


def _mostly(column: list[str], pattern: str) -> bool:
    return sum(bool(re.fullmatch(pattern, cell)) for cell in column) >= max(1, len(column) * 0.66)
