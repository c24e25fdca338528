"""Turns the sound on one tape into whole sentences, as soon as each has ended.

Whisper runs at every pause, and every few seconds when there is none. Its newest words stay open and are
heard again with what follows, so a cut word or half a number does no harm. Older words are settled: the next
window overlaps the last few of them, and Whisper is made to begin with those, so none is lost or doubled.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate

from redpen_obs.listen.recognizer import Recognizer, Word, text_of
from redpen_obs.listen.tape import Tape
from redpen_obs.listen.voice import FRAME_S, VoiceDetector
from redpen_obs.text import sentences

PAUSE_S = 0.19
RUN_S = 5.0
HURRIED_RUN_S = 9.0
MIN_VOICE_S = 0.15
LEAD_IN_S = 0.3
OPEN_S = 1.5
OVERLAP_S = 1.0
LONGEST_SENTENCE_S = 30.0
RECENT_WORDS = 20

SURE_S, UNSURE_S, UNFINISHED_S = 0.25, 0.7, 1.6
SURE_CHANCE = 0.5

_STEP_FRAMES = 16
_NUMBER = re.compile(
    r"\d\W*$|\b(one|two|three|four|five|six|seven|eight|nine|ten|\w+teen|twenty|thirty|forty|fifty|sixty"
    r"|seventy|eighty|ninety|hundred|thousand|[mb]illion|trillion|point)\W*$",
    re.IGNORECASE,
)
_STOPS = ".,!?…;:-。，、！？"


class Ear:
    """Times are the tape's. One thread calls it."""

    def __init__(
        self,
        tape: Tape,
        recognizer: Recognizer,
        *,
        vocabulary: Callable[[], str],
        wanted: Callable[[float, float], bool],
        on_sentence: Callable[[str, float, float], None],
    ) -> None:
        self._tape = tape
        self._recognizer = recognizer
        self._vocabulary = vocabulary
        self._wanted = wanted
        self._on_sentence = on_sentence
        self._detector = VoiceDetector()
        self._said: list[Word] = []
        self.restart(0.0)

    def restart(self, position: float) -> None:
        """Goes on from `position`, forgetting whatever has not been given out."""
        self.position = position
        """How far the tape has been heard."""
        self._voice_end = position
        self._rest()

    def _rest(self) -> None:
        self._floor = self._voice_end
        self._voice_start: float | None = None
        self._window_start = self._heard_to = self.position
        self._unheard_s = 0.0
        self._overlap: list[Word] = []
        self._settled: list[Word] = []
        self._open: list[Word] = []

    def step(self, *, hurry: bool = False) -> bool:
        """Hears up to half a second more, or returns False. In a hurry, Whisper runs less often."""
        frames = min(int((self._tape.end - self.position) / FRAME_S + 1e-6), _STEP_FRAMES)
        if frames <= 0:
            return False
        for voiced in self._detector(self._tape.read(self.position, self.position + frames * FRAME_S)):
            self.position += FRAME_S
            if voiced:
                self._on_voice(hurry)
            elif self._voice_start is not None:
                self._on_silence(hurry)
        return True

    def flush(self) -> None:
        """Ends the sentence in progress."""
        if self._unheard_s >= MIN_VOICE_S:
            self._hear()
        self._say(self._settled + self._open)
        self._rest()

    def _on_voice(self, hurry: bool) -> None:
        if self._voice_start is None:
            self._voice_start = self._heard_to = self.position - FRAME_S
            self._window_start = max(self._voice_start - LEAD_IN_S, self._floor)
        self._voice_end = self.position
        self._unheard_s += FRAME_S
        if self.position - self._heard_to >= (HURRIED_RUN_S if hurry else RUN_S):
            self._hear()
            self._unheard_s = MIN_VOICE_S if self._open else 0.0  # The last word was cut.

    def _on_silence(self, hurry: bool) -> None:
        silent_s = self.position - self._voice_end
        if silent_s < (UNSURE_S if hurry else PAUSE_S):
            return
        if self._unheard_s >= MIN_VOICE_S:
            self._hear()
        if silent_s >= self._patience_s():
            self.flush()

    def _patience_s(self) -> float:
        """How long a silence must be to end the sentence, going by its last word."""
        if not self._open:
            return UNSURE_S
        text, last = text_of(self._settled + self._open), self._open[-1]
        if not sentences.ends_sentence(text) or sentences.leads_on(text.rstrip(_STOPS)):
            return UNFINISHED_S
        return SURE_S if last.stop_chance >= SURE_CHANCE and not _NUMBER.search(text) else UNSURE_S

    def _hear(self) -> None:
        end = min(self.position, self._voice_end + LEAD_IN_S)
        if not self._wanted(max(self._heard_to, self._window_start), end):
            self._heard_to, self._unheard_s = self.position, 0.0
            self.flush()
            return
        before = [word for word in self._said + self._settled if word.start < self._window_start]
        words = self._recognizer.hear(
            self._tape.read(self._window_start, end),
            self._window_start,
            prompt=f"{self._vocabulary()} {text_of(before[-RECENT_WORDS:] if RECENT_WORDS else [])}".strip(),
            prefix="".join(word.text for word in self._overlap),
        )
        self._heard_to, self._unheard_s = self.position, 0.0
        if self._overlap and words and not words[0].text.strip(_STOPS + '"'):
            words = words[1:]
        if words:
            self._open = words
        self._settle(bool(words))

    def _settle(self, heard: bool) -> None:
        """Gives out the sentences that another follows, and moves the window up to the open words."""
        words = self._settled + self._open
        young = sum(word.end > self._voice_end - OPEN_S for word in self._open) if heard else 0
        cut = len(words) - max(young, min(len(self._open), 2) if heard else 0)
        while cut > len(self._settled) and cut < len(words) and _NUMBER.search(words[cut - 1].text):
            cut -= 1
        given = 0
        for end in _sentence_ends(words):
            self._say(words[given:end])
            given = end
        cut = max(cut, given)
        newly = words[len(self._settled) : cut]
        self._settled, self._open = words[given:cut], words[cut:]
        if not self._open:
            self._overlap, self._window_start = [], max(self._window_start, self.position - LEAD_IN_S)
        elif newly:
            past = self._overlap + newly
            self._overlap = [word for word in past[:-1] if word.start >= past[-1].end - OVERLAP_S] + past[-1:]
            if len(self._overlap) < len(past):
                self._window_start = max(self._window_start, self._overlap[0].start)

    def _say(self, words: list[Word]) -> None:
        if not any(character.isalnum() for character in text_of(words)):
            return
        start = max(words[0].start, self._voice_start or 0.0)
        words[0] = replace(words[0], start=start)
        if self._open and words[-1].end == self._open[-1].end:
            words[-1] = replace(words[-1], end=self._voice_end)
        self._said = (self._said + words)[-RECENT_WORDS - 10 :]
        self._on_sentence(text_of(words), words[0].start, words[-1].end)


def _sentence_ends(words: Sequence[Word]) -> list[int]:
    """The index of each word that starts a new sentence. One that runs on is broken at its best pause."""
    offsets = list(accumulate(len(word.text) for word in words))
    stops = {end for _, end in sentences.spans("".join(word.text for word in words))}
    ends = [index + 1 for index, offset in enumerate(offsets[:-1]) if offset in stops]
    first = ends[-1] if ends else 0
    if len(words) - first > 8 and words[-1].end - words[first].start > LONGEST_SENTENCE_S:
        middle = range((first + len(words)) // 2, len(words) - 2)
        ends.append(
            max(middle, key=lambda i: (words[i - 1].text[-1] == ",", words[i].end - words[i - 1].start))
        )
    return ends
