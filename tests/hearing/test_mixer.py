"""What is made of OBS's meters and mutes."""

import time

import numpy as np
import pytest

from redpen_obs.config.listen import ListenSettings
from redpen_obs.listen import speakers
from redpen_obs.listen.devices import Source
from redpen_obs.listen.memory import repeats
from redpen_obs.listen.privacy import Gate
from redpen_obs.listen.tape import loudness
from redpen_obs.records import Context, Person, Sentence
from tests.hearing.helpers import Mixer
from tests.rig.speech import RATE, samples, silence

MICROPHONE = Source("usb", "Desk microphone", "pulse")
MONITOR = Source("redpen.monitor", "Monitor", "pulse", loopback=True)


def voice(text, name):
    return np.concatenate([silence(speakers.MARGIN_S), samples(text, name)[: int(2.3 * RATE)]])


def lead(sound, delay_s=0.3, **inputs):
    before, after = silence(1.5 - delay_s), silence(delay_s)
    meters = {name: loudness(np.concatenate([before, part, after]), 20) for name, part in inputs.items()}
    return speakers.leading_input(sound, meters)


@pytest.fixture(scope="module")
def voices():
    first = voice("Nobody should have to wait that long for a doctor.", "john")
    return first, voice("We are going to finish the work that we started together.", "ljspeech")


@pytest.mark.parametrize("delay_s", [0, 0.3, 1.4])
def test_the_louder_input_spoke_however_late_its_sound_arrives(voices, delay_s):
    host, _ = voices
    assert lead(host, delay_s, A=host / 4, B=host) == "B"


def test_overlap_a_shared_sentence_or_an_even_level_gives_no_name(voices):
    host, guest = voices
    early = np.arange(len(host)) < 1.4 * RATE
    assert lead(host + guest, A=host, B=guest) is None
    assert lead(host, A=host * early, B=host * ~early) is None
    assert lead(host, A=host, B=host * 0.9) is None


def test_sound_that_is_not_obss_gives_no_name(voices):
    host, guest = voices
    assert lead(host, A=guest) is None
    assert lead(host, A=host * 0) is None
    assert lead(host) is None


def test_an_input_that_two_people_share_names_neither():
    people = (Person(name="Host", input="Mic"), *(Person(name=n, input="Call") for n in ("Guest", "Caller")))
    names = [speakers.person_on(Context(people=people), name) for name in ("mic", "Call", "Music", None)]
    assert names == ["Host", None, None, None]


def test_only_the_same_words_at_the_same_time_are_an_echo():
    said = Sentence(text="The city closed 42 schools.", start=1, end=3)
    assert repeats(said.but(text="the city clothes 42 schools", start=1.1), said)
    assert not repeats(said.but(start=3, end=5), said)
    assert not repeats(said.but(text="That is not true."), said)


def test_a_muted_microphone_stays_muted_when_obs_is_lost():
    mixer = Mixer()
    gate = Gate(MICROPHONE, ListenSettings(), mixer)
    assert gate.closed() is None
    mixer.mutes["Mic/Aux"] = True
    assert "Mic/Aux is muted" in gate.closed().detail
    mixer.is_live, mixer.mutes = None, {}
    assert gate.closed()
    mixer.is_live, mixer.mutes = False, {"Mic/Aux": False}
    assert gate.closed() is None


@pytest.mark.parametrize(("live", "state"), [(True, None), (False, "off"), (None, "warn")])
def test_listening_can_be_limited_to_while_obs_is_live(live, state):
    closed = Gate(MONITOR, ListenSettings(only_when_live=True), Mixer(live)).closed()
    assert (closed and closed.state) == state


def test_speech_is_off_air_when_obs_is_silent_and_something_is_muted():
    mixer = Mixer(Mikrofon=0.0)
    gate = Gate(MICROPHONE, ListenSettings(), mixer)
    assert not gate.off_air(0, 2)
    mixer.mutes["Mikrofon"] = True
    assert gate.off_air(0, 2)
    mixer.meters["Guest"] = 0.2
    assert not gate.off_air(0, 2)


def test_a_microphone_that_can_follow_no_mute_is_a_warning():
    mixer = Mixer(Mikrofon=0.1)
    mixer.mutes["Mikrofon"] = False
    assert "no input called Mic/Aux" in Gate(MICROPHONE, ListenSettings(), mixer).unguarded().detail
    assert Gate(MICROPHONE, ListenSettings(follows={"desk": "Mikrofon"}), mixer).unguarded() is None
    assert Gate(MICROPHONE, ListenSettings(follows={"desk": ""}), mixer).unguarded() is None
    assert Gate(MICROPHONE, ListenSettings(), Mixer(live=None)).unguarded() is None


def test_dead_air_is_a_warning_only_while_obs_has_sound_that_we_lack():
    now = time.monotonic()
    mixer = Mixer(Video=0.2)
    gate = Gate(MONITOR, ListenSettings(), mixer)
    assert "Monitor and Output" in gate.dead_air(now - 60, now - 60).remedy
    assert gate.dead_air(now, now) is None
    assert gate.dead_air(now - 60, now) is None
    mixer.meters["Video"] = 0
    assert gate.dead_air(now - 60, now - 60) is None
