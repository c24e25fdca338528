"""Remembers recent answers."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Generic, TypeVar

from redpen_obs.evidence.web.http import TimedOut

T = TypeVar("T")

KEEP_S = 1800


class Memo(Generic[T]):
    """Threads that ask for the same thing at once share one request. Failures are not remembered."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._lock = threading.Lock()
        self._entries: dict[Hashable, tuple[float, Future[T]]] = {}

    def get(self, key: Hashable, make: Callable[[], T], deadline: float) -> T:
        mine: Future[T] = Future()
        with self._lock:
            now = time.monotonic()
            made, future = self._entries.pop(key, (now, mine))
            if now - made > KEEP_S or (future.done() and future.exception()):
                made, future = now, mine
            self._entries[key] = made, future
            if len(self._entries) > self._size:
                del self._entries[next(iter(self._entries))]
        if future is mine:
            try:
                mine.set_result(make())
            except Exception as error:
                mine.set_exception(error)
        try:
            return future.result(max(deadline - time.monotonic(), 0))
        except TimeoutError:
            raise TimedOut("no answer in time") from None
