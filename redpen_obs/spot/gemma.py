"""Spots claims with a chat model, and keeps only those that the transcript bears out."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal, get_args

from pydantic import BaseModel

from redpen_obs.models import chat_format
from redpen_obs.models.chat import Request
from redpen_obs.models.chat_format import Ask, Unusable, clip, inert, locate, one_line, tokens
from redpen_obs.records import Claim, Context, Sentence, Trace
from redpen_obs.spot import wording
from redpen_obs.spot.builtin import day, said_in, with_fresh
from redpen_obs.spot.clauses import YEAR
from redpen_obs.spot.repeats import same_claim
from redpen_obs.text import quantities
from redpen_obs.text.grounding import unknown_names, unknown_numbers
from redpen_obs.text.language import is_english

SHOW_TOKENS, KNOWN_TOKENS, TRANSCRIPT_TOKENS, LINE_TOKENS = 280, 160, 800, 300
OUTPUT_TOKENS = 800
MAX_CLAIMS = 6
CLAIM_CHARACTERS = 300

Kind = Literal["fact", "opinion", "prediction", "rhetoric"]
Stance = Literal["own", "quoted", "denied"]


class Proposal(BaseModel):
    line: int
    quote: str
    kind: Kind
    stance: Stance
    claim: str
    speaker: str = ""
    source: str = ""
    search_for: str = ""
    search_against: str = ""


class Proposals(BaseModel):
    claims: list[Proposal]


def spot(
    window: Sequence[Sentence],
    fresh: Sequence[Sentence],
    context: Context,
    known: Sequence[Claim],
    *,
    ask: Ask,
    model: str,
    trace: Trace,
) -> list[Claim]:
    """The claims in `fresh`. Raises `Unusable` for a reply that cannot be read at all."""
    claims: list[Claim] = []
    for lines, new in _calls(with_fresh(window, fresh), fresh):
        reply = ask(_request(model, lines, new, context, known))
        for proposal in chat_format.parse(reply, Proposals).claims[:MAX_CLAIMS]:
            try:
                claim = _accepted(proposal, lines, new, context)
            except Unusable as error:
                trace("claim_rejected", quote=one_line(proposal.quote)[:200], why=error.why)
                continue
            if not any(c.sentence == claim.sentence and same_claim(c.text, claim.text) for c in claims):
                claims.append(claim)
    return claims


def _calls(
    window: list[Sentence], fresh: Sequence[Sentence]
) -> Iterator[tuple[list[Sentence], list[Sentence]]]:
    """The lines of each call and the new ones among them: one call, unless the new text overflows it."""
    left = [sentence for sentence in window if sentence in fresh]
    while left:
        new: list[Sentence] = []
        room = TRANSCRIPT_TOKENS
        while left and _cost(left[0]) <= room:
            room -= _cost(left[0])
            new.append(left.pop(0))
        lines: list[Sentence] = []
        for sentence in reversed(window[: window.index(new[-1]) + 1]):
            room -= 0 if sentence in new else _cost(sentence)
            if sentence in new or room >= 0:
                lines.insert(0, sentence)
        yield lines, new


def _cost(sentence: Sentence) -> int:
    return tokens(_line(100, sentence, new=True)) + 1


def _line(number: int, sentence: Sentence, *, new: bool) -> str:
    speaker = clip(inert(sentence.speaker or "?"), 20)
    return f"{number}{' NEW' if new else ''} [{speaker}] {clip(inert(sentence.text), LINE_TOKENS)}"


def _request(
    model: str, lines: list[Sentence], new: list[Sentence], context: Context, known: Sequence[Claim]
) -> Request:
    people = "; ".join(f"{p.name} ({p.role})" if p.role else p.name for p in context.people)
    details = {"Date": str(day(context)), "Place": context.place, "People": people, "Title": context.title}
    details["About"] = context.description
    show = clip("\n".join(f"{name}: {inert(text)}" for name, text in details.items() if text), SHOW_TOKENS)
    flagged = clip("\n".join(f"- {inert(claim.text)}" for claim in reversed(known[-6:])), KNOWN_TOKENS)
    transcript = "\n".join(_line(n, line, new=line in new) for n, line in enumerate(lines, 1))
    parts = {"show": show, "flagged": flagged, "transcript": transcript}
    user = "\n".join(f"<{name}>\n{text}\n</{name}>" for name, text in parts.items())
    return Request(model, chat_format.prompt("spot"), user, _schema(len(lines)), OUTPUT_TOKENS)


def _schema(lines: int) -> dict[str, Any]:
    claim = chat_format.object_schema(
        line={"type": "integer", "enum": list(range(1, lines + 1))},
        quote=chat_format.text_schema(CLAIM_CHARACTERS),
        kind=chat_format.choice_schema(*get_args(Kind)),
        stance=chat_format.choice_schema(*get_args(Stance)),
        claim=chat_format.text_schema(CLAIM_CHARACTERS),
        speaker=chat_format.text_schema(100),
        source=chat_format.text_schema(80),
        search_for=chat_format.text_schema(80),
        search_against=chat_format.text_schema(80),
    )
    return chat_format.object_schema(claims={"type": "array", "items": claim, "maxItems": MAX_CLAIMS})


def _accepted(proposal: Proposal, lines: list[Sentence], new: list[Sentence], context: Context) -> Claim:
    """The host's rules for one proposed claim."""
    if proposal.kind != "fact" or proposal.stance != "own":
        raise Unusable(f"it is {proposal.stance if proposal.kind == 'fact' else proposal.kind}")
    span, quote = _said(proposal, lines)
    if span[-1] not in new:
        raise Unusable("it is not in the new speech")
    said, text = " ".join(sentence.text for sentence in span), one_line(proposal.claim)
    heard = " ".join(f"{line.speaker or ''}: {line.text}" for line in lines)
    show = " ".join([context.title, context.place, context.description, *context.terms])
    show += "".join(f" {p.name} {p.role} {' '.join(p.aliases)}" for p in context.people)
    if unknown_numbers(text, f"{said} ; {_implied_numbers(said, heard, context)}"):
        raise Unusable("it has a number that was not said")
    if len(text) >= CLAIM_CHARACTERS or not _resembles(text, quote) or unknown_names(text, f"{heard} {show}"):
        text = one_line(quote)
    if is_english(said):
        _check_voice(text, quote, said)
    claim = said_in(span[0], context, quote=quote, text=text).but(
        end=span[-1].end,
        named_source=locate(proposal.source, heard),
        supporting_query=one_line(proposal.search_for)[:200],
        challenging_query=one_line(proposal.search_against)[:200],
    )
    if claim.challenging_query.casefold() == claim.supporting_query.casefold():
        claim = claim.but(challenging_query="")
    return _with_speaker(claim, proposal.speaker, context)


def _said(proposal: Proposal, lines: list[Sentence]) -> tuple[list[Sentence], str]:
    """The one or two sentences that hold the quote, and the quote in their own words."""
    at = proposal.line - 1
    if 0 <= at < len(lines):
        for span in (lines[at : at + 1], lines[at : at + 2], lines[max(at - 1, 0) : at + 1]):
            quote = locate(proposal.quote, " ".join(sentence.text for sentence in span))
            if quote and span[0].speaker == span[-1].speaker:
                return next(([s] for s in span if locate(quote, s.text)), span), quote
    raise Unusable("its quote is not in the line that it points to")


def _implied_numbers(said: str, heard: str, context: Context) -> str:
    """The years that "last year" or "that year" may stand for, and numbers in names such as "District 9"."""
    this_year = day(context).year
    years = re.findall(YEAR, heard)
    if not is_english(said) or re.search(r"(?i)\b(?:years?|ago|last|this|today|yesterday)\b", said):
        back = [0, 1, *(number for number in quantities.numbers(said) if 0 < number < 200)]
        years += [str(this_year - int(count)) for count in back]
    return " ; ".join([*years, context.place, *(person.name for person in context.people)])


def _resembles(text: str, quote: str) -> bool:
    """Whether a fifth of the shorter one's three-letter runs are in the other, which holds in any script."""
    ours, theirs = ({t[i : i + 3] for i in range(len(t) - 2)} for t in (text.casefold(), quote.casefold()))
    return 5 * len(ours & theirs) >= max(1, min(len(ours), len(theirs)))


def _check_voice(text: str, quote: str, said: str) -> None:
    """Refuses a claim that turns what was said around, or puts another's words in the speaker's mouth."""
    negative = bool(wording.NEGATION.search(text))
    lead_up = " ".join(said.partition(quote)[0].rpartition(",")[2].split(" ")[-3:])
    statement, _ = wording.cited(wording.tidy(said))
    if wording.denied(statement):
        if not negative:
            raise Unusable("it is denied")
    elif wording.quoted(statement) and not wording.quoted(text):
        raise Unusable("it is quoted")
    elif negative != bool(wording.NEGATION.search(wording.tidy(lead_up + quote))):
        raise Unusable('it adds or drops a "not"')


def _with_speaker(claim: Claim, proposed: str, context: Context) -> Claim:
    """A guess counts only if nobody knows better and it names one of the show's people."""
    if claim.speaker is None:
        for person in context.people:
            if one_line(proposed).casefold() in map(str.casefold, (person.name, *person.aliases)):
                return claim.but(speaker=person.name, flags=("speaker_inferred",))
    return claim
