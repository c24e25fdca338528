"""The rotating log file."""

import logging
import threading
from logging.handlers import RotatingFileHandler

from redpen_obs import paths

FILE_BYTES = 2_000_000
OLD_FILES = 3


def start() -> None:
    """Only Red Pen's own records are kept: libraries log addresses and passwords."""
    path = paths.home() / "logs" / "redpen.log"
    path.parent.mkdir(parents=True, exist_ok=True)
    handler = RotatingFileHandler(path, maxBytes=FILE_BYTES, backupCount=OLD_FILES, encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(threadName)s %(name)s: %(message)s"))
    log = logging.getLogger("redpen_obs")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    logging.raiseExceptions = False  # A full disk must not fill the terminal too.

    def crashed(crash: threading.ExceptHookArgs) -> None:
        log.error("A thread crashed", exc_info=crash.exc_value)

    threading.excepthook = crashed
