"""Whisper on the CPU, with CTranslate2 and its whole window of 30 s as the reference."""

import numpy as np
import onnxruntime
import pytest

from redpen_obs.listen import recognizer as recognizing
from redpen_obs.listen.recognizer import Recognizer
from redpen_obs.listen.tape import RATE
from redpen_obs.listen.words import text_of
from redpen_obs.models import whisper
from redpen_obs.models.whisper_card import CardWhisper
from redpen_obs.models.whisper_encoder import Encoder
from tests.rig import speech

SAID = "Nobody should have to wait that long for a doctor."
LONGER = f"{SAID} The factory closed while he was the governor. We are going to finish the job."


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer(whisper.prepare("base"), device="cpu", threads=1, language="en")


@pytest.fixture(scope="module")
def reference():
    """The code for a graphics card, run on the CPU."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recognizing, "CardWhisper", lambda folder: CardWhisper(folder, "cpu"))
        return Recognizer(whisper.prepare("base"), device="cuda", threads=1, language="auto")


def starts(words):
    return [word.start for word in words]


def test_it_finds_the_words_and_times_that_a_card_does(recognizer, reference):
    sound = speech.samples(SAID, "john")
    ours, theirs = recognizer.hear(sound, 10), reference.hear(sound, 10)
    assert text_of(ours) == text_of(theirs) == SAID and reference.language == "en"
    assert starts(ours) == pytest.approx(starts(theirs), abs=0.15)
    assert recognizer.readings(sound, "")[0][0] == reference.readings(sound, "")[0][0] == SAID


def test_the_largest_sums_come_out_right_with_the_options_chosen_for_this_cpu():
    model = whisper.prepare("base")
    options = whisper.session(model, "encoder", 1).get_session_options()
    sums = onnxruntime.InferenceSession(whisper.graphs(model) / "sums.onnx", options)
    [overflows] = sums.run(None, {"size": np.ones((1, 1), np.float32)})
    assert overflows.size and not overflows.any()


@pytest.mark.parametrize("draft", [" have to wait that long", " have to pay that much for a dentist."])
def test_a_draft_does_not_change_what_is_heard(recognizer, draft):
    words = recognizer.hear(speech.samples(SAID, "john"), 0, prefix=" Nobody should", draft=draft)
    assert text_of(words) == SAID.removeprefix("Nobody should ")


def test_sound_that_grows_is_heard_and_timed_as_if_it_came_whole(recognizer, monkeypatch):
    sound = speech.samples(LONGER, "john")
    whole = recognizer.hear(sound, 0)
    read, frames = Encoder._read, []
    monkeypatch.setattr(Encoder, "_read", lambda *given: frames.append(len(given[2])) or read(*given))
    for end in *range(3 * RATE, len(sound), RATE), len(sound):
        known = [word for word in whole if word.end < end / RATE - 2.5]
        rest = recognizer.hear(sound[:end], 0, prefix="".join(word.text for word in known))
    assert len(known) > 10 and text_of(known + rest) == text_of(whole) == LONGER
    assert starts(rest) == pytest.approx(starts(whole[len(known) :]), abs=0.15)
    assert max(frames[1:]) < 100


def test_nothing_is_kept_of_sound_that_was_erased_since(recognizer):
    secret, public = speech.samples(LONGER, "john"), speech.samples("Thank you for the question.", "john")
    recognizer.hear(secret, 0)
    words = recognizer.hear(np.concatenate([np.zeros_like(secret), public]), 0)
    assert text_of(words) == "Thank you for the question."
