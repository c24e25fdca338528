"""Writes the archive beside each recording, off the playout's path."""

import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path

from redpen_obs.config import Settings
from redpen_obs.errors import RedPenError
from redpen_obs.journal import shows
from redpen_obs.records import Status
from redpen_obs.show import Show

log = logging.getLogger(__name__)


class Sidecars:
    def __init__(self, settings: Callable[[], Settings]) -> None:
        self._settings = settings
        self._writers: list[threading.Thread] = []
        self._one_at_a_time = threading.Lock()
        self._status: Status | None = None

    def recording_stopped(self, show: Show, path: str) -> None:
        if path and self._settings().archive.sidecars:
            writer = threading.Thread(target=self._write, args=(show.id, path), name="sidecars", daemon=True)
            self._writers = [*(thread for thread in self._writers if thread.is_alive()), writer]
            writer.start()

    def show_ended(self, show: Show) -> None:
        """Covers a recording that is still rolling, and a retraction that came after one stopped."""
        with show.reading() as state:
            recordings = dict.fromkeys(recording.path for recording in state.recordings)
        for path in recordings:
            self.recording_stopped(show, path)

    def finish(self, timeout_s: float) -> None:
        deadline = time.monotonic() + timeout_s
        for writer in self._writers:
            writer.join(max(0, deadline - time.monotonic()))

    def status(self) -> dict[str, Status]:
        return {"archive": self._status} if self._status else {}

    def _write(self, show_id: str, path: str) -> None:
        from redpen_obs import archive

        try:
            with self._one_at_a_time:
                folder = archive.write_beside(shows.load(show_id), Path(path), self._settings())
            self._status = Status(state="ok", detail=f"The archive is in {folder}.")
        except Exception as error:
            if not isinstance(error, RedPenError | OSError):
                log.exception("The archive was not written")
            remedy = f"Nothing is lost. Run `redpen export {show_id} --out FOLDER`."
            self._status = Status(state="warn", detail=f"The archive was not written: {error}", remedy=remedy)
