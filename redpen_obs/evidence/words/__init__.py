"""Words as the search sees them: stems, and what else they may be called."""

import re
import unicodedata
from functools import cache, lru_cache

from redpen_obs.text import lexicon

Phrase = str
"""Stems joined by single spaces."""

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(
    rf"(?:[A-Z]\.){{2,}}|\d+(?:[.,]\d+)*(?:st|nd|rd|th|s)?|[%$€£{_IDEOGRAPHS}]|[^\W_{_IDEOGRAPHS}]+(?:['’](?:s|t|re|ve|ll|d|m)\b)?"
)
_SPELLED = {
    "%": "percent",
    "$": "dollar",
    "€": "euro",
    "£": "pound",
    "US": "usa",
    "U.S.": "usa",
    "WHO": "whoorg",
}


def tokens(text: str) -> list[str]:
    """The words and figures of a text, as they are written."""
    return _TOKEN.findall(text if text.isascii() else unicodedata.normalize("NFC", text))


@lru_cache(maxsize=30_000)
def stem(token: str) -> str:
    """Lower case, letters and digits only. The search index stores these."""
    if token in _SPELLED:
        return _SPELLED[token]
    if token[0].isdigit():
        return token.replace(",", "").replace(".", "p")
    word = unicodedata.normalize("NFKD", re.sub(r"['’]s$", "", token.casefold()))
    return lexicon.stem("".join(filter(str.isalnum, word)))


def phrase(text: str) -> Phrase:
    return " ".join(map(stem, tokens(text)))


@cache
def filler() -> frozenset[str]:
    """Words that say nothing of a claim's topic, in lower case."""
    return frozenset(" ".join(lexicon.word_list(__name__, "filler.txt")).split())


@cache
def science() -> frozenset[str]:
    """The stems of words from health and science."""
    return frozenset(phrase(" ".join(lexicon.word_list(__name__, "science.txt"))).split())


@cache
def places() -> dict[Phrase, tuple[str, ...]]:
    """For each name of a place or its people, all of its names."""
    return {phrase(name): row for row in lexicon.places() for name in row}


@cache
def synonyms() -> dict[Phrase, tuple[str, ...]]:
    """For everyday words, what a document would call the same thing."""
    table: dict[Phrase, tuple[str, ...]] = {}
    for line in lexicon.word_list(__name__, "synonyms.txt"):
        spoken, _, written = line.partition(" > ")
        for key in map(phrase, spoken.split(", ")):
            table[key] = tuple(dict.fromkeys((*table.get(key, ()), *(written or spoken).split(", "))))
    return table
