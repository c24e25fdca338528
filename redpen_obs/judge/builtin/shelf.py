"""The figures of a ledger, looked up by subject, measure and time."""

import re
from collections.abc import Iterable, Sequence

from redpen_obs.judge.builtin import entries, matching, words
from redpen_obs.judge.builtin.entries import Period
from redpen_obs.judge.builtin.matching import Match, Question
from redpen_obs.judge.builtin.statement import MONTHS, Statement, nouns_within
from redpen_obs.records import Evidence
from redpen_obs.text.quantities import Quantity
from redpen_obs.text.quantities.units import dimension

MAX_FIGURES = 1500
_COUNTS_NATIONALS = re.compile(r"^There (?:are|were) .*\b[A-Z]\w+(?:ns|ese|is|ards|es)\b")
_HAS_PEOPLE = re.compile(
    r"(?i)\b(?:ha(?:s|ve|d)|home\b|there(?:'s| are| is| were)|liv(?:es?|ing|ed)|(?:country|nation) of)\b"
)
_OF_HEADCOUNTS = words.stems(
    "population home live country nation total whole call entire today current overall boast"
)


def question(statement: Statement, dropped: Iterable[Quantity] = (), *, add: str = "") -> Question:
    """What a claim asks, apart from its time and the quantities under test. Other numbers become terms."""
    dropped = [*dropped, *(q for q in statement.quantities if q.unit == "year")]
    bands = [(q, _band(q)) for q in statement.amounts if q not in dropped]
    text = statement.swapped([*bands, *((q, f" {nouns_within(statement.text, q)} ") for q in dropped)])
    if statement.years and statement.month:
        text = text.replace(MONTHS[statement.month - 1], "")
    asked = words.terms(f"{text} {add}")
    if _COUNTS_NATIONALS.search(statement.text):
        asked |= words.terms("people")
    mere_words = asked.needed <= words.names(text)
    if mere_words and not (_HAS_PEOPLE.search(text) and asked.all - asked.needed <= _OF_HEADCOUNTS):
        asked -= {"popul"} - asked.needed  # "Two million people came to Spain" does not count its people.
    names = words.names(statement.text) & asked.needed - words.MEASURES - words.QUALIFIERS
    return Question(asked, names, statement.owner, statement.text)


def _band(quantity: Quantity) -> str:
    """A number that is part of a label, such as "over 65"."""
    mark = {"over": "+", "at_least": "+", "under": "<"}.get(quantity.hedge, "")
    return f" {quantity.value:g}{mark} {'' if quantity.high is None else f'{quantity.high:g}'} "


class Shelf:
    def __init__(self, evidence: Sequence[Evidence], statement: Statement) -> None:
        now = Period(statement.today.year, statement.today.month)
        self.entries = [entry for item in evidence for entry in entries.entries(item) if entry.period <= now]
        found = (figure for entry in self.entries for figure in entries.figures(entry))
        self.figures = [figure for figure in found if figure.period <= now][:MAX_FIGURES]
        self._titles = frozenset().union(*(matching.name_in(item.title) for item in evidence))

    def matches(self, asked: Question) -> list[Match]:
        return [found for figure in self.figures if (found := matching.match(asked, figure, self._titles))]


def best(matches: Sequence[Match]) -> list[Match]:
    """The matches that fit about as well as the best one."""
    top = max((match.score for match in matches), default=0)
    return [match for match in matches if match.score > top - 0.5]


def by_document(matches: Iterable[Match]) -> list[list[Match]]:
    groups: dict[tuple[str, str, str], list[Match]] = {}
    for match in matches:
        source = match.figure.entry.evidence
        groups.setdefault(
            (source.title, source.url, source.publisher or (source.id if not source.title else "")), []
        ).append(match)
    return list(groups.values())


def series(matches: Iterable[Match]) -> list[list[Match]]:
    """Each measure's figures, oldest first. The best-fitting measure comes first."""
    groups: dict[tuple[object, ...], list[Match]] = {}
    for match in sorted(matches, key=lambda match: (-match.firm, -match.score)):
        figure = match.figure
        measure = (
            figure.entry.caption(figure.item),
            re.sub(r"[\d\W]|est", "", figure.aside + figure.entry.key),
        )
        groups.setdefault((*measure, dimension(figure.quantity.unit)), []).append(match)
    return [sorted(group, key=lambda match: match.figure.period) for group in groups.values()]


def at(figures: Sequence[Match], year: int | None, month: int = 0) -> list[Match]:
    """The figures of a series for a time; with no year, the latest."""
    if year is None:
        return [match for match in figures if match.figure.period == figures[-1].figure.period]
    in_year = [match for match in figures if match.figure.period.year == year]
    return [match for match in in_year if match.figure.period.month == month or not month]
