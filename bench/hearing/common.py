"""What the hearing benchmarks share: a run of the listener, and the fixed-5-second baseline."""

import time
from dataclasses import dataclass

from faster_whisper import WhisperModel, decode_audio

from redpen_obs.config.listen import ListenSettings
from redpen_obs.listen import Listener
from redpen_obs.listen.recognizer import Recognizer
from redpen_obs.listen.tape import Tape
from redpen_obs.listen.transcriber import Transcriber
from redpen_obs.listen.voices import Voices
from redpen_obs.listen.words import text_of
from redpen_obs.models import whisper
from redpen_obs.records import Context, Sentence

RATE = 16_000
CHUNK_S = 5


@dataclass
class Heard:
    sentence: Sentence
    at: float
    """When its text was ready, on the recording's clock."""


def listen(path, *, paced=False, on_sentence=None, voices=True):
    """The sentences of a recording, from the product with its default settings."""
    heard = []

    def take(sentence):
        heard.append(Heard(sentence, time.monotonic() - listener.origin))
        if on_sentence:
            on_sentence(listener, sentence)

    settings = ListenSettings(processor="cpu", voices=voices)
    listener = Listener([str(path)], settings, Context(), on_sentence=take, origin=0, paced=paced, show="")
    listener.start()
    listener.finished.wait()
    if listener.error:
        raise listener.error
    return heard


def replay(path, *, voices=True):
    """The live path on a clock that only sound and CPU time advance: what a free core would do."""
    sound, tape, heard, wordings = decode_audio(str(path)), Tape(), [], []

    def take(words):
        for part, voice in known.split(words, tape):
            sentence = Sentence(text=text_of(part), start=part[0].start, end=part[-1].end, voice=voice)
            heard.append(Heard(sentence, clock + time.process_time() - began))
            wordings.append(part)
        for found in known.reconsider():
            for item, part in zip(heard, wordings, strict=True):
                if part in found.sentences or (found.instead_of and item.sentence.voice == found.instead_of):
                    item.sentence = item.sentence.but(voice=found.voice)

    known = Voices()
    if voices:
        known.load(ListenSettings().voice_model)

    recognizer = Recognizer(whisper.prepare("base"), device="cpu", threads=1, language="en")
    transcriber = Transcriber(tape, recognizer, vocabulary=str, wanted=lambda *_: True, on_sentence=take)
    clock = 0.0
    for first in range(0, len(sound), 1024):
        tape.write(sound[first : first + 1024])
        clock, began = max(clock, tape.end), time.process_time()
        transcriber.step()
        clock += time.process_time() - began
    began = time.process_time()
    transcriber.flush()
    return heard


def baseline(path, threads=2):
    """Each 5-second chunk through `transcribe(vad_filter=True)` with its defaults.

    A chunk's `at` is when its text would be ready live: after its last sample and the chunk before it.
    """
    model = WhisperModel(str(whisper.prepare("base")), device="cpu", compute_type="int8", cpu_threads=threads)
    sound, heard, ready = decode_audio(str(path)), [], 0.0
    for first in range(0, len(sound), CHUNK_S * RATE):
        chunk, began = sound[first : first + CHUNK_S * RATE], time.monotonic()
        text = "".join(segment.text for segment in model.transcribe(chunk, vad_filter=True)[0])
        end = (first + len(chunk)) / RATE
        ready = max(ready, end) + time.monotonic() - began
        heard.append(Heard(Sentence(text=text.strip(), start=first / RATE, end=end), ready))
    return heard
