"""Finds the numbers and names in a model's wording that its sources do not have."""

import math
import re

from redpen_obs.text.quantities import numbers

_WORD = re.compile(r"[^\W\d_]+")
_NATIONALITY = re.compile(r"(.{3,}?)(?:ians?|ans?|ese|ish|i)")
_ORDINARY = re.compile(
    r"(?i)the|an?|i|in|on|at|as|by|of|for|from|to|it|its|this|that|these|those|there|they|their|no|not|none|"
    r"only|both|all|most|more|less|fewer|about|around|over|under|nearly|roughly|but|however|although|while|"
    r"since|between|according|evidence|sources?|passages?|official|figures?|data|records?|reports?|latest|"
    r"actual(?:ly)?|claim|nothing|neither|one|two|three|half|yes"
)


def unknown_numbers(text: str, sources: str) -> list[float]:
    """The numbers of `text`, in words or digits, that are nowhere in `sources`. Rounding is not forgiven."""
    known = [abs(number) for number in numbers(sources)]
    unknown = [n for n in numbers(text) if not any(math.isclose(abs(n), other) for other in known)]
    # Digits inside a word, as in "G7" or "5천만", are no quantity, yet they too need a source.
    glued = re.findall(r"(?<=[^\W\d_])\d+|(?<![\d.,])\d+(?=[^\x00-\x7f])", text)
    runs = set(re.findall(r"\d+", sources))
    return unknown + [float(run[:15]) for run in glued if run not in runs]


def unknown_names(text: str, sources: str) -> list[str]:
    """The addresses and capitalised words of `text` that `sources` lacks. "Kenya" covers "Kenyan"."""
    known = {word.casefold() for word in _WORD.findall(sources)}
    addresses = [word for word in text.split() if re.search(r"://|www\.|\w\.[a-z]{2,}", word)]
    names = [word for word in _WORD.findall(text) if word[0].isupper() and not _ORDINARY.fullmatch(word)]
    return [address for address in addresses if address.strip(".,()") not in sources] + [
        name for name in names if not _is_known(name.casefold(), known)
    ]


def _is_known(name: str, known: set[str]) -> bool:
    nationality = _NATIONALITY.fullmatch(name)
    forms = {name, f"{name}s", name.removesuffix("s"), f"{name}n", f"{name}ese", f"{name[:-1]}ian"}
    if nationality:
        forms |= {nationality[1] + ending for ending in ("", "a", "ia", "y", "o", "e")}
    return not forms.isdisjoint(known)
