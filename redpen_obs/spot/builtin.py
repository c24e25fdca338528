"""Spots claims with the classifier and the claim's reading."""

import datetime
from collections.abc import Callable, Iterator, Sequence

from redpen_obs.models.reader import Reader
from redpen_obs.records import Claim, Context, Sentence
from redpen_obs.spot import clauses, meaning
from redpen_obs.spot.references import resolve, with_opponent
from redpen_obs.spot.worth import is_bare, weighed
from redpen_obs.text import stance
from redpen_obs.text.language import is_english
from redpen_obs.text.reading import Reading, read
from redpen_obs.text.words import terms

STATED_FIGURE = 0.5
"""The least score of a statistic that is stated as fact. The classifier passes over those in an aside."""
BARE_ASIDE = 0.9
"""The least score of a clause with no figure or name, if the rest of its sentence makes a claim with one."""
LARGE_COUNT = 10_000


def typed_claim(text: str, speaker: str | None, context: Context) -> Claim:
    """A claim that a person asked for. It is tidied and resolved, but never split or passed over."""
    quote = " ".join(text.split())
    statement, source, *_ = (
        clauses.whole(quote) if len(quote) <= clauses.MAX_CHARACTERS else clauses.Clause(quote)
    )
    if is_english(quote) and not stance.mocks(quote):
        statement = resolve(statement, speaker, context)
    claim = Claim(quote=quote, text=statement, speaker=speaker, date=day(context), named_source=source)
    return claim.within(context)


def picked_claim(sentence: Sentence, before: Sequence[Sentence], context: Context, reader: Reader) -> Claim:
    """A whole sentence that a person asked for, as it is meant after the sentences `before` it."""
    *_, draft = meaning.drafts([*before, sentence], [sentence], context, split=False)
    return _claim(draft, draft.settled(reader), before, context)


def spot(
    window: Sequence[Sentence],
    fresh: Sequence[Sentence],
    context: Context,
    score: Callable[[Sequence[str]], list[float]],
    threshold: float,
    reader: Reader,
) -> list[Claim]:
    """The claims in `fresh`. The rest of `window` is the talk before them."""

    def scored(claim: Claim) -> Claim:
        meant = claim.as_meant
        return claim.but(score=max(score([meant.text])[0], _floor(meant)) if is_english(meant.text) else 0.0)

    found = candidates(window, fresh, context, reader, lambda claim: scored(claim).score >= threshold)
    claims = [claim for claim in map(scored, found) if claim.score >= threshold]
    pointed = {claim.quote for claim in claims if not is_bare(claim)}
    kept = (c for c in claims if c.score >= BARE_ASIDE or c.quote not in pointed or not is_bare(c))
    return [weighed(claim) for claim in kept]


def candidates(
    window: Sequence[Sentence],
    fresh: Sequence[Sentence],
    context: Context,
    reader: Reader,
    is_wanted: Callable[[Claim], bool] = lambda claim: True,
    *,
    fragments: bool = False,
) -> Iterator[Claim]:
    """Each clause of `fresh` that is neither a question nor a fragment, worded to stand alone. Unscored.

    `is_wanted` sees each clause as it is likely meant, and saves the reader's time on those that it refuses.
    With `fragments`, the clauses that say too little to stand alone come too.
    """

    def is_offered(claim: Claim) -> bool:
        return read(claim).stance != "asked" and (fragments or stands_alone(claim))

    heard, given = with_fresh(window, fresh), set()
    for draft in meaning.drafts(heard, fresh, context):
        before = heard[: heard.index(draft.sentence)]
        likely = _claim(draft, draft.likely, before, context)
        if is_offered(likely) and is_wanted(likely):
            claim = _claim(draft, draft.settled(reader), before, context)
            if is_offered(claim) and (draft.sentence, claim.text) not in given:
                given.add((draft.sentence, claim.text))
                yield claim


def _claim(draft: meaning.Draft, wording: str, before: Sequence[Sentence], context: Context) -> Claim:
    sentence = draft.sentence
    said = with_opponent(sentence.text, sentence.speaker, context)
    text = resolve(wording, sentence.speaker, context) if is_english(wording) else wording
    meant = draft.plainly(text)
    claim = Claim(
        sentence=sentence.id or None,
        quote=sentence.text,
        text=text,
        meaning="" if meant == text else meant,
        is_quoted=True,
        speaker=sentence.speaker,
        date=day(context),
        start=sentence.start,
        end=sentence.end,
        named_source=draft.clause.source,
        subjects=draft.subjects,
        flags=("meaning_inferred",) if terms(wording) - terms(said) else (),
    )
    return claim.within(context, before)


def stands_alone(claim: Claim) -> bool:
    reading = read(claim)
    return not (reading.fragment or _is_empty(reading))


def _is_empty(reading: Reading) -> bool:
    """As "That is a fact" and "They're all leaving" are, without what came before."""
    return (
        reading.unnamed
        and len(reading.words) <= 1
        and not (reading.quantities or reading.places or reading.names)
    )


def _floor(claim: Claim) -> float:
    reading = read(claim)
    figures = (q for q in reading.amounts if not q.vague and q.step != 5)
    statistic = any(q.unit in ("%", "$", "€", "£") or q.value >= LARGE_COUNT for q in figures)
    record = any(period.link == "ever" for period in reading.periods) and "record" in reading.text
    stated = reading.stance == "asserted" and reading.measure
    return STATED_FIGURE if stated and (statistic or record) else 0.0


def with_fresh(window: Sequence[Sentence], fresh: Sequence[Sentence]) -> list[Sentence]:
    """The window, whether or not its caller counted the fresh sentences as part of it."""
    return [*window, *(sentence for sentence in fresh if sentence not in window)]


def day(context: Context) -> datetime.date:
    return context.date or datetime.date.today()
