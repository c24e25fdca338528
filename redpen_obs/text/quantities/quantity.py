"""A number with its unit and the words that loosen it."""

from dataclasses import dataclass
from typing import Literal

Hedge = Literal["", "about", "nearly", "over", "under", "just_over", "just_under", "at_least", "at_most"]

CALENDAR = frozenset({"year", "decade", "date"})


@dataclass(frozen=True)
class Quantity:
    value: float
    """In `unit`, with scales applied. Fractions and "one in five" are percentages."""
    unit: str
    """A name from `units.UNITS`, "year", "decade", "date" (a day of the month), "rank", or "" for a count."""
    start: int
    end: int
    """Offsets of the number with its unit."""
    step: float = 1.0
    """The place of the last significant digit: 0.1 for "6.5", a million for "39 million"."""
    hedge: Hedge = ""
    hedge_start: int = 0
    """The offset at which the hedge begins; `start` if there is none."""
    high: float | None = None
    """The top of a range, whose bottom is `value`."""
    per: float = 0.0
    """The base of a rate, such as 1,000 in "7 births per 1,000"."""
    vague: bool = False
    """No number was said, as in "double digits" or "millions"."""

    @property
    def is_time(self) -> bool:
        """Whether this is a point in the calendar, as opposed to an amount."""
        return self.unit in CALENDAR

    @property
    def is_bound(self) -> bool:
        """Whether this sets only a floor or a ceiling."""
        return self.hedge in ("over", "under", "at_least", "at_most")
