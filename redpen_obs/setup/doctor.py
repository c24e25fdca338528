"""Tries each part for real, and says what would fix it. Changes nothing in OBS."""

import os
import re
import shutil
import socket
import subprocess
import sysconfig
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

from redpen_obs import paths
from redpen_obs.checking.check import Given, check
from redpen_obs.checking.engines import Engines
from redpen_obs.config.load import SettingsSource
from redpen_obs.errors import RedPenError
from redpen_obs.evidence import Retriever, services
from redpen_obs.evidence.web import providers
from redpen_obs.listen import devices, gpu, inputs, show_input
from redpen_obs.listen.voices import Voices
from redpen_obs.models import ollama_admin, whisper
from redpen_obs.output.obs.connection import Absent
from redpen_obs.records import Claim, Passage, Status
from redpen_obs.setup import markers, scenes

Diagnoses = Iterator[tuple[str, Status]]

EVIDENCE = Passage(title="Peru", text="The population of Peru was 34 million in 2024.")
FALSE_CLAIM = "The population of Peru was 90 million in 2024."
LOW_DISK_GB = 2
SILENCE = 0.02
RUNTIMES = {"deno": 2, "node": 22}
"""The JavaScript runtimes that yt-dlp is asked to use, with their oldest major versions."""


def ok(detail: str) -> Status:
    return Status(state="ok", detail=detail)


def off(detail: str, remedy: str = "") -> Status:
    return Status(state="off", detail=detail, remedy=remedy)


def warn(detail: str, remedy: str) -> Status:
    return Status(state="warn", detail=detail, remedy=remedy)


def fault(detail: str, remedy: str) -> Status:
    return Status(state="fault", detail=detail, remedy=remedy)


class Doctor:
    """Raises `RedPenError` only for settings that cannot be read, since all else depends on them."""

    def __init__(self, source: SettingsSource) -> None:
        self._file, self.settings = source.path, source.load()
        self._running = markers.running_overlay()
        self.whisper_path: Path | None = None

    def examine(self, *, only_services: bool = False) -> Diagnoses:
        """Each result as soon as it is known. One part's failure does not stop the rest."""
        parts: dict[str, Callable[[], Diagnoses]] = {
            "data_folder": self._files,
            "port": self._port,
            "whisper": self._whisper,
            "voices": self._voices,
            "builtin_models": self._builtin,
            "audio": self._audio,
            "obs": self._obs,
            "ollama": self._ollama,
            "library": self._library,
            "web_search": self._search,
            "javascript": self._javascript,
        }
        if only_services:
            parts = {"web_search": self._search, "services": self._services}
        for name, part in parts.items():
            try:
                yield from part()
            except RedPenError as error:
                yield name, fault(error.cause, error.remedy)
            except OSError as error:
                cause = f"{error.filename or 'A file'}: {error.strerror or error}."
                yield name, fault(cause, "Check the permissions and the free disk space.")
            except Exception as error:  # Only its kind is told: a library's words may hold a secret.
                yield name, fault(f"The check crashed ({type(error).__name__}).", "Install Red Pen again.")

    def _files(self) -> Diagnoses:
        defaults = ok(f"The defaults are used. `redpen setup` writes {self._file}.")
        yield "settings", ok(str(self._file)) if self._file.exists() else defaults
        paths.home().mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=paths.home()) as trial:
            trial.write(b"trial")
        yield "data_folder", ok(str(paths.home()))
        cache = next(folder for folder in (paths.cache(), *paths.cache().parents) if folder.exists())
        free_gb, folder = min((shutil.disk_usage(one).free / 1e9, one) for one in (paths.home(), cache))
        low = warn(f"Only {free_gb:.1f} GB is free for {folder}.", f"Free at least {LOW_DISK_GB} GB.")
        yield "disk", low if free_gb < LOW_DISK_GB else ok(f"{free_gb:,.0f} GB is free.")

    def _port(self) -> Diagnoses:
        if self._running:
            yield "port", ok(f"Red Pen is running on port {urlsplit(self._running).port}.")
            return
        port = self.settings.server.port
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError as error:
            cause = f"Port {port} cannot be used: {os.strerror(error.errno or 0)}."
            raise RedPenError(cause, "Close the program that has it, or change server.port.") from None
        yield "port", ok(f"Port {port} is free.")

    def _whisper(self) -> Diagnoses:
        try:
            from redpen_obs.listen.recognizer import Recognizer
        except (ImportError, OSError) as error:
            raise RedPenError("Whisper's library does not load.", whisper.remedy_for(error)) from None

        listen = self.settings.listen
        folder = whisper.prepare(listen.whisper)
        try:
            Recognizer(folder, device="cpu", threads=1, language="auto")
        except Exception:  # The converter, ONNX Runtime and the tokenizer each have errors of their own.
            remedy = "Choose another model, or delete that folder if Red Pen made it."
            raise RedPenError(f"The Whisper model in {folder} does not load.", remedy) from None
        self.whisper_path = folder
        device, why = gpu.choose(folder) if listen.processor == "auto" else ("cpu", "the settings say so")
        where = "the NVIDIA card" if device == "cuda" else f"the processor, as {why.rstrip('.')}"
        yield "whisper", ok(f"“{listen.whisper}” loads, and runs on {where}.")

    def _voices(self) -> Diagnoses:
        if not self.settings.listen.voices:
            yield "voices", off("Voices are not told apart, as set.")
            return
        voices = Voices()
        voices.load(self.settings.listen.voice_model)
        error = voices.fault
        yield "voices", warn(error.cause, error.remedy) if error else ok("The voice model loads.")

    def _builtin(self) -> Diagnoses:
        claim = Claim(quote=FALSE_CLAIM, text=FALSE_CLAIM)
        with closing(Engines(self.settings.engine.model_copy(update={"name": "builtin"}))) as engines:
            engines.load()
            engines.spotting(live=False).score([claim.text])
            label = check(claim, Given([EVIDENCE]), engines.judging).label
        wrong = warn(f"They load, but called a false claim {label}.", f"Delete {paths.cache() / 'models'}.")
        yield "builtin_models", ok("They load, and catch a false claim.") if label == "FALSE" else wrong

    def _audio(self) -> Diagnoses:
        try:
            found = devices.sources()
            yield "sound_system", ok(f"It has {len(found)} source{'s' * (len(found) != 1)}.")
        except RedPenError as error:
            yield "sound_system", warn(error.cause, error.remedy)
        yield "audio", self._input()

    def _input(self) -> Status:
        names = self.settings.listen.inputs
        if any("://" in name for name in names):  # The address is not repeated: it may hold a stream key.
            return off("The input is a stream, which is opened only when a show starts.")
        source = show_input.resolve(names)
        if source.audio is None:
            return off("No sound is listened to.", "Choose a source with `redpen setup`.")
        if source.audio == ("obs",):
            return off("The input is OBS's program mix, which is heard only while Red Pen runs.")
        feeds = inputs.feeds(source.audio, {}, paced=True)
        levels = {
            feed.name: devices.level(feed.device.name)
            for feed in feeds
            if isinstance(feed, devices.DeviceFeed)
        }
        detail = " ".join(f"{name} is at {level:.0%}." for name, level in levels.items())
        if levels and max(levels.values()) < SILENCE:
            return warn(f"Silence: {detail}", "Speak or play something and try again, or run `redpen setup`.")
        return ok(detail or f"The input is the file {source.file}.")

    def _obs(self) -> Diagnoses:
        if not self.settings.obs.enabled:
            yield "obs", off("OBS is not used.")
            return
        url = self._running or f"http://127.0.0.1:{self.settings.server.port}/overlay"
        try:
            found = scenes.survey(self.settings.obs, url)
        except Absent as error:
            yield "obs", warn(error.cause, error.remedy)
        else:
            yield "obs", ok(f"Connected to OBS {found.version}.")
            yield "overlay", found.overlay

    def _ollama(self) -> Diagnoses:
        engine = self.settings.engine
        if engine.name == "builtin":
            yield "ollama", off("Not used: the engine is set to the built-in models.")
            return
        try:
            count = len(ollama_admin.installed(engine))
        except RedPenError as error:
            if engine.insists:
                raise
            yield "ollama", off(f"{error.cause} The built-in models are used instead.", error.remedy)
            return
        yield "ollama", ok(f"It answers at {engine.url}, and has {count} model{'s' * (count != 1)}.")
        with closing(Engines(engine)) as engines:
            try:
                engines.load(judging=False)
                yield "gemma", engines.status()
            except RedPenError as error:
                yield "gemma", fault(error.cause, error.remedy)

    def _library(self) -> Diagnoses:
        with closing(Retriever(self.settings.evidence.model_copy(update={"offline": True}))) as retriever:
            retriever.load()
            yield "library", retriever.status()["library"]

    def _search(self) -> Diagnoses:
        with closing(Retriever(self.settings.evidence)) as retriever:
            yield from retriever.try_providers().items()
            if not retriever.has_web:
                yield "web_search", off("It is off, so the library is the only evidence.")
            else:
                yield from providers.without_general_search(self.settings.evidence).items()

    def _services(self) -> Diagnoses:
        yield from services.tried(self.settings)

    def _javascript(self) -> Diagnoses:
        for name, oldest in RUNTIMES.items():
            if (version := _major_version(name)) >= oldest:
                yield "javascript", ok(f"YouTube addresses can use {name.title()} {version}.")
                return
        if shutil.which("qjs"):
            yield "javascript", ok("YouTube addresses can use QuickJS.")
        else:
            remedy = f"Install Deno from deno.com, or Node {RUNTIMES['node']} or later."
            yield "javascript", off("No runtime was found. Only YouTube addresses need one.", remedy)


def _major_version(name: str) -> int:
    """Zero for a program that is missing or does not run. As yt-dlp does, it looks beside Python first."""
    if program := shutil.which(name, path=sysconfig.get_path("scripts")) or shutil.which(name):
        with suppress(OSError, subprocess.SubprocessError):
            said = subprocess.run([program, "--version"], capture_output=True, timeout=20, check=True).stdout
            return int(match[1]) if (match := re.search(rb"(\d+)\.\d", said)) else 0
    return 0
