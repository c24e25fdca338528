"""Whisper's encoder on a CPU, for a few seconds of sound that keep growing.

Whisper was trained on 30 s of sound, filled up with silence, and repeats itself without that silence. Here
the silence is encoded once, at the start. A sample of its frames then stands for all of it: attention counts
each as many times as the frames that it replaces. When more sound follows, only the newest frames are encoded
again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from redpen_obs.models import whisper

Floats = NDArray[np.float32]

FRAME = 320
"""The samples in one of the encoder's frames. It has two columns of features."""
FRAMES = 1500
HIDDEN = -1e9
"""Added to a score, it leaves it no chance."""
QUIET_FRAMES = 15
"""So much silence is encoded with the sound, to show that it has ended."""
AGAIN_FRAMES, FIRST_FRAMES = 25, 150
"""A frame is final once it has been encoded with the first many after it, and the second many in all."""
_STRIDE = 19
_SAMPLED = np.arange(0, FRAMES, _STRIDE)
SILENT_ROWS = len(_SAMPLED)
"""The keys and values of the sampled silence come first, and then those of the sound."""
_SILENCE = -0.6
"""The features' usual value in silence after speech."""
_RATE, _FFT = 16_000, 400
_REACH = 3
"""How many frames to each side the convolutions and the spectrum look, rounded up."""


@dataclass(frozen=True)
class Encoded:
    sound: Floats
    own: list[Floats]
    """The keys and values of each of the encoder's layers."""
    for_decoder: list[Floats]
    counts: Floats
    """The logarithm of how many frames each one stands for."""
    loudest: float

    @property
    def frames(self) -> int:
        return len(self.sound) // FRAME

    def begins(self, sound: Floats) -> bool:
        return np.array_equal(self.sound, sound[: len(self.sound)])


class Encoder:
    def __init__(self, model: Path, threads: int) -> None:
        self._session = whisper.session(model, "encoder", threads)
        self._past = [given for given in self._session.get_inputs() if given.name.startswith("past")]
        self._bands = FeatureExtractor.get_mel_filters(_RATE, _FFT, whisper.bands(model)).astype(np.float32)
        self._taper = np.hanning(_FFT + 1)[:-1].astype(np.float32)
        self._silence = self._encoded_silence()

    def encode(self, sound: Floats, earlier: Encoded | None = None, quiet: int = QUIET_FRAMES) -> Encoded:
        """`earlier` must be of the beginning of this sound. `quiet` frames of silence are encoded in full."""
        sound = sound[: FRAMES * FRAME]
        if earlier and len(earlier.sound) == len(sound):
            return earlier
        if not earlier or earlier.frames < FIRST_FRAMES:
            earlier = self._silence
        kept = max(earlier.frames - AGAIN_FRAMES, 0)
        first, end = max(kept - _REACH, 0), min(len(sound) // FRAME + quiet, FRAMES)
        powers = self._log_powers(sound[first * FRAME :], end - first + _REACH)
        loudest = max(float(powers.max()), earlier.loudest)
        counts = np.zeros(SILENT_ROWS + end, np.float32)
        counts[:SILENT_ROWS] = np.where(end <= _SAMPLED, np.log(_STRIDE), HIDDEN)
        rows = SILENT_ROWS + kept
        own, new = self._read(
            (np.maximum(powers, loudest - 8) + 4) / 4,
            range(kept - first, end - first),
            range(kept, end),
            counts,
            [part[:, :rows] for part in earlier.own],
        )
        for_decoder = [
            np.concatenate([old[:, :rows], part], 1) if at % 2 else np.concatenate([old[..., :rows], part], 2)
            for at, (old, part) in enumerate(zip(earlier.for_decoder, new, strict=True))
        ]
        return Encoded(sound, own, for_decoder, counts, loudest)

    def _encoded_silence(self) -> Encoded:
        features = np.full((len(self._bands), 4 * _REACH), _SILENCE, np.float32)
        nothing = [np.zeros((past.shape[0], 0, past.shape[2]), np.float32) for past in self._past]
        counts = np.zeros(FRAMES, np.float32)
        own, for_decoder = self._read(features, [_REACH] * FRAMES, range(FRAMES), counts, nothing)
        return Encoded(
            np.zeros(0, np.float32),
            [part.take(_SAMPLED, 1) for part in own],
            [part.take(_SAMPLED, 1 if at % 2 else 2) for at, part in enumerate(for_decoder)],
            counts[:0],
            -np.inf,
        )

    def _read(
        self,
        features: Floats,
        frames: Sequence[int],
        places: Sequence[int],
        counts: Floats,
        past: list[Floats],
    ) -> tuple[list[Floats], list[Floats]]:
        """The encoder's keys and values of all the frames so far, and the decoder's of the new ones."""
        feed = {"features": features[None], "counts": counts}
        feed |= {"frames": np.array(frames, np.int64), "places": np.array(places, np.int64)}
        feed |= {f"past{at}": part for at, part in enumerate(past)}
        options = onnxruntime.RunOptions()
        if len(frames) == FRAMES:  # That takes 200 MB, which would otherwise be kept.
            options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        outputs = self._session.run(None, feed, options)
        return outputs[: len(past)], outputs[len(past) :]

    def _log_powers(self, sound: Floats, frames: int) -> Floats:
        """The mel spectrum of the sound, and of enough silence after it to fill the frames."""
        padded = np.pad(sound, (_FFT // 2, frames * FRAME - len(sound) + _FFT // 2))
        pieces = sliding_window_view(padded, _FFT)[:: FRAME // 2][: 2 * frames]
        powers = np.square(np.abs(np.fft.rfft(pieces * self._taper))).astype(np.float32)
        return np.asarray(np.log10(np.maximum(self._bands @ powers.T, 1e-10)))
