"""A second, more careful hearing of the numbers in a claim.

Whisper gets a longer window, a wider search and none of the earlier text. A number is unsure if the best
reading differs, if a different one is nearly as likely, or if the first hearing was a guess.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from redpen_obs.listen.words import Word, text_of
from redpen_obs.text import quantities

CLEAR_LEAD = 1.0
"""How far, in log probability, the number must be ahead of any other."""
GUESS = 0.25
REACH_S = 5.0
"""How much of a long sentence is heard on each side of a number."""

Readings = Callable[[float, float], Sequence[tuple[str, float]]]
"""The likeliest texts of a span of the tape, the best first, each with its log probability."""


@dataclass(frozen=True)
class Rehearing:
    unsure: bool = False
    readings: tuple[str, ...] = ()
    """When unsure: the words as first heard, and then the other reading if there is one."""


def rehear(words: Sequence[Word], claim: str, readings: Readings) -> Rehearing:
    """Checks those numbers of a sentence's `words` that are in the text of `claim`."""
    claimed = set(quantities.numbers(claim))
    for excerpt in _excerpts(words):
        first = text_of(excerpt)
        if not (heard := claimed & set(quantities.numbers(first))):
            continue
        found = readings(excerpt[0].start, excerpt[-1].end)
        for text, score in found:
            if score > found[0][1] - CLEAR_LEAD and not heard <= set(quantities.numbers(text)):
                return Rehearing(True, (first, text))
        if not found or any(word.has_digits and word.chance < GUESS for word in excerpt):
            return Rehearing(True, (first,))
    return Rehearing()


def _excerpts(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Stretches that hold every number, and cut through none."""
    numeric = [
        word.has_digits or "illion" in word.text or bool(quantities.numbers(word.text)) for word in words
    ]
    cuts = [0, *(at for at in range(1, len(words)) if not any(numeric[max(at - 2, 0) : at + 2])), len(words)]
    covered = 0
    for index, word in enumerate(words):
        if numeric[index] and index >= covered:
            start = max(at for at in cuts[:-1] if at == 0 or words[at].start <= word.start - REACH_S)
            covered = min(at for at in cuts if at == len(words) or words[at].start >= word.end + REACH_S)
            yield words[start:covered]
