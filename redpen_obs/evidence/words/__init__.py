"""Words as the search sees them: stems, and what else they may be called."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

import snowballstemmer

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
_STEMMER = snowballstemmer.stemmer("english")
_STEMMING = threading.Lock()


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
    word = "".join(filter(str.isalnum, word))[:40]
    with _STEMMING:
        return str(_STEMMER.stemWord(word))


def phrase(text: str) -> Phrase:
    return " ".join(map(stem, tokens(text)))


def _lines(name: str) -> list[str]:
    lines = files(__name__).joinpath(name).read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


@cache
def filler() -> frozenset[str]:
    """Words that say nothing of a claim's topic, in lower case."""
    return frozenset(" ".join(_lines("filler.txt")).split())


@cache
def science() -> frozenset[str]:
    """The stems of words from health and science."""
    return frozenset(phrase(" ".join(_lines("science.txt"))).split())


@cache
def places() -> dict[Phrase, tuple[str, ...]]:
    """For each name of a place or its people, all of its names."""
    rows = [tuple(line.split(", ")) for line in _lines("places.txt")]
    return {phrase(name): row for row in rows for name in row}


@cache
def synonyms() -> dict[Phrase, tuple[str, ...]]:
    """For everyday words, what a document would call the same thing."""
    table: dict[Phrase, tuple[str, ...]] = {}
    for line in _lines("synonyms.txt"):
        spoken, _, written = line.partition(" > ")
        for key in map(phrase, spoken.split(", ")):
            table[key] = tuple(dict.fromkeys((*table.get(key, ()), *(written or spoken).split(", "))))
    return table
