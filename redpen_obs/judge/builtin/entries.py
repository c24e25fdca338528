"""Reads structured passages: `key: value` lines, table rows, and short values under a heading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from redpen_obs.judge.builtin import words
from redpen_obs.judge.builtin.statement import MONTHS, month_in, without
from redpen_obs.judge.builtin.words import Terms, terms
from redpen_obs.records import Evidence
from redpen_obs.text import quantities
from redpen_obs.text.quantities import Quantity

MAX_ITEM_WORDS = 9
MAX_PASSAGE_CHARS = 6000
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_KEY = re.compile(r"((?:[^:;()]|\([^()]*\)){1,90}): +")
_HOLDS_VALUES = re.compile(r"\d(?:%,|\.\d| \w+[,;])")
_REMARK = re.compile(r"(?i)\b(?:notes?|comments?|remarks?|etymology|sources?)\b(?: \d)?$")
_AGE_BAND = re.compile(
    r"(\d+)(?: years)?(?: of age)?(?:\+| (?:and|or) (?:over|older|above))|(?:over|above) (\d+)"
)
_YOUNGEST_BAND = re.compile(r"\b0[-–](\d+)|(?:under|below) (?:the age of )?(\d+)")
_UNIT_IN_HEADER = re.compile(r"[(\[,] ?(?:in )?([^()\[\],]{1,30})|\bin (\w+)$|(%|\bpercent(?:age)?\b)")
_SCALE = re.compile(r"(?i)\b(thousand|million|billion|trillion|bn|mn)s?\b|(?<=[$€£]) ?([mk])\b|(000s)")
_PERIOD = re.compile(
    r"(?:FY|Q\d|[A-Z][a-z]{2,8})?[ -]?((?:1[89]|20)\d\d)(?:-(0[1-9]|1[0-2])(?:-\d\d)?|[-/–]\d{2,4}|[ -]?Q\d)?"
)
_PERIOD_HEADER = re.compile(r"(?i)(?:\w+ )?(?:year|date|period|month|quarter|time|as of|season)|fy|")


class Period(NamedTuple):
    year: int = 0
    month: int = 0

    def __str__(self) -> str:
        return f"{MONTHS[self.month - 1]} {self.year}" if self.month else str(self.year or "")


UNDATED = Period()


@dataclass(frozen=True)
class Entry:
    """One value of a document, and everything that says what it is a value of."""

    evidence: Evidence
    line: str
    key: str
    value: str
    cells: tuple[str, ...] = ()
    """The words in the same table row, in order."""
    period: Period = UNDATED
    unit: str = ""
    """The row's own unit cell."""

    @property
    def heading(self) -> str:
        return self.evidence.section.rpartition(" > ")[2]

    @property
    def subject(self) -> str:
        return self.cells[0] if self.cells else self.evidence.title

    def caption(self, item: str = "") -> str:
        """Such as "Spain, unemployment rate"."""
        parts: list[str] = []
        rows = self.cells[1:] if not label_terms(self.key).needed else ()
        for part in (self.heading, *rows, *self.key.split(": ")):
            part = _BRACKETS.sub(lambda m: m[0] if terms(m[0]).all & words.VARIANTS else "", part)
            part = " ".join(re.sub(r"\b(?:1[89]|20)\d\d\b", "", part).split())
            said = " ".join(parts).lower()
            if (
                part
                and part.lower() not in said
                and (not parts or part.lower() not in ("total", "name", "value"))
            ):
                parts = [part] if said and said in part.lower() else [*parts, part]
        lowered = [
            p if p[1:2].isupper() or words.with_places(p)[0] == "@" else p[0].lower() + p[1:] for p in parts
        ]
        return ", ".join(filter(None, [self.subject, *lowered, item]))


@dataclass(frozen=True)
class Figure:
    entry: Entry
    quantity: Quantity
    wording: str
    """The quantity as a card shows it."""
    period: Period
    item: str = ""
    """The words that go with it in its line, such as the "Catholic" of "Catholic 58%"."""
    aside: str = ""
    """What it counts or is a share of, and any remark in brackets."""
    listed: bool = False
    """One of several in its line."""

    @property
    def fact(self) -> str:
        caption = self.entry.caption(self.item)
        return f"{caption}{f', {self.period}' if self.period.year else ''}: {self.wording}"


def label_terms(label: str) -> Terms:
    """The terms of a heading or key. Brackets explain it, and need not be said."""
    bare = _YOUNGEST_BAND.sub(lambda m: f"{m[2] or int(m[1]) + 1}<", _BRACKETS.sub(" ", label))
    bare = _AGE_BAND.sub(lambda m: f"{m[1] or m[2]}+", bare)
    bare = re.sub(r"\b(?:(?:1[89]|20)\d\d|per 100(?:,?000|0)?)\b", " ", bare)
    bare = re.sub(
        r"(?i)(?<=total )population|(?<=of )population|population(?= (?:below|with|in|using)\b)",
        "people",
        bare,
    )
    return terms(bare) | terms(" ".join(_BRACKETS.findall(label))).optional


def lines(evidence: Evidence) -> list[str]:
    return [line.strip() for line in evidence.text[:MAX_PASSAGE_CHARS].splitlines() if line.strip()]


def is_prose(line: str) -> bool:
    """A sentence, as opposed to a label and a value."""
    bare = _BRACKETS.sub("", line).rstrip("\"'”’ ")
    value = bare.rpartition(": ")[2]
    return (bare.endswith((".", "!", "?")) and len(value.split()) > 3) or "? " in bare


def entries(evidence: Evidence) -> Iterator[Entry]:
    found = [entry for line in lines(evidence) for entry in _of_line(evidence, line)]
    # An undated line shares the date of its neighbours, if they have but one, or else of its headings.
    dates = {period for entry in found if (period := _period_of(entry)).year and entry.key}
    above = _years(f"{evidence.section} {evidence.title}")
    shared = dates.pop() if len(dates) == 1 and not any(entry.cells for entry in found) else UNDATED
    shared = shared if shared.year or len(above) != 1 else Period(above[0])
    for entry in found:
        own = _period_of(entry)
        yield replace(entry, period=own if own.year else shared)


def _years(text: str) -> list[int]:
    return [int(year) for year in re.findall(r"(?<![\d,.])((?:1[89]|20)\d\d)(?![\d]|[,.]\d)", text)]


def _period_of(entry: Entry) -> Period:
    if entry.period.year:
        return entry.period
    for text in (entry.key, *reversed(_BRACKETS.findall(entry.value))):
        if years := _years(text):
            return Period(years[0], month_in(text))
    return UNDATED


def _of_line(evidence: Evidence, line: str) -> Iterator[Entry]:
    if is_prose(line):
        return
    body = line.removeprefix("- ").removeprefix("* ")
    cells = [_keyed(cell) for cell in body.split("; ")]
    if len(cells) > 1 and all(key for key, _ in cells[1:]) and (cells[0][0] or "%" not in cells[0][1]):
        yield from _of_row(evidence, line, cells)
        return
    key, value = _keyed(body)
    if (key or evidence.section) and not _REMARK.search(key.partition(": ")[0]):
        yield Entry(evidence, line, key, value.partition(" note: ")[0])


def _keyed(text: str) -> tuple[str, str]:
    """Splits "a: b: 5" into its keys and its value."""
    keys: list[str] = []
    while (match := _KEY.match(text)) and not _HOLDS_VALUES.search(_BRACKETS.sub("", match[1])):
        keys.append(match[1].strip())
        text = text[match.end() :]
    return ": ".join(dict.fromkeys(keys)), text.strip()


def _of_row(evidence: Evidence, line: str, cells: list[tuple[str, str]]) -> Iterator[Entry]:
    period, unit, values = UNDATED, "", []
    labels: list[str] = []
    for key, value in cells:
        if (match := _PERIOD.fullmatch(value)) and _PERIOD_HEADER.fullmatch(key):
            quarter = re.search(r"Q([1-4])", value)
            period = Period(
                int(match[1]), 3 * int(quarter[1]) if quarter else int(match[2] or month_in(value))
            )
        elif key.lower() in ("unit", "units"):
            unit = value
        elif not _REMARK.search(key) or not labels:
            values.append((key, value))
            if not re.match(r"\W{0,3}\d", value) and not re.search(r"(?i)\b(?:code|id|iso)\b", key):
                labels.append(value)
    for key, value in values:
        if not labels or value != labels[0]:
            yield Entry(
                evidence, line, key, value, tuple(label for label in labels if label != value), period, unit
            )


def items(value: str) -> list[str]:
    """The parts of a list. Commas within brackets and numbers separate nothing."""
    masked = _BRACKETS.sub(lambda match: "_" * len(match[0]), value)
    cuts = [match.span() for match in re.finditer(r"; |, (?!\d{4}\b)", masked)]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(value)]
    return [value[start:end].strip() for start, end in zip(starts, ends, strict=True)]


def figures(entry: Entry) -> list[Figure]:
    parts = items(entry.value)[:40]
    if any(len(_BRACKETS.sub("", part).split()) > 2 * MAX_ITEM_WORDS for part in parts):
        return []  # A sentence that lacks its full stop.
    found = [figure for part in parts if (figure := _figure(entry, part))]
    return [replace(figure, listed=len(found) > 1) for figure in found]


def _figure(entry: Entry, item: str) -> Figure | None:
    brackets = " ".join(_BRACKETS.findall(item))
    # What trails a dated figure, as in "15,489 km (2020) 9,953 km electrified", is a remark on it.
    bare = " ".join(_BRACKETS.sub(" ", re.split(r"\(\d{4}[^()]*\)", item)[0]).split())
    found = quantities.find(bare)
    amounts = [q for q in found if not q.is_time and q.unit != "rank"]
    dates = [q for q in found if q.unit == "year"]
    if len(dates) == 1 and not amounts and len(bare.split()) <= 3 and not _header_unit(entry):
        return Figure(entry, dates[0], bare, UNDATED, aside=f"{brackets} {without(bare, dates)}")
    if len(amounts or dates) != 1 or len(without(bare, found).split()) > MAX_ITEM_WORDS:
        return None
    quantity = amounts[0] if amounts else replace(dates[0], unit="")
    if not amounts and bare != item.strip():
        return None
    before, after = bare[: quantity.hedge_start].strip(" -–:"), bare[quantity.end :].strip()
    wording = bare[quantity.hedge_start :]
    if not before and after[:1].isupper() and not re.match(r"[A-Z]{2,3}\b|Btu", after):
        before, after, wording = after, "", bare[: quantity.end]
    if not quantity.unit and (unit := _header_unit(entry)):
        wording = unit.format(wording)
        quantity = next(iter(quantities.find(wording)), quantity)
    if not quantity.unit and (
        base := re.search(r"per (100(?:,000|0)?|1,000)\b", f"{entry.key} {entry.heading}")
    ):
        quantity = replace(quantity, per=float(base[1].replace(",", "")))
    own_year = _years(brackets) or [int(date.value) for date in dates if amounts]
    period = Period(own_year[0], month_in(item)) if own_year else entry.period
    aside = f"{without(bare[quantity.start :] if after else '', quantities.find(bare[quantity.start :])[:1])}"
    return Figure(entry, quantity, wording, period, before, f"{aside} {brackets}")


def _header_unit(entry: Entry) -> str:
    """A pattern that puts a bare number in the unit of its column: "${} million" for "Cost ($m)"."""
    for header in (f"({entry.unit})", entry.key, *(entry.cells[1:]), entry.heading):
        for match in _UNIT_IN_HEADER.finditer(header):
            said = match[1] or match[2] or match[3]
            scale = _SCALE.search(said)
            word = (scale[1] or {"m": "million"}.get(scale[2], "thousand")).lower() if scale else ""
            sign = re.search(r"[$€£]", said)
            probe = quantities.find(f"2 {_SCALE.sub('', said).strip().removeprefix('of ')}")[0]
            unit = "" if sign or probe.is_time else probe.unit
            if sign or word or unit:
                return (
                    f"{sign[0] if sign else ''}{{}} {word} {unit}".replace("  ", " ")
                    .replace(" %", "%")
                    .strip()
                )
    return ""
