"""Published fact checks, which rate a claim that they quote."""

import re
from collections.abc import Iterator, Sequence

from redpen_obs.judge.builtin import words
from redpen_obs.judge.builtin.finding import Finding
from redpen_obs.judge.builtin.statement import Statement
from redpen_obs.models.entailment import Entailment
from redpen_obs.records import Evidence, Reason

SAME_CLAIM = 0.8
REVIEWS_READ = 2

_REVIEW = re.compile(r'^Rated "(.{1,80}?)": the claim "(.{1,600})"\.$', re.M)
_RATINGS: dict[Reason, str] = {
    "supported": r"true|correct|accurate",
    "contradicted": r"false|incorrect|inaccurate|wrong|not true|fake|hoax|pants on fire|four pinocchios",
    "missing_context": r"misleading|half true|mostly false|partly (?:true|false)|mixed"
    r"|(?:missing|needs|lacks) context",
    "overstated": r"exaggerat\w+",
}


def findings(statement: Statement, evidence: Sequence[Evidence], model: Entailment) -> Iterator[Finding]:
    """A rating counts only for the same claim: the same names and figures, and each implying the other."""
    found = [
        (item, match)
        for item in evidence
        if item.kind == "fact_check"
        for match in _REVIEW.finditer(item.text)
    ]
    alike = [
        (item, match) for item, match in found if _gist(statement) == _gist(statement.reworded(match[2]))
    ]
    for item, match in alike[:REVIEWS_READ]:
        rating, reviewed = match.groups()
        reason = next(
            (r for r, said in _RATINGS.items() if re.fullmatch(rf"(?i)(?:{said})\W*", rating)), None
        )
        sameness = min(
            r.supports for r in model.read([(reviewed, statement.text), (statement.text, reviewed)])
        )
        if reason and sameness >= SAME_CLAIM:
            fact = f"{item.publisher or 'A fact-checker'} rated this claim “{rating}”"
            explanation = f"A published fact check rated “{reviewed}” as {rating}."
            yield Finding(reason, 0.95 * sameness, item, match[0], fact, explanation, computed=False)


def _gist(statement: Statement) -> object:
    places = set(filter(words.is_place, words.terms(statement.text).all))
    return places, {(q.value, q.unit) for q in statement.quantities}, statement.negated
