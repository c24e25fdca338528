"""Reduces text to terms, so that a speaker's wording and a document's can be compared."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from redpen_obs.judge.builtin import vocabulary
from redpen_obs.text.lexicon import places, stem

_TOKEN = re.compile(r"\??(?:[@#]\w+|\d+(?:\.\d+)?[+<]?|[^\W_]+)")
_CAPITALISED = re.compile(r"\b[A-Z][\w.-]*")
_REWORDINGS = list(vocabulary.PARAPHRASES.values())
_PARAPHRASE = re.compile(
    rf"(?<![\w@#])(?:{'|'.join(f'({pattern})' for pattern in vocabulary.PARAPHRASES)})\b"
)
_FUNCTION = frozenset(vocabulary.FUNCTION.split())


def fold(text: str) -> str:
    """Without accents, and with plain apostrophes."""
    letters = unicodedata.normalize("NFKD", text.replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


LIGHT = stems(vocabulary.LIGHT)
QUALIFIERS = stems(vocabulary.QUALIFIERS)
SUBGROUPS = stems(vocabulary.SUBGROUPS)
VARIANTS = stems(vocabulary.VARIANTS)
MEASURES = stems(vocabulary.MEASURES)
DOCUMENT = stems(vocabulary.DOCUMENT)


def _place_terms() -> dict[str, str]:
    rows = [[fold(name).lower() for name in row] for row in places()]
    return {name: "@" + re.sub(r"\W", "_", row[0]) for row in rows for name in row if name != "who"}


_PLACES = _place_terms()
_PLACE = re.compile(rf"\b({'|'.join(map(re.escape, sorted(_PLACES, key=len, reverse=True)))})s?\b")
_NAMED_AFTER_PLACE = re.compile(r"\b(?:mount|lake|(?:gulf|sea|bank) of) @\w+|@\w+ city\b(?! dwellers)")
_INITIALS = re.compile(r"\b(?:US|U\. ?S\b\.?(?:A\b\.?)?|(?<=the )us)(?![\w$])")


def with_places(text: str) -> str:
    """Lower case, with every name of a place or its people made one token: "Dutch" is "@netherlands"."""
    spelled = _INITIALS.sub("USA", fold(text)).replace("U.K.", "UK")
    marked = _PLACE.sub(lambda match: _PLACES[match[1]], spelled.lower())
    return _NAMED_AFTER_PLACE.sub(lambda match: "#" + re.sub(r"\W", "", match[0]), marked)


def is_place(term: str) -> bool:
    return term.startswith("@")


@dataclass(frozen=True)
class Terms:
    needed: frozenset[str] = frozenset()
    """What the other side must account for."""
    all: frozenset[str] = frozenset()
    """Those, and what this side can account for."""

    def __or__(self, other: "Terms") -> "Terms":
        return Terms(self.needed | other.needed, self.all | other.all)

    def __sub__(self, dropped: frozenset[str] | set[str]) -> "Terms":
        return Terms(self.needed - dropped, self.all - dropped)

    @property
    def optional(self) -> "Terms":
        return Terms(all=self.all)


@lru_cache(maxsize=4000)
def terms(text: str) -> Terms:
    reworded = _PARAPHRASE.sub(lambda m: f" {_REWORDINGS[(m.lastindex or 1) - 1]} ", with_places(text))
    needed: set[str] = set()
    spare: set[str] = set()
    for token in _TOKEN.findall(re.sub(r"(?<=\d),(?=\d)|\?(?![a-z])", "", reworded)):
        word = token.lstrip("?")
        if word not in _FUNCTION:
            term = word if word[0] in "@#" else stem(word)
            (spare if token != word or term in LIGHT else needed).add(term)
    return Terms(frozenset(needed), frozenset(needed | spare))


def names(text: str) -> frozenset[str]:
    """The terms that are places or are capitalised, a sentence's first word included."""
    everything = terms(text).needed
    capitalised = stems(" ".join(_TOKEN.findall(" ".join(_CAPITALISED.findall(fold(text))).lower())))
    return frozenset(term for term in everything if term[0] in "@#" or term in capitalised)
