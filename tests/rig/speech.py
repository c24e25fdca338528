"""Clear synthetic speech, from Piper's public voices."""

import functools
import hashlib
import json
import wave
from pathlib import Path

import numpy as np
import soxr

from redpen_obs import paths
from redpen_obs.models import hub

RATE = 16_000
VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}


def speak(text, path, voice="ljspeech", *, lead_s=0.5, tail_s=1.0):
    """Writes `text` as a WAV file, with silence at both ends, and returns its path."""
    return write(path, silence(lead_s), samples(text, voice), silence(tail_s))


def samples(text, voice="ljspeech", *, gap_s=0.6, speed=1.0):
    """`text` as 16 kHz floats, with `gap_s` between sentences and no silence at the ends.

    The same arguments give the same sound, which is kept in the cache.
    """
    key = hashlib.sha256(repr((text, voice, gap_s, speed)).encode()).hexdigest()[:24]
    kept = paths.cache() / "test-speech" / f"{key}.npy"
    if not kept.exists():
        with paths.replacing(kept) as scratch:
            np.save(scratch, _synthesize(text, voice, gap_s, speed))
    return np.load(kept)


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def write(path, *parts):
    """Joins 16 kHz floats into a WAV file, and returns its path."""
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((np.clip(np.concatenate(parts), -1, 1) * 32767).astype("<i2").tobytes())
    return Path(path)


def _synthesize(text, voice, gap_s, speed):
    from piper import SynthesisConfig

    # Without the model's own noise, a test hears the same sound on every run.
    style = SynthesisConfig(length_scale=1 / speed, noise_scale=0.0, noise_w_scale=0.0, volume=0.7)
    parts = []
    for sentence in _load(voice).synthesize(text, style):
        audio = soxr.resample(sentence.audio_float_array, sentence.sample_rate, RATE)
        audible = np.flatnonzero(np.abs(audio) > 0.01)
        parts += [silence(gap_s), audio[max(audible[0] - 320, 0) : audible[-1] + 320]]
    return np.concatenate(parts[1:]).astype(np.float32)


@functools.cache
def _load(voice):
    import onnxruntime
    from piper import PiperConfig, PiperVoice

    model, config = (hub.fetch("rhasspy/piper-voices", VOICES[voice] + end) for end in ("", ".json"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Its pool would spin beside whatever is being tested.
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return PiperVoice(session, PiperConfig.from_dict(json.loads(config.read_bytes())))
