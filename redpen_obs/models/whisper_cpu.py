"""Whisper on a CPU, in ONNX Runtime, where each pass builds on the one before."""

from pathlib import Path

from redpen_obs.models.whisper_decoder import Decoded, Decoder, Memory
from redpen_obs.models.whisper_encoder import Encoded, Encoder, Floats
from redpen_obs.models.whisper_search import Request

CAREFUL_QUIET_FRAMES = 100


class CpuWhisper:
    """One thread calls `follow`. Any other may ask for `readings` meanwhile."""

    def __init__(self, model: Path, threads: int) -> None:
        self._encoder, self._decoder = Encoder(model, threads), Decoder(model, threads)
        self._last: tuple[Encoded, Memory] | None = None

    def follow(self, sound: Floats, request: Request) -> Decoded:
        """If the last call had the beginning of this sound, most of its work is used again."""
        earlier, memory = self._last if self._last and self._last[0].begins(sound) else (None, None)
        encoded = self._encoder.encode(sound, earlier)
        decoded, memory = self._decoder.decode(encoded, request, memory)
        self._last = encoded, memory
        return decoded

    def hear_afresh(self, sound: Floats, request: Request) -> Decoded:
        self._last = None
        return self._decoder.decode(self._carefully(sound), request)[0]

    def readings(self, sound: Floats, request: Request) -> list[tuple[list[int], float]]:
        return self._decoder.readings(self._carefully(sound), request)

    def languages(self, sound: Floats, start: int, tokens: dict[str, int]) -> dict[str, float]:
        """The chance of each language. `tokens` has the token of each, which follows the token `start`."""
        chances = self._decoder.chances_after(self._carefully(sound), start)
        total = sum(float(chances[token]) for token in tokens.values())
        return {language: float(chances[token]) / total for language, token in tokens.items()}

    def _carefully(self, sound: Floats) -> Encoded:
        return self._encoder.encode(sound, quiet=CAREFUL_QUIET_FRAMES)
