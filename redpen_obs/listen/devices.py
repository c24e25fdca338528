"""Sound devices: which there are, and the sound from one of them."""

import difflib
import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import IO, Any

import numpy as np
import soxr

from redpen_obs.errors import RedPenError
from redpen_obs.listen.hosts import Source
from redpen_obs.listen.tape import RATE, Sound, meter

__all__ = ["Device", "Source", "choose", "level", "sources"]

STALL_S = 10
_LIST_THEM = "`redpen devices` lists them."
_DEFAULT_NAMES = ("default", "pulse", "pipewire")


def sources(measure: bool = False) -> list[Source]:
    """Every source that can be captured now. With `measure`, each is listened to for a second."""
    with _child([], threading.Event()) as (pipe, _):
        header = _header(pipe)
    if "sources" not in header:
        raise RedPenError(
            header.get("cause", "The sound system did not answer."),
            header.get("remedy") or "Restart it, or give a file or a stream as the input.",
        )
    found = [Source(**source) for source in header["sources"]]
    if not (measure and found):
        return found
    with ThreadPoolExecutor(min(len(found), 16), "level") as pool:
        return list(pool.map(_measured, found))


def level(name: str) -> float:
    """The loudest that a source gets in one second, from 0 to 1."""
    return _peak(choose([name])[0])


def choose(names: Sequence[str]) -> list[Source]:
    """The sources with these names, or parts of names. With no names, the system's defaults."""
    found = sources()
    chosen = [_named(name, found) for name in names] if names else [s for s in found if s.default]
    if not chosen:
        raise RedPenError(
            "This computer has no default sound input." if found else "This computer has no sound input.",
            f"Connect one and name it with --input, or give a file, a stream or `none`. {_LIST_THEM}",
        )
    return list(dict.fromkeys(chosen))


def answers_to(source: Source, name: str) -> bool:
    wanted = name.strip().casefold()
    return wanted in source.name.casefold() or wanted in source.label.casefold()


def _named(name: str, found: Sequence[Source]) -> Source:
    wanted = name.strip().casefold()
    matches = [source for source in found if wanted in (source.name.casefold(), source.label.casefold())][:1]
    if not matches and wanted in _DEFAULT_NAMES:
        matches = sorted((source for source in found if source.default), key=lambda s: s.loopback)[:1]
    matches = matches or [source for source in found if answers_to(source, name)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        choices = "; ".join(source.name for source in matches)
        raise RedPenError(f"Several sound devices match {name!r}: {choices}.", "Give more of the name.")
    near = difflib.get_close_matches(name, [text for s in found for text in (s.name, s.label)], 1)
    hint = f"Did you mean {near[0]!r}? " if near else ""
    raise RedPenError(f"There is no sound device or file called {name!r}.", hint + _LIST_THEM)


class Device:
    """A feed that only ever captures the one source it was made for."""

    live = True
    duration_s = None

    def __init__(self, source: Source) -> None:
        self.source = source
        self.name = source.label

    def blocks(self, stop: threading.Event) -> Generator[Sound, None, None]:
        with _child([self.source.host, self.source.name], stop) as (pipe, alive):
            header = _header(pipe)
            if "rate" in header:
                rate, channels = header["rate"], header["channels"]
                resampler = soxr.ResampleStream(rate, RATE, 1)
                size = 4 * channels * (rate // 25)
                while len(data := pipe.read(size)) == size:
                    alive()
                    # Not the mean: on a surround output or a mixing desk, most channels are silent.
                    mono = np.frombuffer(data, np.float32).reshape(-1, channels).sum(axis=1) / min(
                        channels, 2
                    )
                    yield resampler.resample_chunk(mono)
        raise RedPenError(
            f"The sound device {self.name} is gone or cannot be opened. {header.get('cause', '')}".strip(),
            "Reconnect it, and check that Red Pen may use the microphone. "
            "Listening resumes when it is back; no other device is used meanwhile.",
        )


def _measured(source: Source) -> Source:
    with suppress(RedPenError):
        return replace(source, level=_peak(source))
    return source


def _peak(source: Source) -> float:
    peak, heard = 0.0, 0
    with closing(Device(source).blocks(threading.Event())) as blocks:
        for block in blocks:
            peak, heard = max(peak, meter(block)), heard + len(block)
            if heard >= RATE:
                break
    return peak


def _header(pipe: IO[bytes]) -> dict[str, Any]:
    try:
        return dict(json.loads(pipe.readline()))
    except ValueError:
        return {}


@contextmanager
def _child(arguments: list[str], stop: threading.Event) -> Iterator[tuple[IO[bytes], Callable[[], None]]]:
    """A sound host's output, and a function to call on each sign of life. A silent child is killed."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "redpen_obs.listen.hosts", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    assert process.stdout
    deadline = time.monotonic() + 2 * STALL_S

    def alive() -> None:
        nonlocal deadline
        deadline = time.monotonic() + STALL_S

    def watch() -> None:
        while not stop.wait(0.5) and process.returncode is None and time.monotonic() < deadline:
            pass
        process.kill()

    threading.Thread(target=watch, name="device-watchdog", daemon=True).start()
    with process:
        try:
            yield process.stdout, alive
        finally:
            process.kill()
