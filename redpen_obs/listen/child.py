"""A child process that sends sound, and is killed when it falls silent."""

import subprocess
import threading
import time
from collections.abc import Sequence
from typing import Self

START_S = 20
STALL_S = 10


class Child:
    """Use it in a `with` block. Once `stop` is set or the child has stalled, reads come back short."""

    def __init__(self, command: Sequence[str], stop: threading.Event) -> None:
        self._process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        assert self._process.stdout
        self._pipe = self._process.stdout
        self._deadline = time.monotonic() + START_S
        threading.Thread(target=self._watch, args=[stop], name="capture-watchdog", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._process:
            self._process.kill()

    def line(self) -> bytes:
        return self._pipe.readline()

    def block(self, size: int) -> bytes | None:
        data = self._pipe.read(size)
        self._deadline = time.monotonic() + STALL_S
        return data if len(data) == size else None

    def _watch(self, stop: threading.Event) -> None:
        while not stop.wait(0.5) and self._process.returncode is None and time.monotonic() < self._deadline:
            pass
        self._process.kill()
