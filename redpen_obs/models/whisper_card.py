"""Whisper on a graphics card, through CTranslate2, where a whole window of 30 s costs little."""

from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor

from redpen_obs.models import whisper
from redpen_obs.models.whisper_decoder import Decoded
from redpen_obs.models.whisper_encoder import FRAME, FRAMES, Floats
from redpen_obs.models.whisper_search import BEAMS, WIDE_BEAMS, Request


class CardWhisper:
    """Two calls can run at once, so that a second hearing delays nothing."""

    def __init__(self, model: Path, device: str = "cuda") -> None:
        self._model = ctranslate2.models.Whisper(str(model), device, compute_type="auto", inter_threads=2)
        self._features = FeatureExtractor(whisper.bands(model))

    def follow(self, sound: Floats, request: Request) -> Decoded:
        """CTranslate2 finds the tokens, and then times them by where its attention rests."""
        encoded = self._encode(sound)
        result = self._generate(encoded, request, beam_size=BEAMS)
        tokens = [token for token in result.sequences_ids[0] if token < request.end]
        if len(tokens) <= len(request.known):
            return Decoded(tokens, [], [], result.no_speech_prob)
        columns = 2 * max(len(sound) // FRAME, 10)
        aligned = self._model.align(encoded, request.opening[:-1], [tokens], columns)[0]
        path = np.array(aligned.alignments)
        firsts = np.searchsorted(path[:, 0], np.arange(len(tokens) + 1)).clip(max=len(path) - 1)
        return Decoded(tokens, aligned.text_token_probs, path[firsts, 1].tolist(), result.no_speech_prob)

    hear_afresh = follow

    def readings(self, sound: Floats, request: Request) -> list[tuple[list[int], float]]:
        result = self._generate(self._encode(sound), request, beam_size=WIDE_BEAMS, num_hypotheses=WIDE_BEAMS)
        return list(zip(result.sequences_ids, result.scores, strict=True))

    def languages(self, sound: Floats, start: int, tokens: dict[str, int]) -> dict[str, float]:
        """CTranslate2 knows the tokens itself."""
        found = self._model.detect_language(self._encode(sound))[0]
        return {token.strip("<|>"): chance for token, chance in found}

    def _encode(self, sound: Floats) -> Any:
        window = np.zeros(FRAMES * FRAME, np.float32)
        window[: len(sound)] = sound[: len(window)]
        features = np.ascontiguousarray(self._features(window, padding=0)[None], np.float32)
        return self._model.encode(ctranslate2.StorageView.from_array(features), to_cpu=False)

    def _generate(self, encoded: Any, request: Request, **search: float) -> Any:
        opened = len(request.earlier) + len(request.opening)
        return self._model.generate(
            encoded,
            [request.given],
            max_length=request.limit + max(request.limit, opened - 1),
            suppress_tokens=request.suppressed,
            length_penalty=0,  # Scoring by the mean would favour repeats, which are easy to predict.
            return_scores=True,
            return_no_speech_prob=True,
            **search,
        )[0]
