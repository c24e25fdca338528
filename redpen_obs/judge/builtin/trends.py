"""Claims about change: "fell between 2022 and 2024", "has doubled", "grew by 3%"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from redpen_obs.judge.builtin import levels
from redpen_obs.judge.builtin import shelf as shelves
from redpen_obs.judge.builtin.entries import Figure
from redpen_obs.judge.builtin.finding import REASON_OF, Finding
from redpen_obs.judge.builtin.matching import Match
from redpen_obs.judge.builtin.shelf import Shelf
from redpen_obs.judge.builtin.statement import Statement
from redpen_obs.models.entailment import Entailment
from redpen_obs.text import quantities
from redpen_obs.text.quantities import Fit, Quantity

_GONE = r"(?:went|gone|go(?:es|ing)?|c[ao]mes?|coming|is|are|was|were|been|shot|crept|ticked|edged)(?: way)?"
_CHANGE = re.compile(
    rf"\b(?:(?P<up>{_GONE} up|r[io]s(?:e[sn]?|ing)|increas\w+|gr[eo]w(?:s|n|ing)?|climb\w*|jump\w*"
    r"|soar\w*|surg(?:e[sd]?|ing)"
    r"|expand\w*|raised|boosted|spiked|skyrocket\w*|accelerated|(?:was|is|were|are) (?:higher|bigger"
    r"|larger)(?= (?:in \d|now|today|than in)))"
    rf"|{_GONE} down|f[ae]ll(?:s|en|ing)?|drop\w*|declin\w+|decreas\w+|shr[iau]nk\w*|contract(?:ed|ing)"
    r"|plung\w+|plummet\w*"
    r"|cut|slashed|reduced|eased|slowed|cooled|dipped|(?:was|is|were|are) (?:lower|smaller)(?= (?:in \d"
    r"|now|today|than in)))\b",
    re.I,
)
_MULTIPLIED = re.compile(r"\b(?:doubled|tripled|trebled|quadrupled|halved)\b")
_LINKS = re.compile(
    r"(?i)\b(?:between|since|compared|than|over|sharply|steadily|slightly|dramatically|significantly"
    r"|kept|keeps)\b"
)
_PACE = re.compile(r"\b(?:slowed|cooled|eased|accelerated)\b")
_PRICES = re.compile(r"(?i)\b(?:prices|cost of living)\b")


def speaks_of_change(statement: Statement) -> bool:
    return bool(_CHANGE.search(statement.text) or _MULTIPLIED.search(statement.text))


def judge(statement: Statement, shelf: Shelf, model: Entailment) -> list[Finding]:
    verbs = list(_CHANGE.finditer(statement.text))
    if len(verbs) > 1:
        return []
    direction = 0 if not verbs else 1 if verbs[0]["up"] else -1
    plain = statement.reworded(
        _LINKS.sub(lambda m: m[0] if m[0] in ("over", "than") else "", _CHANGE.sub(" ", statement.text))
    )
    of_prices = bool(_PRICES.search(statement.text))
    of_rate = bool(re.search(r"(?i)\b(?:growth|inflation|rate)\b", statement.text))
    if _PACE.search(statement.text) and not of_rate:
        return []  # An economy that slows may still grow.
    if (
        direction
        and not of_rate
        and len(statement.years) < 2
        and not re.search(r"\b(?:since|to|from)\b", statement.text)
    ):
        stated = list(_as_growth_rate(plain, direction, shelf, model, "" if of_prices else "growth"))
        if stated:
            return stated
    # Prices can rise while inflation falls.
    return [] if of_prices else list(_in_series(statement, plain, direction, shelf))


def _as_growth_rate(
    plain: Statement, direction: int, shelf: Shelf, model: Entailment, measure: str
) -> Iterator[Finding]:
    """Where a source gives the rate of change itself."""
    if not plain.amounts:
        rate = plain.reworded(f"{plain.text.rstrip('. ')} {'above' if direction > 0 else 'below'} 0%")
    elif (
        len(plain.amounts) == 1
        and plain.amounts[0].unit == "%"
        and (direction > 0 or not plain.amounts[0].is_bound)
    ):
        said = plain.amounts[0]
        rate = plain if direction > 0 else plain.reworded(plain.swapped([(said, f"about -{said.value:g}%")]))
    else:
        return
    for finding in levels.judge(rate, shelf, model, add=measure):
        reads = "a rise" if direction > 0 else "a fall"
        explanation = finding.explanation if plain.amounts else f"The claim is of {reads}. {finding.fact}."
        yield replace(finding, explanation=explanation, rewrite="")


def _in_series(statement: Statement, plain: Statement, direction: int, shelf: Shelf) -> Iterator[Finding]:
    bare = plain.reworded(re.sub(r"\b(?:than|over)\b", "", plain.without(plain.amounts)))
    matches = [match for match in shelf.matches(shelves.question(bare)) if match.firm]
    for document in shelves.by_document(matches):
        judged = [
            (span, _fit(statement, direction, *span))
            for figures in shelves.series(shelves.best(document))
            if (span := _ends(statement, figures))
        ]
        if judged and len({fit for _, fit in judged}) == 1 and judged[0][1] != "unknown":
            (first, last), fit = judged[0]
            moved = "rose" if last.quantity.value > first.quantity.value else "fell"
            ends = [f"{figure.wording} in {figure.period}" for figure in (first, last)]
            yield Finding(
                REASON_OF[fit],
                0.95 if statement.years else 0.85,
                last.entry.evidence,
                last.entry.line,
                f"{last.entry.caption(last.item)}: {ends[0]}, {ends[1]}",
                f"By the source, it {moved} from {ends[0]} to {ends[1]}.",
                also=(first.entry.evidence,),
                year=last.period.year,
            )


def _ends(statement: Statement, series: list[Match]) -> tuple[Figure, Figure] | None:
    """The figures at the start and the end of the time that the claim speaks of."""
    figures = [match.figure for match in series]
    by_year = {figure.period.year: figure for figure in figures if figure.period.year}
    if len(by_year) < max(2, len(figures)) or statement.month:
        return None
    years = sorted(set(statement.years))
    if not years:
        values = [figure.quantity.value for figure in figures]
        # With no time named, only a steady course is the same whatever time was meant.
        steady = values in (sorted(values), sorted(values, reverse=True))
        if not steady or any(q.unit == "times" for q in statement.amounts) or statement.in_past_tense:
            return None
        years = sorted(by_year)[-2:]
    elif len(years) == 1:
        open_ended = re.search(
            rf"\b(?:since|from|than|compared (?:to|with)) (?:in )?{years[0]}", statement.text
        )
        years = [years[0], max(by_year)] if open_ended else [years[0] - 1, years[0]]
    if len(set(years)) != 2 or not set(years) <= by_year.keys():
        return None
    return by_year[years[0]], by_year[years[1]]


def _fit(statement: Statement, direction: int, first: Figure, last: Figure) -> Fit:
    old, new = first.quantity, quantities.convert(last.quantity, first.quantity.unit)
    if new is None or old.is_bound or new.is_bound or old.value <= 0 or old.value == new.value:
        return "unknown"
    if " than " in statement.text and statement.years == [first.period.year, last.period.year]:
        direction = -direction  # "Was higher in 2022 than in 2024."
    if direction * (new.value - old.value) < 0:
        return "contradicts"
    fits = {_fit_amount(statement.text, said, old, new) for said in statement.amounts} - {"agrees"}
    return "agrees" if not fits else "contradicts" if "contradicts" in fits else fits.pop()


def _fit_amount(text: str, said: Quantity, old: Quantity, new: Quantity) -> Fit:
    lead = text[: said.hedge_start].split()[-1:]
    if lead in (["from"], ["to"]):
        level = old if lead == ["from"] else new
        return quantities.fit(said if said.unit else replace(said, unit=level.unit), level)
    difference = replace(new, value=abs(new.value - old.value), hedge="")
    if said.unit == "times":
        return quantities.fit(
            replace(said, hedge=said.hedge or "about"), Quantity(new.value / old.value, "times", 0, 0, 0.01)
        )
    if said.unit == "points":
        return quantities.fit(said, replace(difference, unit="points")) if new.unit == "%" else "unknown"
    if said.unit == "%":
        relative = quantities.fit(said, Quantity(100 * difference.value / old.value, "%", 0, 0, 0.1))
        # Of a rate, "up 2%" often means two points.
        return "agrees" if new.unit == "%" and quantities.fit(said, difference) == "agrees" else relative
    return quantities.fit(said, difference)
