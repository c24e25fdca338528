"""Errors that are worded for the people who use Red Pen."""


class RedPenError(Exception):
    """A fault with its cause and its remedy, each a plain sentence. Shown without a traceback."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}".strip()


class CheckFailed(RedPenError):
    """A check crashed, timed out or got an unusable answer. Its status is `failed`, never UNVERIFIED."""


class NotFound(RedPenError):
    """A command names a check, sentence or show that does not exist."""


class Conflict(RedPenError):
    """A command is well formed but not allowed in the present state."""
