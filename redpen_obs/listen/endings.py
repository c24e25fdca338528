"""Where spoken sentences end. Whisper puts a full stop after almost anything that silence follows."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from redpen_obs.listen.words import Word, text_of
from redpen_obs.text import sentences

FINISHED_S, LIKELY_S, DOUBTFUL_S, UNFINISHED_S = 0.28, 0.57, 1.1, 2.0
"""The silence that ends a sentence, by how finished it sounds."""
LONGEST_SENTENCE_S = 25.0

_NUMBER = re.compile(
    r"(\d|\b(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty"
    r"|fifty|sixty|seventy|eighty|ninety|hundred|thousand))[.,]?$",
    re.IGNORECASE,
)
_YEAR_OR_SCALE = re.compile(r"(\b(19|20)\d\d|illion)[.,]?$")


def patience_s(words: Sequence[Word]) -> float:
    """How long a silence after these words must be to end the sentence."""
    if not words:
        return LIKELY_S
    last = words[-1]
    text = last.text.strip()
    if text.endswith(("...", "…", "-")) or sentences.leads_on(text):
        return UNFINISHED_S
    if sentences.leads_on(text.rstrip(".")):
        return LIKELY_S if last.stop_chance > 0.8 else UNFINISHED_S
    if not sentences.ends_sentence(text):
        return DOUBTFUL_S
    if _YEAR_OR_SCALE.search(text):
        return LIKELY_S
    if number_may_go_on(last) or (last.plain == "point" and any(map(number_may_go_on, words[-2:]))):
        return DOUBTFUL_S
    # A few words may be only a subject, and a figure may have its year still to come.
    whole = len(words) > 4 and not any(word.has_digits for word in words[-8:])
    return FINISHED_S if whole and (last.stop_chance >= 0.5 or text.endswith("?")) else LIKELY_S


def sounds_final(words: Sequence[Word]) -> bool:
    """Whisper often leaves the stop off after a percentage."""
    text = text_of(words)
    return (sentences.ends_sentence(text) or text.endswith("%")) and patience_s(words) < UNFINISHED_S


def number_may_go_on(word: Word) -> bool:
    return bool(_NUMBER.search(word.text))


def breaks(words: Sequence[Word]) -> list[int]:
    """The index of each word that starts a new sentence. One that runs on is broken at a comma or a pause."""
    offsets = accumulate(len(word.text) for word in words[:-1])
    stops = {end for _, end in sentences.spans("".join(word.text for word in words))}
    found = [index for index, offset in enumerate(offsets, 1) if offset in stops]
    first = found[-1] if found else 0
    if len(words) - first > 8 and words[-1].end - words[first].start > LONGEST_SENTENCE_S:
        later = range((first + len(words)) // 2, len(words) - 2)
        found.append(max(later, key=lambda index: _break_merit(words[index - 1], words[index])))
    return found


def span(frames: Sequence[float], frame_s: float) -> tuple[float, float]:
    """The start and end of these frames of speech, less any scrap of a neighbour beyond a pause."""
    pauses = [index for index, (one, other) in enumerate(pairwise(frames), 1) if other - one > 0.2]
    scrap = min(round(0.2 / frame_s), len(frames) // 4)
    first = max((index for index in pauses if index <= scrap), default=0)
    last = min((index for index in pauses if len(frames) - index <= scrap), default=len(frames))
    return frames[first], frames[last - 1] + frame_s


def next_start(end: float, frames: Sequence[float], frame_s: float) -> float:
    """When the speech in these frames begins anew after a word. Whisper ends a word a little early."""
    soon = [end, *frames[: round(0.4 / frame_s) + 1]]
    return next((later - frame_s for at, later in pairwise(soon) if later - at > 1.5 * frame_s), end + 0.1)


def _break_merit(before: Word, after: Word) -> tuple[bool, bool, float]:
    return not number_may_go_on(before), before.text.endswith(","), after.end - before.start
