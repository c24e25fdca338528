"""Judges a claim against sentences. The model says whether they are about the same thing; code compares figures."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from redpen_obs.judge.builtin import entries, screening, words
from redpen_obs.judge.builtin.finding import REASON_OF, Finding
from redpen_obs.judge.builtin.statement import NEGATION, Statement
from redpen_obs.models.entailment import Entailment, Reading, tidy
from redpen_obs.records import Evidence, Reason
from redpen_obs.text import quantities, sentences
from redpen_obs.text.quantities import Quantity
from redpen_obs.text.quantities.units import dimension

EXCERPTS_READ = 4
EXCERPT_CHARS = 420
FACT_CHARS = 170
SUPPORTS = 0.85
CONTRADICTS = 0.9
SAME_MEASURE = 0.8

_LEANS_BACK = re.compile(r"(?:He|She|It|They|His|Her|Its|Their|This|That|These|The (?:figure|rate|number))\b")


@dataclass(frozen=True)
class Excerpt:
    """A sentence, with the one before it if it cannot stand alone."""

    evidence: Evidence
    text: str

    @cached_property
    def premise(self) -> str:
        return tidy(f"{self.evidence.title}: {self.text}" if self.evidence.title else self.text)

    @cached_property
    def terms(self) -> frozenset[str]:
        return words.terms(f"{self.premise} {self.evidence.section}").all

    @cached_property
    def plain(self) -> str:
        return tidy(self.text)

    @cached_property
    def quantities(self) -> list[Quantity]:
        return quantities.find(self.plain)

    @property
    def years(self) -> set[int]:
        return {int(q.value) for q in quantities.find(self.premise) if q.unit == "year"}


def findings(statement: Statement, evidence: Sequence[Evidence], model: Entailment) -> list[Finding]:
    topic = words.terms(statement.without(statement.quantities)).needed
    candidates = [
        excerpt for item in evidence for excerpt in excerpts(item) if _is_about(statement, topic, excerpt)
    ]
    candidates.sort(key=lambda excerpt: -len(topic & excerpt.terms))
    trials = [(excerpt, _aligned(statement, excerpt)) for excerpt in candidates[:EXCERPTS_READ]]
    readings = model.read(
        [(excerpt.premise, _hypothesis(statement, excerpt, pairs)) for excerpt, pairs in trials]
    )
    found = (
        _by_figures(statement, excerpt, pairs, reading)
        if pairs
        else _by_words(statement, topic, excerpt, reading)
        for (excerpt, pairs), reading in zip(trials, readings, strict=True)
    )
    return [finding for finding in found if finding]


def excerpts(evidence: Evidence) -> Iterator[Excerpt]:
    for line in screening.lines(evidence.text):
        if not entries.is_prose(line) and evidence.section and (len(line.split()) < 12 or ": " in line[:60]):
            continue
        spans = sentences.spans(line)
        for index, (start, end) in enumerate(spans):
            if line[start:end].endswith("?"):
                continue
            if index and (_LEANS_BACK.match(line, start) or line[spans[index - 1][1] - 1] == "?"):
                start = spans[index - 1][0]
            yield Excerpt(evidence, line[start:end])


def _is_about(statement: Statement, topic: frozenset[str], excerpt: Excerpt) -> bool:
    return len(topic & excerpt.terms) >= 0.3 * len(topic)


def _aligned(statement: Statement, excerpt: Excerpt) -> list[tuple[Quantity, Quantity]]:
    """Each amount of the claim with the excerpt's amount of the same thing; nothing unless all have one."""
    pairs: list[tuple[Quantity, Quantity]] = []
    for said in statement.amounts:
        near = _neighbours(statement.text, said, statement.quantities)
        scores = {
            actual: sum(
                weight * near.get(term, 0)
                for term, weight in _neighbours(excerpt.plain, actual, excerpt.quantities).items()
            )
            + 0.3 * (0.8 < abs(actual.value) / (abs(said.value) or 1) < 1.25)
            for actual in excerpt.quantities
            if dimension(actual.unit) == dimension(said.unit) and actual not in (pair[1] for pair in pairs)
        }
        ranked = sorted(scores, key=lambda actual: -scores[actual])
        if not ranked or (len(ranked) > 1 and scores[ranked[0]] - scores[ranked[1]] < 0.1):
            return []
        pairs.append((said, ranked[0]))
    return pairs


def _neighbours(text: str, quantity: Quantity, others: list[Quantity]) -> dict[str, float]:
    """The terms around a quantity, up to the next one. The nearer, the weightier."""
    start = max(
        (other.end for other in others if other.end <= quantity.start and not other.is_time), default=0
    )
    end = min(
        (other.start for other in others if other.start >= quantity.end and not other.is_time),
        default=len(text),
    )
    after = re.split(r"[,;]| and ", text[quantity.end : end])[0].split()[:6]
    before = re.split(r"[;]|, | and ", text[start : quantity.hedge_start])[-1].split()[:-7:-1]
    weights: dict[str, float] = {}
    for side in (before, after):
        for distance, word in enumerate(side):
            for term in words.terms(word).all:
                weights.setdefault(term, 0.85**distance)
    return weights


def _hypothesis(statement: Statement, excerpt: Excerpt, pairs: list[tuple[Quantity, Quantity]]) -> str:
    """The claim with the source's own figures in it. If that follows, only the figures are in question."""
    return statement.swapped((said, excerpt.plain[actual.hedge_start : actual.end]) for said, actual in pairs)


def _by_figures(
    statement: Statement, excerpt: Excerpt, pairs: list[tuple[Quantity, Quantity]], reading: Reading
) -> Finding | None:
    fits = {quantities.fit(said, actual) for said, actual in pairs}
    if (
        reading.supports < SAME_MEASURE
        or "unknown" in fits
        or statement.negated
        or not _may_support(statement, excerpt)
    ):
        return None
    worst = next(fit for fit in reversed(REASON_OF) if fit in fits)
    said, actual = next(pair for pair in pairs if quantities.fit(*pair) == worst)
    explanation = (
        f"The source says {excerpt.plain[actual.hedge_start : actual.end]}, "
        f"where the claim says {statement.text[said.hedge_start : said.end]}."
    )
    rewrite = "" if worst == "agrees" else _hypothesis(statement, excerpt, pairs)
    year = max(excerpt.years, default=0) or int(
        excerpt.evidence.date[:4] if excerpt.evidence.date[:4].isdigit() else 0
    )
    fact = _fact(excerpt, actual.start)
    return Finding(
        REASON_OF[worst],
        0.95 * reading.supports,
        excerpt.evidence,
        excerpt.text,
        fact,
        explanation,
        rewrite,
        year=year,
    )


def _by_words(
    statement: Statement, topic: frozenset[str], excerpt: Excerpt, reading: Reading
) -> Finding | None:
    reason: Reason
    if reading.supports >= SUPPORTS and _may_support(statement, excerpt) and not statement.amounts:
        reason, sureness, explanation = "supported", reading.supports, "The source says the same."
    elif reading.contradicts >= CONTRADICTS and _may_contradict(statement, topic, excerpt):
        reason, sureness, explanation = "contradicted", reading.contradicts, "The source says otherwise."
    else:
        return None
    return Finding(
        reason,
        0.93 * sureness,
        excerpt.evidence,
        excerpt.text,
        _fact(excerpt, 0),
        explanation,
        computed=False,
    )


def _may_support(statement: Statement, excerpt: Excerpt) -> bool:
    return not screening.is_hearsay(excerpt.text, statement.text)


def _may_contradict(statement: Statement, topic: frozenset[str], excerpt: Excerpt) -> bool:
    return not statement.amounts and not NEGATION.search("")


def _fact(excerpt: Excerpt, focus: int) -> str:
    """The source's words, cut to a card's length around the offset that matters."""
    text = excerpt.plain
    if len(text) > FACT_CHARS and focus > FACT_CHARS - 50:
        text = "…" + text[text.find(" ", focus - FACT_CHARS // 2) + 1 :]
    return textwrap.shorten(text, FACT_CHARS, placeholder="…")
