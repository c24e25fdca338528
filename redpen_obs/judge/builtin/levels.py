"""Claims that give one figure or date: "Unemployment in Spain was 11% in 2024"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from redpen_obs.judge.builtin import shelf as shelves
from redpen_obs.judge.builtin.finding import REASON_OF, Finding
from redpen_obs.judge.builtin.matching import Match
from redpen_obs.judge.builtin.shelf import Shelf
from redpen_obs.judge.builtin.statement import Statement, month_in
from redpen_obs.models.entailment import Entailment
from redpen_obs.records import Reason
from redpen_obs.text import quantities
from redpen_obs.text.quantities import Fit, Quantity
from redpen_obs.text.quantities.units import dimension

STALE_YEARS = 12
"""An older figure does not refute an undated claim."""
SAME_MEASURE = 0.9
"""How sure the model must be that a word which the source lacks makes no difference."""

_UNSPOKEN_UNITS = ("years", "$", "€", "£")
_VERDICTS: dict[Reason, str] = {
    "supported": "That agrees with",
    "contradicted": "That is far from",
    "overstated": "That is somewhat below",
    "understated": "That is somewhat above",
}


def judge(statement: Statement, shelf: Shelf, model: Entailment, *, add: str = "") -> Iterator[Finding]:
    """A finding for each document that has the figure. `add` is a measure that the claim implies."""
    if len(set(statement.years)) > 1 or len(statement.amounts) > 3:
        return
    for said in statement.amounts:
        implied = "?area" if dimension(said.unit) == "area" else "?age" if said.unit == "years" else ""
        asked = shelves.question(statement, [said], add=f"{add} {implied}")
        comparable = [
            match
            for match in shelf.matches(asked)
            if _fit(said, match) != "unknown" or (match.firm and _same_kind(said, match))
        ]
        for matches in shelves.by_document(comparable):
            if finding := _in_document(statement, said, shelves.best(matches), model):
                yield finding


def _as_meant(said: Quantity, match: Match) -> Quantity:
    """People leave out the years of an age, the currency of a sum and the base of a rate."""
    actual = match.figure.quantity
    if not said.unit and not said.per and actual.unit in _UNSPOKEN_UNITS:
        return replace(said, unit=actual.unit) if actual.unit != "years" or said.value < 130 else said
    if (
        said.unit == "%"
        and not actual.unit
        and not actual.per
        and re.search(r"(?i)\b(?:rate|share)\b", match.figure.entry.key)
    ):
        return replace(said, unit="") if abs(actual.value) <= 100 and abs(actual.value) >= 1 else said
    return said


def _same_kind(said: Quantity, match: Match) -> bool:
    return (
        dimension(said.unit) == dimension(match.figure.quantity.unit)
        and said.per == match.figure.quantity.per
    )


def _fit(said: Quantity, match: Match) -> Fit:
    return quantities.fit(_as_meant(said, match), match.figure.quantity)


def _in_document(
    statement: Statement, said: Quantity, matches: list[Match], model: Entailment
) -> Finding | None:
    year = statement.years[0] if statement.years else None
    measures = shelves.series(matches)
    current = [
        match for figures in measures for match in shelves.at(figures, year, statement.month if year else 0)
    ]
    firm = [match for match in current if match.firm and said.per == match.figure.quantity.per]
    agreeing = [match for match in current if _fit(said, match) == "agrees"]
    if agreeing:
        chosen = agreeing[0]
        exact = (
            quantities.fit(replace(_as_meant(said, chosen), hedge="about"), chosen.figure.quantity)
            != "contradicts"
        )
        # A bound is cheap to meet, so it must hold of every figure that the claim may mean.
        if said.is_bound and not exact and (len(agreeing) < len(current) or not chosen.firm):
            return None
        if (firm and not chosen.firm) or not _same_measure(statement, said, chosen, model):
            return None
        return _finding(statement, said, chosen, "supported")
    if not firm or any(_fit(said, match) == "unknown" for match in firm) or _are_parts(firm):
        return None
    chosen = min(firm, key=lambda match: _fit(said, match) == "contradicts")
    if year is None:
        if 0 < chosen.figure.period.year < statement.today.year - STALE_YEARS:
            return None
        earlier = [match for figures in measures for match in figures if _fit(said, match) == "agrees"]
        if earlier and statement.in_past_tense:
            return None
        if earlier and not said.is_bound:
            return _outdated(statement, said, chosen, earlier[-1])
    return _finding(statement, said, chosen, REASON_OF[_fit(said, chosen)])


def _are_parts(matches: list[Match]) -> bool:
    """Whether these are several rows or months of what the claim speaks of as one."""
    kinds = {(match.figure.entry.key, match.figure.item, match.figure.entry.heading) for match in matches}
    return len(kinds) < len({match.figure.quantity.value for match in matches})


def _same_measure(statement: Statement, said: Quantity, match: Match, model: Entailment) -> bool:
    """Asks the model whether the claim would be right with the source's figure in it."""
    if not match.unexplained or match.unexplained & statement.narrowing:
        return not match.unexplained
    corrected = statement.swapped([(said, _wording(match))])
    premise = f"{match.figure.fact.replace(': ', ' is ')}."
    return model.read([(premise, corrected)])[0].supports >= SAME_MEASURE


def _wording(match: Match) -> str:
    """The source's figure without the words that trail it."""
    wording = match.figure.wording
    return wording[: found[0].end] if (found := quantities.find(wording)) else wording


def _finding(statement: Statement, said: Quantity, match: Match, reason: Reason) -> Finding:
    figure = match.figure
    when = f" ({figure.period})" if figure.period.year else ""
    latest = "latest " if figure.period.year and not statement.years else ""
    spoken = statement.text[said.hedge_start : said.end]
    doubt = (
        0.08 * (not match.firm)
        + 0.1 * bool(match.unexplained)
        + 0.1 * (reason in ("overstated", "understated"))
    )
    doubt += 0.05 * bool(latest and figure.period.year < statement.today.year - 3)
    return Finding(
        reason,
        0.97 - doubt,
        figure.entry.evidence,
        figure.entry.line,
        figure.fact,
        f"The source's {latest}figure is {figure.wording}{when}. {_VERDICTS[reason]} the claim's “{spoken}”.",
        "" if reason == "supported" else statement.swapped([(said, _wording(match))]),
        year=figure.period.year,
    )


def _outdated(statement: Statement, said: Quantity, latest: Match, earlier: Match) -> Finding:
    then, now = earlier.figure, latest.figure
    explanation = f"That was so in {then.period}, but the figure for {now.period} is {now.wording}."
    return replace(
        _finding(statement, said, latest, "overstated"), reason="outdated", explanation=explanation
    )


def judge_date(statement: Statement, shelf: Shelf) -> Iterator[Finding]:
    """Judges a claim whose only figure is a date, such as "Brazil became independent in 1822"."""
    if (
        statement.amounts
        or len(statement.years) != 1
        or re.search(r"\b(?:before|after|by|until)\b", statement.text)
    ):
        return
    days = [q for q in statement.quantities if q.unit == "date"]
    said = next(q for q in statement.quantities if q.unit == "year")
    asked = shelves.question(statement, days)
    asked = replace(asked, terms=asked.terms - {"sinc"})
    dated = [m for m in shelf.matches(asked) if m.figure.quantity.unit == "year"]
    for matches in shelves.by_document(match for match in dated if match.firm):
        same = [match for match in matches if match.figure.quantity.value == said.value]
        figure = (same or matches)[0].figure
        if same:
            day = {q.value for q in days} <= set(quantities.numbers(figure.wording))
            if not day or statement.month not in (0, month_in(figure.wording)):
                continue
        elif str(statement.years[0]) in figure.entry.evidence.text:
            continue  # The passage knows that year too, for an event that the speaker may mean.
        yield Finding(
            "supported" if same else "contradicted",
            0.96 if same else 0.92,
            figure.entry.evidence,
            figure.entry.line,
            figure.fact,
            f"The source dates it to {figure.wording}.",
            "" if same or statement.month else statement.swapped([(said, f"{figure.quantity.value:.0f}")]),
        )
