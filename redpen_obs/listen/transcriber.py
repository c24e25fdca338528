"""Turns the sound on one tape into whole sentences, as soon as each has ended.

Whisper runs at every pause, and every second when there is none. Its newest words stay open and are heard
again with what follows, so a cut word or half a number does no harm. Older words are settled, and Whisper is
made to begin with them. A window that only grows is cheap to hear again. When it must move, it still overlaps
the last few settled words, so none is lost or doubled.
"""

from bisect import bisect
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

from redpen_obs.listen import endings
from redpen_obs.listen.recognizer import Recognizer
from redpen_obs.listen.speech_detector import FRAME_S, SpeechDetector
from redpen_obs.listen.tape import Tape
from redpen_obs.listen.words import Word, text_of

PAUSE_S = 0.25
"""Whisper runs after this much silence,"""
FIRST_RUN_S, RUN_S, HURRIED_RUN_S = 1.7, 1.0, 9.0
"""or after this much speech (of a shorter first piece it makes up words),"""
BREATH_S, CONFIRM_S = 0.12, 0.5
"""or soon after a breath, to hear from the next words whether a sentence ended there."""
LIKELY_STOP = 0.8
"""It also runs again soon if it was this sure of a stop where the sound was cut."""
DOUBTFUL_STOP = 0.5
"""A less likely stop ends a sentence only when more than one word follows it."""
SHORTEST_SENTENCE_S = 0.8
SHORTEST_WORD_S = 0.12
LONGEST_WORD_S, LONGEST_NUMBER_S = 1.5, 3.5
MOVED_WINDOW_S, LONGEST_WINDOW_S = 9.0, 16.0
PREFIX_BYTES = 150
"""The window also moves at this much settled text. In some scripts every byte is one of Whisper's tokens."""
WORDLESS_S = 4.0
"""Speech that is cut may give no words at first. After this long without any, it is taken for noise."""
MARGIN_S = 0.3
OPEN_S, OVERLAP_S = 1.8, 1.0
"""Words that are settled sooner, with less heard after them, are wrong more often."""
LEFT_OVER_S, SURE_STOP = 0.5, 0.6
"""A sentence has ended if this much speech follows a stop that is this likely."""
PROMPT_WORDS = 20
"""They are of the sentence in progress. Shown the sentence before, Whisper may say it again."""
_STEP_FRAMES = 16


class Transcriber:
    """Times are the tape's. One thread calls it. Only speech that is `wanted(start, end)` is heard."""

    def __init__(
        self,
        tape: Tape,
        recognizer: Recognizer,
        *,
        vocabulary: Callable[[], str],
        wanted: Callable[[float, float], bool],
        on_sentence: Callable[[Sequence[Word]], None],
    ) -> None:
        self._tape = tape
        self.recognizer = recognizer
        """It may be replaced between steps."""
        self._vocabulary = vocabulary
        self._wanted = wanted
        self._on_sentence = on_sentence
        self._detector = SpeechDetector()
        self.restart(0.0)

    def restart(self, position: float) -> None:
        """Goes on from `position`, forgetting whatever has not been given out."""
        self.position = position
        """How far the tape has been heard."""
        self._voice_end = self._breath_end = position
        self._rest()

    def _rest(self) -> None:
        self._voiced: deque[float] = deque(maxlen=round(60 / FRAME_S))
        """When each frame of speech began, since the last silence that ended a sentence."""
        self._window_start = self._heard_to = self.position
        self._unheard_s = 0.0
        self._run_s = FIRST_RUN_S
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
            elif self._voiced:
                self._on_silence(hurry)
        return True

    def flush(self) -> None:
        """Ends the sentence in progress."""
        if self._unheard_s >= SHORTEST_WORD_S:
            self._hear()
        if self._unheard_s >= SHORTEST_WORD_S:  # Whisper stopped early.
            self._hear()
        if self._open:
            self._say([*self._settled, *self._open[:-1], replace(self._open[-1], end=self._voice_end)])
        self._rest()

    def _on_voice(self, hurry: bool) -> None:
        if not self._voiced:
            self._heard_to = self.position - FRAME_S
            self._window_start = max(self._heard_to - MARGIN_S, min(self._voice_end, self._heard_to))
        self._voiced.append(self.position - FRAME_S)
        self._voice_end = self.position
        self._unheard_s += FRAME_S
        due = self._unheard_s >= (HURRIED_RUN_S if hurry else self._run_s)
        if due or self.position - self._heard_to > HURRIED_RUN_S:
            self._hear()
            self._unheard_s = max(self._unheard_s, SHORTEST_WORD_S)  # The last word was cut.
            may_have_ended = bool(self._open) and self._open[-1].stop_chance >= LIKELY_STOP
            if may_have_ended or self._has_doubtful_stop() or self._awaits_first_word():
                self._run_s = CONFIRM_S + SHORTEST_WORD_S

    def _has_doubtful_stop(self) -> bool:
        """Whether Whisper guessed at a stop before the newest word. It often takes that back later."""
        if len(self._open) < 2:
            return False
        word = self._open[-2]
        return word.text.endswith((".", "?")) and word.stop_chance < DOUBTFUL_STOP

    def _awaits_first_word(self) -> bool:
        """Whether the speaker has just drawn breath, and no word since has been made out."""
        just_now = self.position - self._breath_end < 2 * CONFIRM_S
        return just_now and bool(self._open) and self._open[-1].start + SHORTEST_WORD_S < self._breath_end

    def _on_silence(self, hurry: bool) -> None:
        silent_s = self.position - self._voice_end
        if silent_s >= BREATH_S:
            self._breath_end = self.position
        if silent_s < (endings.LIKELY_S if hurry or self._is_brief() else PAUSE_S):
            if silent_s >= BREATH_S and self._unheard_s >= SHORTEST_SENTENCE_S:
                self._run_s = min(self._run_s, self._unheard_s + CONFIRM_S)
            return
        if self._unheard_s >= SHORTEST_WORD_S:
            self._hear()
            if endings.sounds_final(self._settled + self._open):
                self._run_s = CONFIRM_S
        if silent_s >= endings.patience_s(self._settled + self._open):
            self.flush()

    def _is_brief(self) -> bool:
        """So little has been said that a short pause is probably not the end of it."""
        return not self._open and self._unheard_s < 1.0

    def _hear(self) -> None:
        start, end = self._heard_to, min(self.position, self._voice_end + MARGIN_S)
        self._heard_to, self._unheard_s, self._run_s = self.position, 0.0, RUN_S
        if not self._wanted(start, end):
            self.flush()
            return
        words = self._transcribe(self._window_start, end, self._overlap, self._open)
        if words and words[0].is_punctuation:
            self._punctuate(words.pop(0))
        self._open = words or self._open
        may_be_made_out = self.position == self._voice_end and end - self._window_start < WORDLESS_S
        is_noise = not (self._open or may_be_made_out)
        if words and (rest := self._start_of_the_rest()):
            self._end_sentence_before(rest)
        elif self._hear_remainder(end) or words:
            self._settle()
        elif is_noise or self.position - self._window_start > LONGEST_WINDOW_S:
            self.flush()

    def _transcribe(
        self, start: float, end: float, overlap: Sequence[Word], draft: Sequence[Word]
    ) -> list[Word]:
        before = [word for word in self._settled if word.start < start][-PROMPT_WORDS:]
        return self.recognizer.hear(
            self._tape.read(start, end),
            start,
            prompt=f"{self._vocabulary()} {text_of(before)}".strip(),
            prefix="".join(word.text for word in overlap),
            draft="".join(word.text for word in draft),
        )

    def _punctuate(self, mark: Word) -> None:
        """What follows a settled word can still add a stop to it."""
        if self._settled and self._overlap and self._settled[-1].text[-1].isalnum():
            self._settled[-1] = self._overlap[-1] = self._settled[-1].joined(mark)

    def _start_of_the_rest(self) -> float | None:
        """Whisper likes to stop with a sentence, though more is said. Gives when that more begins."""
        last = self._open[-1]
        after = [at for at in self._voiced if at >= last.end]
        is_over = last.stop_chance >= SURE_STOP and endings.sounds_final(self._settled + self._open)
        if not is_over or len(after) * FRAME_S < LEFT_OVER_S * (2 if last.has_digits else 1):
            return None
        start = endings.next_start(last.end, after, FRAME_S)
        return start if self._speech_since(start) >= MARGIN_S else None

    def _end_sentence_before(self, rest: float) -> None:
        """What follows gets a window of its own."""
        words = self._settled + self._open
        self._say(words[self._say_finished(words) :])
        self._window_start = self._heard_to = rest
        self._overlap, self._settled, self._open = [], [], []
        self._unheard_s, self._run_s = self._speech_since(rest), FIRST_RUN_S

    def _speech_since(self, start: float) -> float:
        return (len(self._voiced) - bisect(self._voiced, start)) * FRAME_S

    def _hear_remainder(self, end: float) -> bool:
        """Whisper may stop within a sentence, as at a change of speaker. Hears what it leaves over."""
        if not self._open:
            return False
        last = self._open[-1]
        if self._speech_since(last.start) < (LONGEST_NUMBER_S if last.has_digits else LONGEST_WORD_S):
            return False
        first = bisect(self._voiced, last.start)
        start = self._voiced[first + round((1.2 if last.has_digits else 0.4) / FRAME_S)]
        words = [word for word in self._transcribe(start, end, [], []) if not word.is_punctuation]
        if words:
            self._settled += [*self._open[:-1], replace(last, end=start)]
            self._window_start, self._overlap, self._open = start, [], words
        return bool(words)

    def _settle(self) -> None:
        """Gives out the finished sentences, and moves a window that has grown long up to the open words."""
        words, first_open = self._settled + self._open, len(self._settled)
        young = sum(word.end > self._voice_end - OPEN_S for word in self._open)
        cut = max(len(words) - max(young, 2), first_open)
        lowest = max(first_open, cut - 6)
        while cut > lowest and endings.number_may_go_on(words[cut - 1]):
            cut -= 1
        given = self._say_finished(words[:-1] if self._has_doubtful_stop() else words)
        cut = max(cut, given)
        self._settled, self._open = words[given:cut], words[cut:]
        self._overlap = past = self._overlap + words[first_open:cut]
        is_long = self.position - self._window_start > MOVED_WINDOW_S
        if past and (is_long or len(text_of(past).encode()) > PREFIX_BYTES):
            self._overlap = past[-max(sum(word.start >= past[-1].end - OVERLAP_S for word in past), 1) :]
            if len(self._overlap) < len(past):
                self._window_start = max(self._window_start, self._overlap[0].start)
        if self.position - self._window_start > LONGEST_WINDOW_S:  # Few words in much sound: singing, say.
            self.flush()

    def _say_finished(self, words: list[Word]) -> int:
        """Gives out the sentences that another follows, and counts their words."""
        given = 0
        for end in endings.breaks(words):
            self._say(words[given:end])
            given = end
        return given

    def _say(self, words: list[Word]) -> None:
        """Whisper's times spill into the pauses around a sentence, so they are trimmed to the speech."""
        if all(word.is_punctuation for word in words):
            return
        start, end = words[0].start, words[-1].end
        inside = [at for at in self._voiced if start - FRAME_S < at < end - FRAME_S / 2]
        start, end = endings.span(inside or [min(start, end)], FRAME_S)
        words[0] = replace(words[0], start=start)
        words[-1] = replace(words[-1], end=end)
        self._on_sentence(words)
