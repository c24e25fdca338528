"""Whisper's decoder on a CPU.

It reads all that is known in one step, and times the words by the attention that it has already computed.
What the last pass read of the same sound is not read again.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from redpen_obs.models import whisper
from redpen_obs.models.whisper_encoder import SILENT_ROWS, Encoded, Floats
from redpen_obs.models.whisper_search import WIDE_BEAMS, Request, Search, softmax

AGAIN_TOKENS = 4
"""So many of the known tokens are read again in each pass, to time the new ones against."""
RIVALS = 1.0
"""How far behind the best reading, in log probability, others are still looked for."""
LEAST_FRAMES = 10


@dataclass(frozen=True)
class Decoded:
    tokens: list[int]
    """With the known ones."""
    chances: list[float]
    starts: list[int]
    """The frame, of 50 a second, at which each token starts, and then the one at which the last ends."""
    no_speech_chance: float


@dataclass(frozen=True)
class Memory:
    """What one pass leaves for the next."""

    tokens: list[int]
    """All that its transcript has read, from the prompt on."""
    past: list[Floats]
    rows: list[int]
    """Where in `past` each token's keys and values are."""
    starts: list[int]

    def usable_for(self, request: Request) -> int:
        """How many of the given tokens need no reading: none, some of the prompt, or some known ones too."""
        given = request.given
        same = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(given, self.tokens, strict=False))))
        usable = min(same - 1, len(given) - AGAIN_TOKENS)
        return usable if usable > len(given) - len(request.known) else min(same, len(request.earlier))


class Decoder:
    def __init__(self, model: Path, threads: int) -> None:
        self._session = whisper.session(model, "decoder", threads)

    def decode(
        self, encoded: Encoded, request: Request, last: Memory | None = None
    ) -> tuple[Decoded, Memory]:
        """`last` must be of the beginning of this sound."""
        reading, opened = _Reading(self._session, encoded), len(request.earlier) + len(request.opening)
        recalled, timed = 0, [0]
        if last:
            recalled = last.usable_for(request)
            reading.past = [part[:, last.rows[:recalled]] for part in last.past]
            timed = last.starts[: recalled - opened + 2] if recalled > opened else timed
        search = Search(reading.read, request)
        best = search.run(recalled)[0]
        frames = max(encoded.frames, LEAST_FRAMES)
        first_frame = min(timed[-1], frames - LEAST_FRAMES)
        rows = [row - recalled for row in best.rows[max(recalled, len(request.earlier)) :]]
        timing = _timing(np.concatenate(reading.attentions, axis=1)[:, rows, first_frame:frames])
        found = _starts(timing[0 if recalled > opened else len(request.opening) - 1 :])
        starts = [*timed[:-1], *(first_frame + frame for frame in found)]
        starts += [frames] * (len(best.tokens) + 1 - len(starts))  # It was stopped at the limit.
        read = [*request.earlier, *request.opening, *best.tokens][: len(best.rows)]
        memory = Memory(read, reading.past, best.rows, starts)
        return Decoded(best.tokens, best.chances, starts, search.no_speech_chance), memory

    def readings(self, encoded: Encoded, request: Request) -> list[tuple[list[int], float]]:
        """The likeliest transcripts by a wide search, the best first, each with its log probability."""
        unbiased = replace(request, starts_sentence=lambda before, token: False)
        found = Search(_Reading(self._session, encoded).read, unbiased, WIDE_BEAMS, RIVALS).run()
        return [(beam.tokens, beam.score) for beam in found]

    def chances_after(self, encoded: Encoded, token: int) -> Floats:
        return softmax(
            _Reading(self._session, encoded).read([token], [0], np.zeros((1, 1), np.float32), [0])[0]
        )


class _Reading:
    """The decoder at work on one sound."""

    def __init__(self, session: Any, encoded: Encoded) -> None:
        self._session = session
        self._sound = {f"sound{at}": part for at, part in enumerate(encoded.for_decoder)}
        self._sound["counts"] = encoded.counts
        self.past = [encoded.for_decoder[1][:, :0]] * len(encoded.for_decoder)
        self.attentions: list[Floats] = []

    def read(
        self, tokens: Sequence[int], places: Sequence[int], mask: Floats, wanted: Sequence[int]
    ) -> Floats:
        given = {"tokens": tokens, "places": places, "wanted": wanted}
        feed = {name: np.array(values, np.int64) for name, values in given.items()}
        past = {f"past{at}": part for at, part in enumerate(self.past)}
        logits, attention, *self.past = self._session.run(None, {**feed, **past, **self._sound, "mask": mask})
        self.attentions.append(attention[..., SILENT_ROWS:])
        return np.asarray(logits)


def _timing(attention: Floats) -> Floats:
    """From (head, token, frame), how much more each token attends to each frame than the others do."""
    attention = attention / (attention.sum(axis=2, keepdims=True) + 1e-12)
    attention = (attention - attention.mean(axis=1, keepdims=True)) / (attention.std(axis=1)[:, None] + 1e-12)
    windows = sliding_window_view(np.pad(attention, ((0, 0), (0, 0), (3, 3)), "reflect"), 7, axis=2)
    return np.asarray(np.sort(windows)[..., 3].mean(axis=0))


def _starts(timing: Floats) -> list[int]:
    """The frame at which each token starts, on the path through the frames that collects most attention."""
    sums = np.cumsum(timing, axis=1)
    totals, entries = sums[0], []
    for row, summed in zip(timing[1:], sums[1:], strict=True):
        before = np.concatenate([[-np.inf], totals[:-1]])
        entering = np.maximum(totals, before) + row - summed
        entries.append((entering, before > totals))
        totals = summed + np.maximum.accumulate(entering)
    frame, starts = timing.shape[1] - 1, []
    for entering, diagonal in reversed(entries):
        starts.append(int(np.argmax(entering[: frame + 1])))
        frame = starts[-1] - int(diagonal[starts[-1]])
    return [0, *reversed(starts)]
