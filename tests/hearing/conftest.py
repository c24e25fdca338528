import pytest

from tests.rig import speech
from tests.rig.pulse import Pulse


@pytest.fixture
def pulse(monkeypatch):
    with Pulse() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def say(tmp_path):
    """Makes a WAV file of a sentence."""
    return lambda text, voice="john": speech.speak(text, tmp_path / f"{hash(text)}.wav", voice, tail_s=0.3)
