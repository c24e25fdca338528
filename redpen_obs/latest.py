"""A value that one thread sets and others follow."""

import threading
from typing import Generic, TypeVar

T = TypeVar("T")


class Latest(Generic[T]):
    """Holds only the newest value, so a slow follower costs the setter nothing."""

    def __init__(self, value: T) -> None:
        self._changed = threading.Condition()
        self._value = value
        self._version = 1

    @property
    def value(self) -> T:
        return self._value

    def set(self, value: T) -> None:
        """Wakes the followers, unless the value is the one they already have."""
        with self._changed:
            if value != self._value:
                self._value = value
                self._version += 1
                self._changed.notify_all()

    def wait(self, seen: int, timeout_s: float) -> tuple[int, T]:
        """The version and value, once the version is not `seen` (start with 0) or the time is up."""
        with self._changed:
            self._changed.wait_for(lambda: self._version != seen, timeout_s)
            return self._version, self._value
