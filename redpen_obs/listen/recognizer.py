"""Whisper, called on a few seconds at a time: from sound and text to timed words."""

import re
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import tokenizers
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens

from redpen_obs.errors import RedPenError
from redpen_obs.listen.tape import RATE, Sound
from redpen_obs.listen.words import Word, loops, surprise, whole_words, without_echo
from redpen_obs.models.whisper_card import CardWhisper
from redpen_obs.models.whisper_cpu import CpuWhisper
from redpen_obs.models.whisper_decoder import Decoded
from redpen_obs.models.whisper_encoder import FRAME
from redpen_obs.models.whisper_search import Request

TOKENS_PER_S = 9
_MOST_TOKENS = 240
"""With the prompt, these fit the decoder's 448 places."""
_LANGUAGE = re.compile(r"<\|([a-z]{2,3})\|>")
_ENGLISH_ONLY_END = 50256
"""The token that ends a text in the models that know only English."""


class Recognizer:
    """One thread calls `hear`. Another may ask for `readings` meanwhile."""

    def __init__(self, folder: Path, *, device: str, threads: int, language: str) -> None:
        self._vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._is_multilingual = self._vocabulary.token_to_id("<|endoftext|>") != _ENGLISH_ONLY_END
        if not self._is_multilingual and language not in ("en", "auto"):
            raise RedPenError(
                f"This Whisper model knows only English, but the language is set to {language!r}.",
                "Choose a model without .en in its name.",
            )
        self._whisper = CpuWhisper(folder, max(threads // 2, 1)) if device == "cpu" else CardWhisper(folder)
        self._votes: dict[str, float] = {}
        self.detecting = language == "auto" and self._is_multilingual
        self._use("en" if language == "auto" else language)

    def _use(self, language: str) -> None:
        self.language = language
        self._tokens = Tokenizer(self._vocabulary, self._is_multilingual, "transcribe", language)
        self._suppressed = list(get_suppressed_tokens(self._tokens, [-1]))

    def hear(
        self, sound: Sound, at: float, *, prompt: str = "", prefix: str = "", draft: str = ""
    ) -> list[Word]:
        """The words in `sound`, which begins at the time `at`, after those that `prefix` already gives.

        The first word may be only the punctuation that follows the prefix. Noise and loops give no words.
        `draft` is what an earlier pass heard after the prefix, which saves time if it is heard again. So does
        sound that begins with all of the last call's.
        """
        if self.detecting:
            self._detect(sound)
        known = self._tokens.encode(prefix)
        quick = self._request(prompt, sound, known, self._tokens.encode(draft)[:40])
        careful = self._request("", sound, known, [])
        for listen, request in (self._whisper.follow, quick), (self._whisper.hear_afresh, careful):
            decoded = listen(sound, request)
            text = self._tokens.decode(decoded.tokens[len(known) :])
            if len(decoded.tokens) < request.limit and not loops(text, twice=request is quick):
                words = self._words(decoded, len(known), at)
                is_noise = decoded.no_speech_chance > 0.6 and surprise(words) > 1
                return [] if is_noise else without_echo(words)
        return []

    def readings(self, sound: Sound, prompt: str) -> list[tuple[str, float]]:
        """The likeliest transcriptions by a wide search, the best first, each with its log probability."""
        found = self._whisper.readings(sound, self._request(prompt, sound, [], []))
        texts = ((self._tokens.decode(tokens).strip(), score) for tokens, score in found)
        return [(text, score) for text, score in texts if not loops(text)]

    def practise(self) -> None:
        """Does the work of an ordinary pass on faint noise, for the caller to time."""
        sound = np.random.default_rng().normal(0, 0.001, 3 * RATE).astype(np.float32)
        known = self._tokens.encode(" and so on" * 2)
        request = replace(self._request("and so on " * 8, sound, known, []), limit=len(known) + 8)
        self._whisper.follow(sound, replace(request, suppressed=[*request.suppressed, request.end]))

    def _token_limit(self, seconds: float) -> int:
        """More than anybody can say in the time. Other languages take more tokens a word."""
        return min(8 + round(seconds * TOKENS_PER_S * (1 if self.language == "en" else 2.5)), 200)

    def _detect(self, sound: Sound) -> None:
        """Each stretch of speech votes, by its length. A language is kept once it is well ahead."""
        added = self._vocabulary.get_added_tokens_decoder().items()
        tokens = {found[1]: number for number, one in added if (found := _LANGUAGE.fullmatch(one.content))}
        chances = self._whisper.languages(sound, self._tokens.sot, tokens)
        language = max(chances, key=chances.__getitem__)
        self._votes[language] = self._votes.get(language, 0) + chances[language] * len(sound) / RATE
        self._use(max(self._votes, key=self._votes.__getitem__))
        self.detecting = self._votes[self.language] < 5

    def _request(self, prompt: str, sound: Sound, known: list[int], draft: list[int]) -> Request:
        tokens = self._tokens
        return Request(
            earlier=[tokens.sot_prev, *tokens.encode(f" {prompt}")[-200:]] if prompt else [],
            opening=[*tokens.sot_sequence, tokens.no_timestamps],
            known=known,
            draft=draft,
            limit=min(len(known) + self._token_limit(len(sound) / RATE), _MOST_TOKENS),
            suppressed=self._suppressed,
            end=tokens.eot,
            no_speech=tokens.no_timestamps - 1,
            starts_sentence=self._starts_sentence,
        )

    def _starts_sentence(self, before: int, token: int) -> bool:
        return self._tokens.decode([before]) in (".", "?") and self._tokens.decode([token]).startswith(" ")

    def _words(self, decoded: Decoded, known: int, at: float) -> list[Word]:
        """The words after the first `known` tokens."""
        times = [at + frame * FRAME / RATE for frame in decoded.starts]
        texts, groups = self._tokens.split_to_word_tokens(decoded.tokens[known:])
        spans = pairwise(accumulate(map(len, groups), initial=known))
        return whole_words(
            Word(text, times[first], times[last], min(decoded.chances[first:last]))
            for text, (first, last) in zip(texts, spans, strict=False)
            if text
        )
