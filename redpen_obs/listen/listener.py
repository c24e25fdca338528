"""Listens to OBS's mix, a file, a stream or several devices, and gives out sentences."""

import logging
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from redpen_obs.config.listen import ListenSettings
from redpen_obs.errors import RedPenError
from redpen_obs.listen import vocabulary
from redpen_obs.listen.inputs import feeds
from redpen_obs.listen.memory import Memory, Said
from redpen_obs.listen.model_choice import ModelChoice, may_use_larger
from redpen_obs.listen.online import Page
from redpen_obs.listen.rehearing import Rehearing, rehear
from redpen_obs.listen.tape import Tape, wav
from redpen_obs.listen.track import Track
from redpen_obs.listen.voices import Voices
from redpen_obs.listen.words import Word, text_of
from redpen_obs.models import whisper
from redpen_obs.records import Context, Mixer, Sentence, Status, Trace, no_trace

if TYPE_CHECKING:
    from redpen_obs.listen.recognizer import Recognizer

__all__ = ["Listener", "Rehearing"]

log = logging.getLogger(__name__)

LAG_WARNING_S = 4
LONGEST_CLIP_S = 60
_WORST_FIRST = ("fault", "warn", "off", "ok")

OnVoice = Callable[[str, Sequence[Sentence], str | None], None]
"""Takes a voice, the earlier sentences that turn out to be its own, and another voice that is the same."""


class Listener:
    """Raises RedPenError at once for an input that cannot work. `on_sentence` runs on the hearing thread.

    `origin` is the zero of a live input's times, on `time.monotonic`. A recording's sentences carry media
    time. Unpaced, a recording is heard as fast as `on_sentence` returns, and nothing is skipped.

    Voices are told apart for a `show`, and numbered from `first_voice`. With an empty id, none is stored.
    """

    def __init__(
        self,
        inputs: Sequence[str],
        settings: ListenSettings,
        context: Context,
        *,
        on_sentence: Callable[[Sentence], None],
        on_voice: OnVoice = lambda voice, sentences, instead_of: None,
        trace: Trace = no_trace,
        mixer: Mixer | None = None,
        origin: float,
        paced: bool = True,
        headers: Mapping[str, str] | None = None,
        page: Page | None = None,
        show: str | None = None,
        first_voice: int = 1,
    ) -> None:
        whisper.check(settings.whisper)
        self.context = context
        self.paused = False
        self.speaker: str | None = None
        """Who the producer says is speaking. It overrides the meters."""
        self.recent_names: Sequence[str] = ()
        """Names that have lately come up, in the talk or in its evidence."""
        self._on_voice, self._mixer = on_voice, mixer
        self.finished = threading.Event()
        self.error: RedPenError | None = None
        self.voices = Voices(show or "", first_voice)
        self._tells_voices, self._paced = show is not None and settings.voices, paced
        self._unheard: list[RedPenError] = []
        self._settings, self._on_sentence, self._trace, self._origin = settings, on_sentence, trace, origin
        self._stop, self._sound = threading.Event(), threading.Event()
        self._tracks = [
            Track(
                feed,
                settings,
                mixer,
                chosen=bool(inputs),
                paced=paced,
                paused=lambda: self.paused,
                on_sound=self._sound.set,
                stop=self._stop,
                trace=trace,
            )
            for feed in feeds(
                inputs, headers or {}, paced=paced, settings=settings, page=page, warn=self._unheard.append
            )
        ]
        self._memory = Memory()
        self._recognizer: Recognizer | None = None
        self._choice: ModelChoice | None = None
        self._processor = ""
        self._trouble: tuple[float, Status] | None = None
        self._rehearing = threading.Lock()
        self._thread = threading.Thread(target=self._run, name="hearing", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        self._sound.set()
        self.voices.end()
        if self._thread.is_alive() and threading.current_thread() is not self._thread:
            self._thread.join(0.9)

    def retune(self, settings: ListenSettings) -> None:
        """Takes up a new `listen.follows` and a new audio track. The rest waits for the next show."""
        for track in self._tracks:
            track.retune(settings)

    @property
    def origin(self) -> float:
        """The zero of the sentences' times, on `time.monotonic`. For a recording, when playback began."""
        channel = self._tracks[0].channel
        return channel.zero if channel.began and not channel.feed.live else self._origin

    @property
    def level(self) -> float:
        return max(track.channel.level for track in self._tracks)

    @property
    def lag_s(self) -> float:
        return max(track.channel.lag_s for track in self._tracks) if self._recognizer else 0.0

    @property
    def progress(self) -> float | None:
        """The share of a recording that has been heard."""
        channel = self._tracks[0].channel
        if not channel.feed.duration_s:
            return None
        return 1.0 if self.finished.is_set() else min(channel.heard_to / channel.feed.duration_s, 1.0)

    @property
    def warnings(self) -> list[str]:
        """What a recording held, or should have held, that was not heard."""
        return [str(warning) for warning in self._unheard]

    def status(self) -> dict[str, Status]:
        lights = [track.status(self._tracks) for track in self._tracks]
        lights += [Status(state="warn", detail=w.cause, remedy=w.remedy) for w in reversed(self._unheard)]
        worst = min(lights, key=lambda light: _WORST_FIRST.index(light.state))
        if worst.state in ("off", "ok"):
            state = "ok" if any(light.state == "ok" for light in lights) else "off"
            worst = worst.but(state=state, detail=" ".join(dict.fromkeys(light.detail for light in lights)))
        found = {"audio": worst, "hearing": self._hearing_status()}
        if fault := self.voices.fault:
            detail = f"Voices are not told apart. {fault.cause}"
            found["voices"] = Status(state="warn", detail=detail, remedy=fault.remedy)
        return found

    def clip(self, start: float, end: float) -> bytes | None:
        """A WAV of that span, if it is among the last five minutes."""
        sound = self._memory.sound(start, min(end, start + LONGEST_CLIP_S))
        return None if sound is None else wav(sound)

    def rehear(self, start: float, end: float, text: str) -> Rehearing:
        """Hears the numbers in `text`, said in that span, a second time. Blocks for up to a second."""
        with self._rehearing:
            spoken = self._memory.during(start, end)
            second = (rehear(said.words, text, partial(self._readings, said.tape)) for said in spoken)
            return next((hearing for hearing in second if hearing.unsure), Rehearing())

    def _readings(self, tape: Tape, start: float, end: float) -> list[tuple[str, float]]:
        assert self._recognizer
        sound = tape.read(start - 0.2, end + 0.2)
        return self._recognizer.readings(sound, self._vocabulary()) if sound.any() else []

    def _hearing_status(self) -> Status:
        if self.error and not self._recognizer:
            return Status(state="fault", detail=self.error.cause, remedy=self.error.remedy)
        if not self._recognizer:
            return Status(state="warn", detail=f"Loading Whisper {self._settings.whisper}.")
        if self._trouble and time.monotonic() < self._trouble[0]:
            return self._trouble[1]
        if (lag_s := self.lag_s) > LAG_WARNING_S:
            return _behind(f"Hearing is {lag_s:.0f} s behind.")
        language = "detecting the language" if self._recognizer.detecting else self._recognizer.language
        assert self._choice
        detail = f"Whisper {self._choice.name} ({language}) on {self._processor}."
        if self._choice.stepped_down:
            detail += f" The larger model was given up, because {self._choice.stepped_down}."
        if self._obs_misses_frames():
            detail += " OBS is missing frames, so sentences come later, to save CPU."
        return Status(state="ok", detail=detail)

    def _obs_misses_frames(self) -> bool:
        return bool(self._mixer and self._mixer.misses_frames())

    def _run(self) -> None:
        try:
            for track in self._tracks:
                if track.in_studio:  # It shows its level while Whisper loads, and loses no word.
                    track.start()
            self._load()
            for track in self._tracks:
                if not track.in_studio:
                    track.start()
            self._hear()
            self.error = self._tracks[0].channel.fault if not self._stop.is_set() else None
        except RedPenError as error:
            self.error = error
        except Exception as error:
            log.exception("Whisper did not load")
            remedy = whisper.remedy_for(error)
            self.error = RedPenError(f"Whisper {self._settings.whisper} did not load ({error}).", remedy)
        finally:
            self._stop.set()
            for track in self._tracks:
                track.join(0.3)
            self.finished.set()

    def _load(self) -> None:
        from redpen_obs.listen import gpu
        from redpen_obs.listen.recognizer import Recognizer
        from redpen_obs.listen.transcriber import Transcriber

        settings = self._settings
        if self._tells_voices and self._paced:  # A first download must not hold a live show up.
            threading.Thread(
                target=self.voices.load, args=[settings.voice_model], name="voices", daemon=True
            ).start()
        elif self._tells_voices:
            self.voices.load(settings.voice_model)
        folder = whisper.prepare(settings.whisper)
        device, reason = gpu.choose(folder) if settings.processor == "auto" else ("cpu", "as set")
        self._processor = "the NVIDIA card" if device == "cuda" else f"the CPU: {reason}"
        load = partial(Recognizer, device=device, threads=settings.threads, language=settings.language)
        recognizer = load(folder)
        self._choice = ModelChoice(settings.whisper, recognizer)
        if self._paced and may_use_larger(settings, device):
            threading.Thread(target=self._choice.try_larger, args=[load], name="larger", daemon=True).start()
        for track in self._tracks:
            track.transcriber = Transcriber(
                track.channel.tape,
                recognizer,
                vocabulary=self._vocabulary,
                wanted=partial(track.wanted, self._tracks),
                on_sentence=partial(self._say, track),
            )
        self._recognizer = recognizer

    def _hear(self) -> None:
        while not self._stop.is_set():
            self._sound.clear()
            ended = all(track.channel.ended for track in self._tracks)
            if sum(self._step(track) for track in self._tracks):
                continue
            if ended:
                return
            self._sound.wait(1)

    def _step(self, track: Track) -> bool:
        try:
            if track.channel.lag_s > self._settings.max_lag_s:
                start, end = (at + self._shift_s(track) for at in track.skip_to_live())
                self._trace("gap", input=track.channel.feed.name, start=round(start, 2), end=round(end, 2))
                self._warn(_behind(f"Hearing fell behind and skipped {end - start:.0f} s."))
            hurry = self._obs_misses_frames()
            track.transcriber.recognizer = self._choose_model(track, hurry)
            return track.step(hurry=hurry)
        except Exception as error:
            log.exception("Hearing failed")
            self._trace("gap", input=track.channel.feed.name, cause=type(error).__name__)
            self._warn(
                Status(state="fault", detail=f"Some speech was lost ({error}).", remedy="See the log.")
            )
            track.skip_to(track.transcriber.position + 0.5)
            return True

    def _choose_model(self, track: Track, obs_misses_frames: bool) -> "Recognizer":
        assert self._choice
        strain = "hearing fell behind" if track.channel.lag_s > LAG_WARNING_S else ""
        self._recognizer = self._choice.current("OBS missed frames" if obs_misses_frames else strain)
        return self._recognizer

    def _warn(self, status: Status) -> None:
        self._trouble = (time.monotonic() + 30, status)

    def _shift_s(self, track: Track) -> float:
        return track.channel.zero - self._origin if track.channel.feed.live else 0.0

    def _say(self, track: Track, words: Sequence[Word]) -> None:
        for part, voice in self.voices.split(words, track.channel.tape):
            self._give_out(track, part, voice)
        for found in self.voices.reconsider():
            if not self._stop.is_set():
                self._on_voice(found.voice, self._memory.sentences_of(found.sentences), found.instead_of)

    def _give_out(self, track: Track, words: Sequence[Word], voice: str | None) -> None:
        start, end, shift_s = words[0].start, words[-1].end, self._shift_s(track)
        sentence = Sentence(
            text=text_of(words),
            start=round(max(start + shift_s, 0), 2),
            end=round(max(end + shift_s, 0), 2),
            speaker=self.speaker or track.speaker(self.context, start, end),
            voice=voice,
        )
        if not self._stop.is_set() and self._memory.add(Said(sentence, words, track.channel.tape, shift_s)):
            self._on_sentence(sentence)

    def _vocabulary(self) -> str:
        return vocabulary.prompt(self.context, self.recent_names)


def _behind(detail: str) -> Status:
    remedy = "Close other programs, or choose a smaller Whisper model or more threads in the settings file."
    return Status(state="warn", detail=detail, remedy=remedy)
