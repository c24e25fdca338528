"""Whisper, called on a few seconds at a time.

Its encoder is given the speech and a little silence instead of the 30 seconds it was trained on, which is
many times cheaper. When that makes it repeat itself, it gets a longer window.
"""

import math
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens

from redpen_obs.errors import RedPenError
from redpen_obs.listen.tape import RATE, Sound
from redpen_obs.listen.words import Word, loops, surprise, whole_words, without_echo

MIN_WINDOW_S, LONG_WINDOW_S, FULL_WINDOW_S = 6, 15, 30
PADDING_S = 1.5
BEAMS = 3
"""On a CPU the time goes into reading the weights, so three cost hardly more than one."""
TOKENS_PER_S = 9
_ALIGNMENT_STEP_S = 0.02


class Recognizer:
    """With two threads or more, two calls can run at once, so that a second hearing delays nothing."""

    def __init__(self, folder: Path, *, device: str, threads: int, language: str) -> None:
        workers = min(threads, 2)
        self._whisper = WhisperModel(
            str(folder),
            device=device,
            compute_type="int8" if device == "cpu" else "auto",
            cpu_threads=threads // workers,
            num_workers=workers,
        )
        self._model = self._whisper.model
        if not self._model.is_multilingual and language not in ("en", "auto"):
            raise RedPenError(
                f"This Whisper model knows only English, but the language is set to {language!r}.",
                "Choose a model without .en in its name.",
            )
        self._votes: dict[str, float] = {}
        self.detecting = language == "auto" and self._model.is_multilingual
        self._use("en" if language == "auto" else language)

    def _use(self, language: str) -> None:
        self.language = language
        self._tokens = Tokenizer(
            self._whisper.hf_tokenizer, self._model.is_multilingual, "transcribe", language
        )
        self._suppressed = list(get_suppressed_tokens(self._tokens, [-1]))

    def hear(self, sound: Sound, at: float, *, prompt: str = "", prefix: str = "") -> list[Word]:
        """The words in `sound`, which begins at the time `at`, after those that `prefix` already gives.

        The first word may be only the punctuation that follows the prefix. Noise and loops give no words.
        """
        if self.detecting:
            self._detect(sound)
        seconds = len(sound) / RATE
        known = self._tokens.encode(prefix)
        short_s = max(MIN_WINDOW_S, math.ceil(seconds + PADDING_S))
        for window_s, hint in (
            (short_s, prompt),
            (max(LONG_WINDOW_S, short_s + 4), ""),
            (FULL_WINDOW_S, ""),
        ):
            encoded = self._encode(sound, window_s)
            limit = len(known) + self._token_limit(seconds)
            result = self._generate(encoded, hint, known, limit, beam_size=BEAMS)
            tokens = result.sequences_ids[0]
            if len(tokens) < limit and not loops(self._tokens.decode(tokens), twice=window_s == short_s):
                words = self._align(encoded, tokens, len(known), at, seconds)
                is_noise = result.no_speech_prob > 0.6 and surprise(words) > 1
                return [] if is_noise else without_echo(words)
        return []

    def readings(self, sound: Sound, prompt: str) -> list[tuple[str, float]]:
        """The likeliest transcriptions by a wide search, the best first, each with its log probability."""
        seconds = len(sound) / RATE
        encoded = self._encode(sound, max(LONG_WINDOW_S, math.ceil(seconds + 4)))
        result = self._generate(
            encoded, prompt, [], self._token_limit(seconds), beam_size=5, num_hypotheses=5
        )
        texts = (self._tokens.decode(tokens).strip() for tokens in result.sequences_ids)
        return [(text, score) for text, score in zip(texts, result.scores, strict=True) if not loops(text)]

    def _token_limit(self, seconds: float) -> int:
        """More than anybody can say in the time. Other languages take more tokens a word."""
        return min(8 + round(seconds * TOKENS_PER_S * (1 if self.language == "en" else 2.5)), 200)

    def _detect(self, sound: Sound) -> None:
        """Each stretch of speech votes, by its length. A language is kept once it is well ahead."""
        token, chance = self._model.detect_language(self._encode(sound, FULL_WINDOW_S))[0][0]
        language = token.strip("<|>")
        self._votes[language] = self._votes.get(language, 0) + chance * len(sound) / RATE
        self._use(max(self._votes, key=self._votes.__getitem__))
        self.detecting = self._votes[self.language] < 5

    def _encode(self, sound: Sound, window_s: int) -> Any:
        window = np.zeros(min(window_s, FULL_WINDOW_S) * RATE, np.float32)
        window[: len(sound)] = sound[: len(window)]
        return self._whisper.encode(self._whisper.feature_extractor(window, padding=0))

    def _generate(self, encoded: Any, prompt: str, known: list[int], limit: int, **search: float) -> Any:
        tokens = self._tokens
        earlier = [tokens.sot_prev, *tokens.encode(f" {prompt}")[-200:]] if prompt else []
        return self._model.generate(
            encoded,
            [[*earlier, *tokens.sot_sequence, tokens.no_timestamps, *known]],
            max_length=limit + max(limit, len(earlier) + len(tokens.sot_sequence)),
            suppress_tokens=self._suppressed,
            length_penalty=0,  # Scoring by the mean would favour repeats, which are easy to predict.
            return_scores=True,
            return_no_speech_prob=True,
            **search,
        )[0]

    def _align(self, encoded: Any, tokens: list[int], known: int, at: float, seconds: float) -> list[Word]:
        """Times the words after the first `known` tokens, by where the decoder's attention rests."""
        tokens = [token for token in tokens if token < self._tokens.eot]
        if len(tokens) <= known:
            return []
        aligned = self._model.align(
            encoded, self._tokens.sot_sequence, [tokens], max(int(seconds * 100), 20)
        )[0]
        path = np.array(aligned.alignments)
        firsts = np.searchsorted(path[:, 0], np.arange(len(tokens) + 1)).clip(max=len(path) - 1)
        times = (at + path[firsts, 1] * _ALIGNMENT_STEP_S).tolist()
        texts, groups = self._tokens.split_to_word_tokens(tokens[known:])
        spans = pairwise(accumulate(map(len, groups), initial=known))
        return whole_words(
            Word(text, times[first], times[last], min(aligned.text_token_probs[first:last]))
            for text, (first, last) in zip(texts, spans, strict=False)
            if text
        )
