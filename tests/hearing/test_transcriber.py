"""Cutting and joining, with a stand-in for Whisper that knows the script and garbles a word that is cut."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redpen_obs.listen import transcriber
from redpen_obs.listen.speech_detector import FRAME
from redpen_obs.listen.tape import KEPT_S, RATE, Tape
from redpen_obs.listen.words import Word, loops, text_of


class Oracle:
    def __init__(self, script):
        self.script, self.longest_s = script, 0

    def hear(self, sound, at, *, prompt, prefix, draft):
        end = at + len(sound) / RATE
        self.longest_s = max(self.longest_s, end - at)
        found = [word for word in self.script if word.end > at + 0.05 and word.start < end - 0.05]
        assert "".join(word.text for word in found).startswith(prefix)
        assert len(prefix.encode()) <= transcriber.PREFIX_BYTES + 1
        cut = [w if w.end < end + 0.04 else Word(" garbled", w.start, end, 0.1) for w in found]
        return cut[len(prefix.split()) :]


class Hasty(Oracle):
    """Guesses at a full stop before the newest word while the speaker is still talking."""

    def hear(self, sound, at, **given):
        words = super().hear(sound, at, **given)
        if len(words) < 2 or words[-1].end == self.script[-1].end:
            return words
        before = replace(words[-2], text=f"{words[-2].text}.", stop_chance=0.35)
        return [*words[:-2], before, replace(words[-1], text=" That")]


def run(pieces, whisper=Oracle):
    """`pieces` are a word, its length and the pause after it."""
    script, tape = [], Tape()
    for text, length_s, pause_s in pieces:
        script.append(Word(f" {text}", tape.end, tape.end + length_s, 0.9, 0.9))
        tape.write(np.full(round(length_s * RATE), 0.1, np.float32))
        tape.write(np.zeros(round(pause_s * RATE), np.float32))
    tape.write(np.zeros(RATE, np.float32))
    oracle, said = whisper(script), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            transcriber, "SpeechDetector", lambda: lambda sound: sound.reshape(-1, FRAME).any(axis=1)
        )
        listening = transcriber.Transcriber(
            tape, oracle, vocabulary=str, wanted=lambda *_: True, on_sentence=said.append
        )
    while listening.step():
        pass
    listening.flush()
    return [(text_of(words), words[0].start, words[-1].end) for words in said], oracle.longest_s


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["Taxes", "went", "of", "300", "higher,", "Today.", "300.", "Really?"]),
            st.floats(0.2, 0.6),
            st.sampled_from([0, 0, 0, 0, 0.15, 0.3, 0.5, 1, 3]),
        ),
        min_size=30,
        max_size=70,
    )
)
def test_every_word_comes_out_once_and_in_order(pieces):
    said, longest_s = run(pieces)
    assert " ".join(text for text, _, _ in said).split() == [text for text, _, _ in pieces]
    times = [time for _, start, end in said for time in (start, end)]
    assert np.diff(times).min() > -0.1
    assert longest_s < 28


@pytest.mark.parametrize("word", ["onward", "300", "საქართველო"])
def test_talk_without_a_stop_is_still_given_out_in_bounded_pieces(word):
    said, longest_s = run([(word, 0.3, 0)] * 400)
    assert sum(len(text.split()) for text, _, _ in said) == 400
    assert max(end - start for _, start, end in said) < 35 and longest_s < 17


@pytest.mark.parametrize(
    ("text", "looping"),
    [
        ("I'm alive. I'm alive. I'm alive. I'm alive.", True),
        ("We had better be able to do it. We had better be able to do it.", True),
        ("no no no no no no no no", True),
        ("No, no, no, it moved closer and closer and more and more.", False),
        ("It cost $1,000,000,000,000,000 and then $1,000,000,000,000.", False),
    ],
)
def test_loops_are_told_from_rhetoric(text, looping):
    assert loops(text) == looping


def test_the_tape_keeps_only_its_last_minutes():
    tape = Tape()
    for level in (0.25, 0.5):
        tape.write(np.full((KEPT_S - 10) * RATE, level, np.float32))
    assert not tape.read(0, 5).any() and not tape.read(tape.end, tape.end + 1).any()
    assert np.allclose(tape.read(KEPT_S - 11, KEPT_S + 1)[[0, -1]], [0.25, 0.5], atol=1e-3)


def test_a_sentence_is_given_out_though_whisper_will_not_go_past_it(monkeypatch):
    hear, heard_to = Oracle.hear, []

    def stop_at_the_first_stop(oracle, sound, at, **hints):
        words = hear(oracle, sound, at, **hints)
        heard_to.append(at + len(sound) / RATE)
        return words[: next((n for n, word in enumerate(words, 1) if word.text.endswith(".")), len(words))]

    monkeypatch.setattr(Oracle, "hear", stop_at_the_first_stop)
    texts = ["Taxes went up in every state.", "Wages stayed where they were all year.", "Nobody noticed it."]
    said, _ = run([(word, 0.4, 0) for text in texts for word in text.split()])
    assert [text for text, _, _ in said] == texts
    assert max(np.diff(heard_to)) < 2.1


def test_speech_that_gives_no_words_at_first_is_heard_again_but_noise_is_let_go(monkeypatch):
    hear = Oracle.hear
    monkeypatch.setattr(
        Oracle,
        "hear",
        lambda self, sound, at, **hints: hear(self, sound, at, **hints) * (len(sound) > 3 * RATE),
    )
    text = "Wages stayed where they were in every state for the whole year."
    assert [said for said, _, _ in run([(word, 0.4, 0) for word in text.split()])[0]] == [text]
    monkeypatch.setattr(Oracle, "hear", lambda *given, **hints: hear(*given, **hints) * 0)
    said, longest_s = run([("hum", 0.4, 0)] * 100)
    assert said == [] and longest_s < 5.5


def test_a_doubtful_stop_before_the_newest_word_does_not_cut_a_sentence():
    sentence = "Nobody should have to wait that long for an answer from a doctor."
    said, _ = run([(word, 0.4, 0) for word in sentence.split()], Hasty)
    assert [text for text, _, _ in said] == [sentence]
