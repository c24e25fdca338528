"""Judges with a chat model. It proposes a finding; the host checks every part of it and derives the label."""

import re
from collections.abc import Sequence
from typing import Any, Literal, get_args

from pydantic import BaseModel, StrictBool

from redpen_obs.judge.excerpts import fenced
from redpen_obs.models import chat_format
from redpen_obs.models.chat import Request
from redpen_obs.models.chat_format import Ask, Unusable, clip, inert, locate, one_line, tokens
from redpen_obs.records import Claim, Evidence, Ledger, Trace, Verdict
from redpen_obs.text import quantities
from redpen_obs.text.grounding import unknown_names, unknown_numbers
from redpen_obs.text.language import is_english

PROMPT_TOKENS = 900
"""All that follows the instructions, which never change and so stay in the server's cache."""
OUTPUT_TOKENS = 200
CLAIM_TOKENS = 400
RETRY_TOKENS = 60
LIMITS = {"quote": 160, "explanation": 180, "fact": 110, "rewrite": 160}
"""In characters. A field that reaches its limit was cut off by the server."""

Finding = Literal[
    "insufficient",
    "supported",
    "contradicted",
    "overstated",
    "understated",
    "outdated",
    "missing_context",
    "conflicting",
]


class Answer(BaseModel):
    same_subject: StrictBool
    evidence: list[str]
    quote: str
    finding: Finding
    explanation: str = ""
    fact: str = ""
    rewrite: str = ""


def judge(claim: Claim, ledger: Ledger, *, ask: Ask, model: str, trace: Trace) -> Verdict:
    """Asks once more, with the reason, if the first answer breaks a rule. Then raises `Unusable`."""
    if tokens(claim.text) > CLAIM_TOKENS:
        return Verdict(reason="could_not_check", explanation="The claim is too long. Check it in parts.")
    about = f"Speaker: {clip(inert(claim.speaker or 'unknown'), 30)}\nDate: {claim.date or 'unknown'}"
    question = f"{about}\n<claim>{inert(claim.text)}</claim>"
    shown, evidence = fenced(claim.text, ledger.evidence, PROMPT_TOKENS - RETRY_TOKENS - tokens(question))

    def attempt(note: str) -> Verdict:
        user = f"{evidence}\n{question}{note}"
        reply = ask(Request(model, chat_format.prompt("judge"), user, _schema(shown), OUTPUT_TOKENS))
        try:
            verdict = _ruled(chat_format.parse(reply, Answer), claim, shown, first_try=not note)
        except Unusable as error:
            trace("answer_rejected", claim.id or None, why=error.why)
            raise
        return verdict.but(prompt_tokens=reply.prompt_tokens, output_tokens=reply.output_tokens)

    try:
        return attempt("")
    except Unusable as error:
        return attempt(f"\nYour last answer was rejected: {error.why}. Answer again, briefly.")


def _schema(shown: Sequence[Evidence]) -> dict[str, Any]:
    """The evidence comes before the finding, so that the model reads before it decides."""
    ids = chat_format.choice_schema(*(item.id for item in shown))
    return chat_format.object_schema(
        same_subject={"type": "boolean"},
        evidence={"type": "array", "items": ids, "maxItems": 3},
        quote=chat_format.text_schema(LIMITS["quote"]),
        finding=chat_format.choice_schema(*get_args(Finding)),
        explanation=chat_format.text_schema(LIMITS["explanation"]),
        fact=chat_format.text_schema(LIMITS["fact"]),
        rewrite=chat_format.text_schema(LIMITS["rewrite"]),
    )


def _ruled(answer: Answer, claim: Claim, shown: Sequence[Evidence], *, first_try: bool) -> Verdict:
    by_id = {item.id: item for item in shown}
    if not by_id.keys() >= set(answer.evidence):
        raise Unusable("it cites an id that is not in the evidence")
    cited = [by_id[name] for name in dict.fromkeys(answer.evidence)]
    if answer.finding == "insufficient" or not answer.same_subject or not cited:
        why = _wording(answer, "explanation", claim, shown) if answer.finding == "insufficient" else ""
        return Verdict(reason="unsupported", explanation=why or "The evidence does not settle this claim.")

    cited.sort(key=lambda item: locate(answer.quote, item.text) is None)
    quote = locate(answer.quote, cited[0].text)
    if not quote:
        raise Unusable("its quote is not copied exactly from a passage that it cites")
    fact, explanation = (_wording(answer, name, claim, cited) for name in ("fact", "explanation"))
    verdict = Verdict(
        reason=answer.finding,
        cited=tuple(item.id for item in cited),
        quote=quote,
        explanation=explanation or one_line(quote),
    )
    if answer.finding == "conflicting":
        return verdict
    supported = answer.finding == "supported"
    if not supported and _repeats_the_claim(fact, claim, cited):
        fact = ""
    figures_bear_out = _figures_agree(claim, cited) in (supported, None)
    signals = [
        first_try,
        bool(fact and explanation),
        figures_bear_out,
        len({item.publisher or item.title for item in cited}) > 1,
        cited[0].kind != "snippet",
    ]
    # Only English gets a second opinion, so elsewhere the figures alone must speak up.
    doubted = supported and not figures_bear_out and not is_english(claim.text)
    return verdict.but(
        fact=fact or one_line(quote),
        rewrite="" if supported else _wording(answer, "rewrite", claim, cited),
        confidence=round(0.35 + 0.08 * sum(signals), 2),
        flags=("engines_disagree",) if doubted else (),
    )


def _wording(answer: Answer, field: str, claim: Claim, passages: Sequence[Evidence]) -> str:
    """A field of the answer, or "" unless it is whole and all its numbers and names have a source."""
    raw: str = getattr(answer, field)
    text = one_line(raw)
    checked = re.sub(r"\bE\d+\b", "", text) if field == "explanation" else text
    sources = f"{_sources(passages)} ; {claim.text} ; {claim.speaker or ''}"
    if len(raw) >= LIMITS[field] or unknown_numbers(checked, sources) or unknown_names(checked, sources):
        return ""
    return text if re.search(r"\w", text) else ""


def _sources(passages: Sequence[Evidence]) -> str:
    return " ; ".join(f"{item.in_context} ; {item.publisher} ; {item.date[:4]}" for item in passages)


def _repeats_the_claim(fact: str, claim: Claim, cited: Sequence[Evidence]) -> bool:
    """Whether a would-be correction would put the disputed statement on air again as a fact."""
    if set(re.findall(r"\w+", fact.casefold())) <= set(re.findall(r"\w+", claim.text.casefold())):
        return True
    amounts = [quantity.value for quantity in quantities.find(fact) if not quantity.is_time]
    return bool(amounts) and set(amounts) <= set(unknown_numbers(fact, _sources(cited)))


def _figures_agree(claim: Claim, cited: Sequence[Evidence]) -> bool | None:
    """Whether each amount in the claim fits one in the passages. None if it has none."""
    said = [quantity for quantity in quantities.find(claim.text) if not quantity.is_time]
    found = [quantity for item in cited for quantity in quantities.find(item.text)]
    return (
        all(any(quantities.fit(one, other) == "agrees" for other in found) for one in said) if said else None
    )
