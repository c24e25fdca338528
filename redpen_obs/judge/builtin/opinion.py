"""The built-in judge's second opinion on another engine's verdict."""

from redpen_obs.judge.builtin import entries, words
from redpen_obs.judge.builtin.excerpts import Excerpt
from redpen_obs.judge.builtin.finding import Finding
from redpen_obs.judge.builtin.statement import Statement
from redpen_obs.models.entailment import Entailment
from redpen_obs.records import Evidence, Ledger, Verdict
from redpen_obs.text import quantities
from redpen_obs.text.language import is_english

CLEAR = 0.9
"""The confidence at which a comparison of figures overrules a model."""
PLAUSIBLE = 0.3
"""Below this, the entailment model does not see a claim in the words that were quoted for it."""


def review(
    statement: Statement, ledger: Ledger, verdict: Verdict, findings: list[Finding], model: Entailment
) -> Verdict:
    own = findings[0] if findings else None
    if verdict.label == "UNVERIFIED":
        return (
            _flagged(verdict, f"The built-in judge finds it {own.label}: {own.fact}")
            if own and own.computed
            else verdict
        )
    cited = [item for item in map(ledger.get, verdict.cited) if item]
    if dissent := next((finding for finding in findings if finding.label != verdict.label), None):
        clear = dissent is own and own.computed and own.confidence >= CLEAR
        if clear and {dissent.label, verdict.label} == {"TRUE", "FALSE"}:
            return _withheld(verdict, dissent)
        if dissent is own or dissent.year >= findings[0].year:
            return _flagged(verdict, f"The built-in judge finds it {dissent.label}: {dissent.fact}")
    if own:
        return verdict.but(confidence=max(verdict.confidence, own.confidence))
    doubt = _doubt(statement, verdict, cited, model)
    return _flagged(verdict, doubt) if doubt else verdict


def _doubt(statement: Statement, verdict: Verdict, cited: list[Evidence], model: Entailment) -> str:
    """What speaks against a verdict that the built-in judge cannot reach for itself."""
    if not cited:
        return "The verdict cites no passage."
    sources = " ".join(item.in_context for item in cited)[: entries.MAX_PASSAGE_CHARS]
    if not is_english(statement.text) or not is_english(sources):
        return ""
    figures = quantities.find(sources)
    if verdict.label == "TRUE":
        for said in statement.quantities:
            if said.unit != "rank" and not any(
                quantities.fit(said, figure) == "agrees" for figure in figures
            ):
                return f"The cited source has no figure like {statement.text[said.hedge_start : said.end]}."
        if any(map(words.is_place, words.names(statement.text) - words.terms(sources).all)):
            return "The cited source does not name the place that the claim is about."
    quoted = Excerpt(cited[0], f"{cited[0].section} {verdict.quote or cited[0].text}")
    reading = model.read([(quoted.premise(statement.text), statement.text)])[0]
    misleads = quoted.is_hearsay(statement.text) or quoted.tags_another(statement.text)
    if verdict.label == "TRUE" and (reading.supports < PLAUSIBLE or misleads):
        return "The built-in judge does not find the claim in the quoted words."
    if verdict.label == "FALSE" and reading.contradicts < PLAUSIBLE / 3:
        return "The built-in judge finds no contradiction in the quoted words."
    return ""


def _flagged(verdict: Verdict, why: str) -> Verdict:
    return verdict.but(
        flags=tuple(dict.fromkeys((*verdict.flags, "engines_disagree"))),
        confidence=min(verdict.confidence, 0.5),
        explanation=f"{verdict.explanation} {why}".strip(),
    )


def _withheld(verdict: Verdict, own: Finding) -> Verdict:
    withheld = verdict.but(
        reason="conflicting", confidence=0.0, fact="", quote="", rewrite="", cited=(), explanation=""
    )
    counter = tuple(dict.fromkeys((own.evidence.id, *verdict.cited, *verdict.counter)))
    why = f"The model said {verdict.label}, but the figures say {own.label}: {own.fact}"
    return _flagged(withheld.but(counter=counter), why)
