"""What the search and the judge both know of words: their stems, and the names of places."""

import threading
from functools import lru_cache
from importlib.resources import files

import snowballstemmer

MAX_WORD_CHARS = 40
_STEMMER = snowballstemmer.stemmer("english")
_STEMMING = threading.Lock()


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """The stem of a word in lower case. Safe across threads."""
    with _STEMMING:
        return str(_STEMMER.stemWord(word[:MAX_WORD_CHARS]))


def word_list(package: str, name: str) -> list[str]:
    """The lines of a list that ships in a package, without its comments."""
    lines = files(package).joinpath(name).read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def places() -> list[tuple[str, ...]]:
    """For each place or body: its usual name, then its other names and what its people are called."""
    return [tuple(line.split(", ")) for line in word_list("redpen_obs.text", "places.txt")]
