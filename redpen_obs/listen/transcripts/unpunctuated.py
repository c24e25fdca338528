"""Finds sentences where there are no full stops, from pauses and the words on either side."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from redpen_obs.text.sentences import Span, leads_on

LONGEST = 600
"""Characters. Even a sentence with a full stop is cut past this length."""
_LONGEST_BY_EAR = 220
_SHORTEST = 20
_CLEAR_BREAK = 2.0

# A word, or a character of a script that has no spaces. A longer "word" is cut like any other text.
_TOKEN = re.compile(r"[ぁ-ヿ㐀-鿿][、，]?|[^\sぁ-ヿ㐀-鿿]{1,200}")
_TURNS = re.compile(r"(?:so|but|now|okay|ok|however|yeah|and (?:so|then|now|if|i|we))\b", re.I)
_SUBJECTS = re.compile(
    r"(?:i|we|he|she|they|(?:it|that|there|here|let|what)['’]s|"
    r"(?:this|there|it) (?:is|was|are)|if you|you can)\b",
    re.I,
)
_BINDS = re.compile(
    r"(?:that|which|who|what|when|where|why|how|if|because|while|so|think|know|said|says?|like|mean|then|now|"
    r"i|we|he|she|they|will|would|can|could|should|be|been|not|very|about|over|under|\w+['’](?:s|re|ve|ll|m|t))",
    re.I,
)
_NUMBER = re.compile(r"[$€£]?\d|(?:hundred|thousand|[mb]illion|trillion|percent|point)\b", re.I)
_FINAL_FORM = re.compile(r"(?:니다|니까|[어아해에예네세]요|[했었았였한된있없이]다|죠|です|ます|ました)$")


def cut(text: str, span: Span, pauses_s: Mapping[int, float], by_ear: bool) -> Iterator[Span]:
    """Cuts a span that is too long at its likeliest breaks and, `by_ear`, at every clear one too.

    `pauses_s` gives the silence before each offset at which a cue begins.
    """
    start, end = span
    longest = _LONGEST_BY_EAR if by_ear or end - start > LONGEST else LONGEST
    while end - start > (2 * _SHORTEST if by_ear else longest):
        tokens = list(_TOKEN.finditer(text, start, min(end, start + longest + 200)))
        breaks = [
            (
                _likelihood(before[0], text[after.start() : after.start() + 20], pauses_s.get(after.start())),
                before.end(),
                after.start(),
            )
            for before, after in pairwise(tokens)
            if start + _SHORTEST <= after.start() <= min(start + longest, end - _SHORTEST // 2)
        ]
        chosen = next((option for option in breaks if by_ear and option[0] >= _CLEAR_BREAK), None)
        if not breaks or (chosen is None and end - start <= longest):
            break
        _, stop, resume = chosen or max(breaks)
        yield start, stop
        start = resume
    yield start, end


def _likelihood(word: str, following: str, pause_s: float | None) -> float:
    """Evidence that a sentence ends after `word`. A number is never parted from its unit or scale."""
    score = 0.0 if pause_s is None else 0.3 + min(max(pause_s, 0.0), 0.8) * 4
    if _TURNS.match(following):
        score += 1.8
    elif _SUBJECTS.match(following):
        score += 1.5
    if word.endswith((",", ";", ":", "、", "，")):
        return score + 1.5
    if _FINAL_FORM.search(word):
        return score + 3
    if leads_on(word.lower()) or _BINDS.fullmatch(word):
        score -= 4
    if _NUMBER.match(word):
        score -= 4 if _NUMBER.match(following) else 1
    return score
