"""Real Whisper on synthetic speech in files."""

import io
import json
import subprocess
import sys
import threading
import time
import wave
from dataclasses import replace

import numpy as np
import pytest

from redpen_obs.errors import RedPenError
from redpen_obs.listen.recognizer import Recognizer
from redpen_obs.records import Context, Person
from tests.hearing.helpers import Session, heard, words
from tests.rig import need, speech, until
from tests.rig.speech import RATE, samples, silence

CLAIM = "The city closed 42 schools last year."
OPINION = "I think that the voters deserve much better."


@pytest.fixture
def two_sentences(tmp_path):
    claim, opinion = samples(CLAIM, "john"), samples(OPINION)
    path = speech.write(tmp_path / "débat, part 2.wav", silence(1), claim, silence(1), opinion)
    second = 2 + len(claim) / RATE
    return path, [(1, second - 1), (second, second + len(opinion) / RATE)]


def test_the_command_prints_timed_sentences(two_sentences):
    path, spans = two_sentences
    output = subprocess.check_output([sys.executable, "-m", "redpen_obs", "stage", "hear", path])
    rows = [json.loads(line) for line in output.splitlines()]
    assert [list(row) for row in rows] == [["start", "end", "speaker", "text"]] * 2
    assert [row["text"] for row in rows] == [CLAIM, OPINION]
    assert np.allclose([(row["start"], row["end"]) for row in rows], spans, atol=0.3)


def test_a_video_whose_sound_starts_late_keeps_the_players_time(two_sentences, tmp_path):
    need("ffmpeg")
    path, spans = two_sentences
    picture = ["-f", "lavfi", "-i", "color=s=64x64:r=5:d=12"]
    sound = ["-itsoffset", "3", "-i", path, "-ac", "6", "-ar", "48000", "-c:a", "aac"]
    subprocess.run(["ffmpeg", "-v", "error", *picture, *sound, tmp_path / "show.mkv"], check=True)
    session = heard(tmp_path / "show.mkv")
    assert [sentence.text for sentence in session.sentences] == [CLAIM, OPINION]
    assert session.sentences[0].start == pytest.approx(spans[0][0] + 3, abs=0.3)
    assert session.listener.progress == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no file"), (b"", "empty"), (b"Minutes of the meeting" * 99, "cannot be read|no sound")],
)
def test_a_bad_file_is_refused_at_once_by_name(tmp_path, content, cause):
    path = tmp_path / "show.mp3"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(RedPenError, match=cause) as refusal:
        Session(path)
    assert "show.mp3" in refusal.value.cause and refusal.value.remedy


def test_a_file_without_samples_has_no_sound(tmp_path):
    with pytest.raises(RedPenError, match="no sound"):
        Session(speech.write(tmp_path / "show.wav", silence(0)))


def test_five_minutes_of_silence_noise_music_and_applause_give_nothing(tmp_path):
    chance = np.random.default_rng(1)
    seconds = np.arange(60 * RATE) / RATE
    hiss = chance.normal(0, 0.05, len(seconds))
    hum = hiss / 10 + sum(np.sin(2 * np.pi * 50 * n * seconds) / n for n in (1, 3, 5, 7)) / 8
    pitches = 220 * 2 ** (chance.choice([0, 2, 4, 7, 9, 12], 180).repeat(RATE // 3 + 1)[: len(seconds)] / 12)
    phase = 2 * np.pi * np.cumsum(pitches) / RATE
    music = sum(np.sin(n * phase) / n for n in (1, 1.5, 2, 3, 4)) * np.exp(-4 * (seconds % (1 / 3))) / 5
    claps = np.convolve(chance.random(len(seconds)) < 60 / RATE, np.exp(-np.arange(400) / 70), "same")
    session = heard(speech.write(tmp_path / "noise.wav", silence(60), hiss, hum, music, claps * hiss * 5))
    assert session.sentences == [] and session.listener.error is None


def test_somebody_who_never_pauses_loses_and_doubles_no_word(tmp_path):
    said = [
        "Our schools are the best in the whole region.",
        "My opponent has never managed a hospital or a railway.",
        "We are going to finish the work that we started together.",
        "Nobody should have to wait that long for an answer.",
        "The factory closed while he was the governor of this state.",
    ]
    session = heard(speech.write(tmp_path / "fast.wav", samples(" ".join(said), gap_s=0)))
    assert words(session.text) == words(" ".join(said))
    assert len(session.sentences) >= 3
    assert all(any(words(line)[-1] == words(s.text)[-1] for line in said) for s in session.sentences)


def test_a_pause_inside_a_number_does_not_end_the_sentence(tmp_path):
    parts = samples("The new bridge cost three hundred"), silence(0.8), samples("million dollars to build.")
    [sentence] = heard(speech.write(tmp_path / "pause.wav", *parts, silence(1))).sentences
    assert "300 million" in sentence.text


def test_the_shows_names_are_spelt_its_way(say):
    path = say("The plant in Kelderwyck makes Zentrafil.")
    assert "kelderwyck" not in heard(path).text
    context = Context(people=(Person(name="The Mayor"),), terms=("Kelderwyck", "Zentrafil"))
    assert "kelderwyck" in heard(path, context=context).text


def test_the_language_is_detected_once_and_kept(tmp_path):
    need("espeak-ng")
    text = "Buenos días a todos. La ciudad tiene muchas escuelas y hospitales, y la gente está muy contenta."
    subprocess.run(["espeak-ng", "-v", "es", "-s", "140", "-w", tmp_path / "es.wav", text], check=True)
    session = heard(tmp_path / "es.wav", language="auto")
    assert "ciudad" in session.text
    assert "(es)" in session.listener.status()["hearing"].detail


def test_a_claim_can_be_played_back_and_heard_again(two_sentences):
    session = heard(two_sentences[0])
    listener, claim = session.listener, session.sentences[0]
    with wave.open(io.BytesIO(listener.clip(claim.start, claim.end))) as clip:
        assert 0 < clip.getnframes() / clip.getframerate() - (claim.end - claim.start) < 1
    assert listener.clip(500, 505) is None
    assert not listener.rehear(claim.start, claim.end, CLAIM).unsure


def test_a_misheard_number_is_flagged_with_both_readings(say, monkeypatch):
    hear = Recognizer.hear

    def mishear(*arguments, **options):
        return [replace(word, text=word.text.replace("42", "52")) for word in hear(*arguments, **options)]

    monkeypatch.setattr(Recognizer, "hear", mishear)
    session = heard(say(CLAIM))
    [claim] = session.sentences
    second = session.listener.rehear(claim.start, claim.end, claim.text)
    assert second.unsure and second.readings == (CLAIM.replace("42", "52"), CLAIM)


def test_when_behind_it_shows_the_lag_and_then_skips_to_live(tmp_path):
    parts = samples("Good evening."), silence(1), samples("This sentence is lost."), silence(4)
    release = threading.Event()
    path = speech.write(tmp_path / "show.wav", *parts)
    with Session(path, max_lag_s=4, then=lambda _: release.wait(60)) as session:
        session.hears("evening")
        until(lambda: session.listener.lag_s > 5)
        assert "behind" in session.listener.status()["hearing"].detail
        release.set()
        session.finish()
    gap = session.traces[0]
    assert gap["kind"] == "gap" and gap["end"] - gap["start"] > 3
    assert "lost" not in session.text and "skipped" in session.listener.status()["hearing"].detail


def test_a_crash_of_whisper_is_shown_and_survived(two_sentences, monkeypatch):
    def crash(*_, **__):
        monkeypatch.undo()
        raise MemoryError("out of memory")

    monkeypatch.setattr(Recognizer, "hear", crash)
    session = heard(two_sentences[0])
    assert "voters deserve" in session.text
    assert session.listener.status()["hearing"].state == "fault"


def test_a_paced_file_plays_at_real_speed_and_stops_when_told(tmp_path):
    path = speech.write(tmp_path / "show.wav", samples("Good evening."), silence(200), samples(CLAIM))
    with Session(path) as session:
        sentence = session.hears("evening")
        assert time.monotonic() >= session.listener.origin + sentence.end
    assert len(session.sentences) == 1 and session.listener.error is None
