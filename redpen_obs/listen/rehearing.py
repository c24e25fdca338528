"""A second, more careful hearing of the numbers in a claim."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from redpen_obs.listen.tape import RATE, Sound
from redpen_obs.text import quantities

if TYPE_CHECKING:
    from redpen_obs.listen.recognizer import Recognizer


@dataclass(frozen=True)
class Rehearing:
    unsure: bool = False
    readings: tuple[str, ...] = ()
    """When unsure: the words as first heard, and then the other reading."""


def rehear(recognizer: "Recognizer", sound: Sound, text: str, vocabulary: str) -> Rehearing:
    heard = set(quantities.numbers(text))
    readings = recognizer.readings(sound, max(15, math.ceil(len(sound) / RATE) + 3), vocabulary)
    for reading, score in readings:
        if not heard <= set(quantities.numbers(reading)) and score > readings[0][1] - 1.5:
            return Rehearing(True, (text, reading))
    return Rehearing()
