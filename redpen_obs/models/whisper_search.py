"""A beam search for the likeliest transcript.

The beams share one list of keys and values, and a mask shows each beam only its own tokens.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from redpen_obs.models.whisper_encoder import HIDDEN, Floats

BEAMS, WIDE_BEAMS = 3, 5
HOPELESS = 2.0
"""A beam that is this far behind the best, in log probability, is dropped."""
CONVINCING = 0.5
"""A token of the draft is kept without a search if it is this likely."""
SENTENCE_BONUS = 0.5
"""A stop costs a token, and shares its chance with a comma, so a plain search runs sentences together."""

Read = Callable[[Sequence[int], Sequence[int], Floats, Sequence[int]], Floats]
"""Takes more tokens, their places, a mask and which of them are wanted. Gives the logits after those."""


@dataclass(frozen=True)
class Request:
    earlier: list[int]
    """The prompt."""
    opening: list[int]
    """The tokens that open a transcript, and choose its language and task."""
    known: list[int]
    """The transcript must begin with these."""
    draft: list[int]
    """What an earlier pass heard after those. As far as it is still convincing, it needs no search."""
    limit: int
    """The most tokens that the transcript may have."""
    suppressed: Sequence[int]
    end: int
    no_speech: int
    starts_sentence: Callable[[int, int], bool]
    """Whether, of two tokens, the first ends a sentence and the second begins one."""

    @property
    def given(self) -> list[int]:
        return [*self.earlier, *self.opening, *self.known]


@dataclass(frozen=True)
class Beam:
    score: float
    tokens: list[int]
    chances: list[float]
    rows: list[int]
    """Which of all the tokens read so far are its own."""


@dataclass
class Search:
    read: Read
    request: Request
    width: int = BEAMS
    rivals: float = 0.0
    """It goes on with beams that are no more than this behind the best that has ended."""
    no_speech_chance: float = 0.0
    """Known once it has run, if no token of the transcript was given."""

    def run(self, already_read: int = 0) -> list[Beam]:
        """The transcripts that were found, the best first. `already_read` counts given tokens."""
        request = self.request
        first, logits = self._first_beam(already_read)
        beams, count = [first], len(request.given) + len(request.draft)
        ended: list[Beam] = []
        while True:
            logits[:, request.suppressed] = logits[:, request.end + 1 :] = HIDDEN
            beams, ended = self._extended(beams, softmax(logits), ended)
            if not beams:
                return ended
            beams = [replace(beam, rows=[*beam.rows, count + at]) for at, beam in enumerate(beams)]
            count += len(beams)
            mask = np.full((len(beams), count), HIDDEN, np.float32)
            for row, beam in zip(mask, beams, strict=True):
                row[beam.rows] = 0
            places = [len(beam.rows) - 1 for beam in beams]
            logits = self.read([beam.tokens[-1] for beam in beams], places, mask, range(len(beams)))

    def _first_beam(self, already_read: int) -> tuple[Beam, Floats]:
        """Reads the given tokens and the draft in one step. Gives what is kept, and the logits after it."""
        request, given = self.request, self.request.given
        count = len(given) + len(request.draft)
        causal = np.triu(np.full((count, count), HIDDEN, np.float32), 1)
        wanted = [*([] if request.known else [len(request.earlier)]), *range(len(given) - 1, count)]
        logits = self.read(
            (given + request.draft)[already_read:],
            range(already_read, count),
            causal[already_read:],
            [place - already_read for place in wanted],
        )
        if not request.known:
            self.no_speech_chance, logits = float(softmax(logits[0])[request.no_speech]), logits[1:]
        drafted = (float(softmax(row)[token]) for row, token in zip(logits, request.draft, strict=False))
        kept = list(takewhile(lambda chance: chance >= CONVINCING, drafted))
        tokens, logits = request.known + request.draft[: len(kept)], logits[[len(kept)]]
        if not tokens or len(request.draft) - len(kept) >= 4:  # More words were heard here before.
            logits[:, request.end] = HIDDEN
        return Beam(
            0.0, tokens, [1.0] * len(request.known) + kept, list(range(len(given) + len(kept)))
        ), logits

    def _extended(
        self, beams: list[Beam], chances: Floats, ended: list[Beam]
    ) -> tuple[list[Beam], list[Beam]]:
        """The beams that go on, and all that have ended. Scoring by the mean would favour repeats."""
        request = self.request
        going: list[Beam] = []
        ending: list[Beam] = []
        for beam, row in zip(beams, chances, strict=True):
            for token in np.flatnonzero(row >= row.max() * np.exp(-HOPELESS)).tolist():
                score = beam.score + float(np.log(row[token]))
                if beam.tokens and request.starts_sentence(beam.tokens[-1], token):
                    score += SENTENCE_BONUS
                if token != request.end:
                    longer = Beam(score, [*beam.tokens, token], [*beam.chances, float(row[token])], beam.rows)
                    (ending if len(longer.tokens) >= request.limit else going).append(longer)
                elif row[token] >= row.max() / 2:  # Every token lowers a score, so an early end would win.
                    ending.append(replace(beam, score=score))
        going.sort(key=lambda beam: -beam.score)
        lead = max(beam.score for beam in (*going, *ending, *ended))
        least = going[self.width - 1].score if len(going) >= self.width else lead - HOPELESS
        ended = sorted(
            [*ended, *(beam for beam in ending if beam.score >= least)], key=lambda beam: -beam.score
        )
        floor = max(lead - HOPELESS, ended[0].score - self.rivals if ended else -np.inf)
        return [beam for beam in going[: self.width] if beam.score > floor], ended


def softmax(logits: Floats) -> Floats:
    powers = np.exp(np.maximum(logits - logits.max(axis=-1, keepdims=True), -50))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))
