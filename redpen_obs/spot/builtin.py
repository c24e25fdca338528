"""Spots claims with the classifier and plain rules."""

import datetime
from collections.abc import Callable, Iterator, Sequence

from redpen_obs.records import Claim, Context, Sentence
from redpen_obs.spot import clauses, wording
from redpen_obs.spot.references import resolve
from redpen_obs.text.language import is_english

MIN_WORDS = 3
MAX_CHARACTERS = 1000
"""A longer "sentence" is a wall of unpunctuated text, of which only the start is read."""


def typed_claim(text: str, speaker: str | None, context: Context) -> Claim:
    """A claim that a person asked for. It is tidied and resolved, but never split or passed over."""
    quote = " ".join(text.split())
    statement, source = quote, None
    if is_english(quote) and len(quote) <= MAX_CHARACTERS:
        statement, source = wording.cited(wording.tidy(quote))
        statement = resolve(statement, speaker, context)
    return Claim(quote=quote, text=statement, speaker=speaker, date=day(context), named_source=source)


def spot(
    window: Sequence[Sentence],
    fresh: Sequence[Sentence],
    context: Context,
    score: Callable[[Sequence[str]], list[float]],
    threshold: float,
) -> list[Claim]:
    """The claims in `fresh`. The rest of `window` only says what a pronoun stands for."""
    candidates = list(_candidates(window, fresh, context))
    scores = score([claim.text for claim in candidates])
    return [
        claim.but(score=value) for claim, value in zip(candidates, scores, strict=True) if value >= threshold
    ]


def _candidates(window: Sequence[Sentence], fresh: Sequence[Sentence], context: Context) -> Iterator[Claim]:
    previous, previous_speaker = "", None
    for sentence in with_fresh(window, fresh):
        if sentence.speaker != previous_speaker:
            previous = ""
        previous_speaker = sentence.speaker
        statement, source = wording.cited(wording.tidy(sentence.text[:MAX_CHARACTERS]))
        wanted = sentence in fresh and is_english(statement) and not wording.asked(statement)
        # "He says X and Y" stays whole, as a claim about what he said. Y alone would seem the speaker's own.
        for clause in clauses.split(statement) if wording.asserted(statement) else [statement]:
            previous = resolve(clause, sentence.speaker, context, previous)
            if wanted and len(previous.split()) >= MIN_WORDS:
                yield said_in(sentence, context, quote=sentence.text, text=previous).but(named_source=source)


def with_fresh(window: Sequence[Sentence], fresh: Sequence[Sentence]) -> list[Sentence]:
    """The window, whether or not its caller counted the fresh sentences as part of it."""
    return [*window, *(sentence for sentence in fresh if sentence not in window)]


def said_in(sentence: Sentence, context: Context, *, quote: str, text: str) -> Claim:
    return Claim(
        sentence=sentence.id or None,
        quote=quote,
        text=text,
        speaker=sentence.speaker,
        date=day(context),
        start=sentence.start,
        end=sentence.end,
    )


def day(context: Context) -> datetime.date:
    return context.date or datetime.date.today()
