"""Claims that set two things side by side, or call one the largest of a list."""

import re
from collections.abc import Iterator
from dataclasses import replace

from redpen_obs.judge.builtin import shelf as shelves
from redpen_obs.judge.builtin import words
from redpen_obs.judge.builtin.entries import Figure
from redpen_obs.judge.builtin.finding import REASON_OF, Finding
from redpen_obs.judge.builtin.matching import Match, Question
from redpen_obs.judge.builtin.shelf import Shelf
from redpen_obs.judge.builtin.statement import Statement
from redpen_obs.text import quantities
from redpen_obs.text.quantities import Fit, Quantity

TOO_CLOSE = 0.01
"""Two estimates this near each other do not show which is the greater."""
MAX_YEARS_APART = 3

_MORE = "more|higher|bigger|larger|greater|longer|older|richer|wealthier|faster|taller"
_LESS = "less|fewer|lower|smaller|shorter|younger|poorer|slower"
_COMPARISON = re.compile(
    rf"(?P<left>.*?)\b(?:(?P<word>(?P<more>{_MORE})|{_LESS})\b(?P<middle>.*?)\bthan"
    r"|as (?P<like>many|much|big|large|high|long|rich|populous)\b(?P<between>.*?)\bas"
    r"|(?:the (?P<noun>size|population|area)|that) of)\b(?P<right>.+)",
    re.I,
)
_DEGREE = re.compile(r"(?i)\b(?:far|much|way|a lot|a bit|a little|slightly|significantly|considerably)\b")
_SIZES = ("big", "bigger", "large", "larger", "smaller", "size")
_MEASURE_OF = {
    **dict.fromkeys(("older", "younger"), "median age"),
    **dict.fromkeys(("rich", "richer", "wealthier", "poorer"), "GDP per capita"),
    **dict.fromkeys(("longer", "shorter"), "to"),  # As in "live to".
    **{noun: noun for noun in ("population", "area")},
    "populous": "population",
}
_GREATEST = re.compile(r"(?i)\b(?:biggest|largest|top|number one|most (?:common|populous|widely)|leading)\b")


def judge(statement: Statement, shelf: Shelf) -> Iterator[Finding]:
    multiples = [q for q in statement.amounts if q.unit == "times" or (q.unit == "%" and q.value == 50)]
    parts = _COMPARISON.fullmatch(statement.without(multiples))
    if not parts or not (parts["word"] or multiples):
        return
    if multiples[:1] != statement.amounts or len(set(statement.years)) > 1:
        return
    pairs = list(_pairs(statement, shelf, *_sides(statement, parts)))
    wants_more = bool(parts["more"]) or not parts["word"]
    fits = {_fit(a.quantity, b.quantity, wants_more, multiples, bool(parts["word"])) for a, b in pairs}
    if len(fits) == 1 and (fit := fits.pop()) != "unknown":
        yield _finding(fit, *pairs[0])


def _sides(statement: Statement, parts: re.Match[str]) -> tuple[Question, Question]:
    """What each side of "than" asks. The adjective may be all that names the measure."""
    word = (parts["word"] or parts["like"] or parts["noun"] or "").lower()
    measure, rest = _MEASURE_OF.get(word, ""), parts["middle"] or parts["between"] or ""
    left = " ".join(f"{parts['left']} {measure} {rest}".split())
    if measure and measure != "population":
        left = re.sub(r"\bpopulation\b", "", left)  # "A younger population."
    left = re.sub(r"\bgr[eo]w(?:s|n|ing)?\b", "growth", left)
    if (place := re.search(r" in (?:the )?[A-Z].*", parts["right"])) and not statement.reworded(left).owner:
        left += place[0]  # "Women live longer than men in Poland."
    first, second = (statement.reworded(_DEGREE.sub("", side)) for side in (left, parts["right"]))
    asked = shelves.question(first)
    if word in _SIZES and not asked.terms.all - asked.names - words.LIGHT:
        asked = shelves.question(first, add="area")
    return asked, shelves.question(second)


def _pairs(
    statement: Statement, shelf: Shelf, first: Question, second: Question
) -> Iterator[tuple[Figure, Figure]]:
    """The right-hand side borrows what it leaves unsaid from the left: "than France [has people]"."""
    year = statement.years[0] if statement.years else None
    for figures in shelves.series(_firm(shelf, first)):
        a = shelves.at(figures, year)
        if len(a) != 1:
            continue
        changes_subject = bool(second.names - first.names) and not _in_list(a[0], second)
        replaced = a[0].subject if changes_subject else _differences(a[0], first)
        borrowed = (first.terms - replaced) | second.terms
        owner = second.owner if changes_subject else first.owner
        asked = Question(borrowed, first.names - replaced | second.names, owner, statement.text)
        for others in shelves.series(_firm(shelf, asked)):
            same_year = shelves.at(others, a[0].figure.period.year)
            b = same_year or shelves.at(others, year)
            if len(b) == 1 and _comparable(a[0].figure, b[0].figure, changes_subject):
                yield a[0].figure, b[0].figure


def _firm(shelf: Shelf, asked: Question) -> list[Match]:
    return shelves.best([match for match in shelf.matches(asked) if match.firm])


def _in_list(match: Match, other: Question) -> bool:
    return match.figure.listed and other.names <= words.terms(match.figure.entry.value).all


def _differences(match: Match, asked: Question) -> frozenset[str]:
    """The innermost words of a figure's label, which is where two figures of one subject differ."""
    entry = match.figure.entry
    levels = (
        words.terms(label).needed & asked.terms.all for label in (match.figure.item, entry.key, entry.heading)
    )
    innermost = next(filter(None, levels), frozenset())
    return innermost - {"expenditur"} or innermost


def _comparable(a: Figure, b: Figure, changes_subject: bool) -> bool:
    if a == b or abs(a.period.year - b.period.year) > MAX_YEARS_APART:
        return False
    same_base = re.sub(r"[\d\W]|est", "", a.aside) == re.sub(r"[\d\W]|est", "", b.aside)
    if a.quantity.unit == "%" and "expenditur" in words.terms(a.fact).all and changes_subject:
        return False  # Who spends more is a matter of sums, not of shares.
    return (
        a.quantity.per == b.quantity.per
        and quantities.convert(b.quantity, a.quantity.unit) is not None
        and (same_base or a.quantity.unit != "%" or a.listed)
    )


def _fit(a: Quantity, other: Quantity, wants_more: bool, multiples: list[Quantity], comparative: bool) -> Fit:
    b = quantities.convert(other, a.unit)
    if b is None or a.is_bound or b.is_bound or a.high or b.high or a.is_time:
        return "unknown"
    if not multiples:
        if abs(a.value - b.value) <= TOO_CLOSE * abs(b.value):
            return "unknown"
        return "agrees" if (a.value > b.value) == wants_more else "contradicts"
    said = multiples[0]
    if min(a.value, b.value) <= 0 or (said.unit == "%" and comparative):
        return "unknown"
    said = replace(said, value=0.5, unit="times", step=0.1) if said.unit == "%" else said
    ratio = a.value / b.value if wants_more else b.value / a.value
    return quantities.fit(
        replace(said, hedge=said.hedge or "about"), Quantity(ratio, "times", 0, 0, step=0.01)
    )


def _finding(fit: Fit, a: Figure, b: Figure) -> Finding:
    captions = [figure.entry.caption(figure.item).split(", ") for figure in (a, b)]
    shared = [part for part in captions[0] if part in captions[1]]
    same_time = a.period == b.period
    sides = [
        f"{', '.join(part for part in caption if part not in shared)} {figure.wording}"
        + (f" ({figure.period})" if figure.period.year and not same_time else "")
        for caption, figure in zip(captions, (a, b), strict=True)
    ]
    lead = ", ".join([*shared, *([str(a.period)] if same_time and a.period.year else [])])
    fact = f"{lead[:1].upper()}{lead[1:]}: {'; '.join(sides)}".removeprefix(": ")
    agreement = "bears the comparison out" if fit == "agrees" else "does not fit the comparison"
    explanation = f"The source gives {sides[0]} against {sides[1]}, which {agreement}."
    return Finding(
        REASON_OF[fit],
        0.95 if same_time else 0.88,
        a.entry.evidence,
        a.entry.line,
        fact,
        explanation,
        also=(b.entry.evidence,),
    )


def judge_greatest(statement: Statement, shelf: Shelf) -> Iterator[Finding]:
    """Judges "Barcelona is Spain's largest city" against a list with figures."""
    if statement.quantities or not _GREATEST.search(statement.text) or "among" in statement.text:
        return
    if re.search(r"(?i)\bone of\b", statement.text):
        return
    asked = shelves.question(statement.reworded(_GREATEST.sub("largest", statement.text)))
    for named in [match.figure for match in _firm(shelf, asked) if match.figure.listed and match.figure.item][
        :1
    ]:
        peers = [
            f for f in shelf.figures if f.entry == named.entry and f.quantity.unit == named.quantity.unit
        ]
        top = max(peers, key=lambda peer: peer.quantity.value)
        is_top = named.quantity.value == top.quantity.value
        if is_top or (named.quantity.value < 0.9 * top.quantity.value and words.names(top.item)):
            fact = top.fact + ("" if is_top else f"; {named.item}: {named.wording}")
            explanation = f"{top.item} heads the source's list, with {top.wording}."
            reason = REASON_OF["agrees" if is_top else "contradicts"]
            yield Finding(reason, 0.9, named.entry.evidence, named.entry.line, fact, explanation)
