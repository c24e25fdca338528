"""Recognises a claim that has been made before."""

import re
from functools import lru_cache
from typing import NamedTuple

from redpen_obs.spot.wording import NEGATION, tidy
from redpen_obs.text import quantities
from redpen_obs.text.language import is_english

_IDLE = re.compile(
    r"a|an|the|of|in|on|at|for|is|are|was|were|be|been|has|have|had|got|do|does|did|s|there|that|"
    r"really|very|actually|just|now|currently|today|right|again|back|total|rate|stands"
)
_BINDS_THE_NEXT = ("than", "by", "from", "to", "before", "after", "since", "with")
_SYNONYMS = {
    "population": "people",
    "inhabitants": "people",
    "residents": "people",
    "jobless": "unemployment",
}


class _Gist(NamedTuple):
    amounts: tuple[object, ...]
    times: tuple[object, ...]
    negations: int
    past: bool
    words: tuple[str, ...]


def same_claim(a: str, b: str) -> bool:
    """Whether one verdict serves both. Another number, year, hedge or a "not" makes a new claim.

    It errs towards "no": a second check costs little, and a wrong link puts the wrong card on air.
    """
    return _gist(a) == _gist(b)


@lru_cache(maxsize=8192)
def _gist(text: str) -> _Gist:
    if not is_english(text):
        return _Gist((), (), 0, False, tuple(re.findall(r"-?\d+(?:[.,]\d+)*|\w+|%", text.casefold())))
    text = tidy(text)
    found = quantities.find(text)
    for quantity in reversed(found):
        text = f"{text[: min(quantity.hedge_start, quantity.start)]} # {text[quantity.end :]}"
    amounts = tuple(
        (q.value, q.high, q.unit, q.per, q.hedge.replace("about", "")) for q in found if not q.is_time
    )
    times = tuple(q.value for q in found if q.is_time)
    text = text.casefold()
    past = not times and bool(re.search(r"\b(?:was|were|had|did)(?:n['’]t)?\b", text))
    text = re.sub(r"(\w+)['’]s (\w+)", r"\2 of \1", text) if not amounts else text
    # In "the X of Y is Z", and in a state with one figure, order is style. Elsewhere it says who did what.
    identity = not amounts and re.search(r"\b(?:is|was)\b", text) and re.search(r"(?<!part) of ", text)
    state = len(amounts) == 1 and re.search(r"\b(?:is|are|was|were|has|have|had)\b(?! \w+e[dn]\b)", text)
    words = _words(NEGATION.sub(" ", text), (*_BINDS_THE_NEXT, "of", "in") if identity else _BINDS_THE_NEXT)
    free_order = identity or state
    negations = len(NEGATION.findall(text))
    return _Gist(amounts, times, negations, past, tuple(sorted(words) if free_order else words))


def _words(text: str, binding: tuple[str, ...]) -> list[str]:
    words: list[str] = []
    for word in re.findall(r"\w+|#", text):
        if word in binding or not _IDLE.fullmatch(word):
            plain = _SYNONYMS.get(word, word).removesuffix("s")
            words.append(f"{words.pop()} {plain}" if words and words[-1] in binding else plain)
    return [word for word in words if word != "#"]
