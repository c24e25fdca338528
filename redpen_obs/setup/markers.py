"""What the data folder says about this installation: whether it is set up, and where its daemon runs."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from redpen_obs import paths


def is_first_run() -> bool:
    return not (paths.home() / "set-up").exists()


def mark_set_up() -> None:
    paths.home().mkdir(mode=0o700, parents=True, exist_ok=True)
    (paths.home() / "set-up").touch()


def daemon_lock() -> FileLock:
    """Held by the one daemon that uses this data folder."""
    return FileLock(paths.home() / "daemon.lock")


def announce(overlay_url: str) -> None:
    """Tells other commands where the daemon is, since `--port` may have moved it."""
    with suppress(OSError), paths.replacing(_address()) as scratch:
        scratch.write_text(overlay_url, encoding="utf-8")


def running_overlay() -> str | None:
    """The overlay's address, if a daemon is running. A file that a dead one left does not count."""
    with suppress(OSError):
        url = _address().read_text(encoding="utf-8")
        try:
            daemon_lock().acquire(timeout=0).lock.release()
        except Timeout:
            return url
    return None


def _address() -> Path:
    return paths.home() / "daemon.url"
