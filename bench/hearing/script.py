"""Seeded sentences with numbers, spoken by three synthetic voices."""

import random
from dataclasses import dataclass

import numpy as np

from tests.rig import speech

SMALL = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
SMALL += [f"{stem}teen" for stem in ("thir", "four", "fif", "six", "seven", "eigh", "nine")]
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
TEMPLATES = (
    "The city closed {close} schools last year.",
    "Violent crime has fallen by {close} percent since {year}.",
    "Nearly {close} percent of households rent their home.",
    "We have hired {close} thousand nurses since {year}.",
    "The new railway will cost {large} dollars.",
    "This country has a population of {large} people.",
    "They spent {large} dollars on that program in {year}.",
    "The deficit grew from {large} to {large} dollars.",
    "Unemployment stands at {decimal} percent today.",
    "Inflation reached {decimal} percent in {year}.",
    "The economy grew by {decimal} percent, and wages by {decimal} percent.",
    "That law was passed in {year}.",
    "The average rent went up by {hundreds} dollars a month.",
    "There are {hundreds} bridges in need of repair.",
    "The waiting time is now {close} days, up from {close} days.",
)


@dataclass
class Line:
    text: str
    numbers: list[float]
    voice: str
    start: float = 0.0
    end: float = 0.0


def lines(count, seed):
    chance = random.Random(seed)
    made = []
    for index in range(count):
        first, *slots = TEMPLATES[index % len(TEMPLATES)].split("{")
        line = Line(first, [], chance.choice(list(speech.VOICES)))
        for kind, after in (slot.split("}") for slot in slots):
            words, value = _number(kind, chance)
            line.text += words + after
            line.numbers.append(value * (1000 if after.startswith(" thousand") else 1))
        made.append(line)
    chance.shuffle(made)
    return made


def perform(script, seed, gaps_s=(0.8, 1.6)):
    """The lines spoken in turn, at differing speeds. Sets each line's times."""
    chance = random.Random(seed)
    parts, at = [speech.silence(1)], 1.0
    for line in script:
        sound = speech.samples(line.text, line.voice, speed=chance.choice([0.95, 1.05, 1.15]))
        gap = speech.silence(chance.uniform(*gaps_s))
        line.start, line.end = at, at + len(sound) / speech.RATE
        at = line.end + len(gap) / speech.RATE
        parts += [sound, gap]
    return np.concatenate([*parts, speech.silence(2)])


def with_noise(sound, snr_db, seed):
    """Pink noise, `snr_db` below the speech."""
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(len(sound)))
    hertz = np.fft.rfftfreq(len(sound), 1 / speech.RATE)
    noise = np.fft.irfft(spectrum / np.sqrt(np.maximum(hertz, 50)), len(sound))
    return (sound + noise / noise.std() * sound[sound != 0].std() / 10 ** (snr_db / 20)).astype(np.float32)


def _number(kind, chance):
    if kind == "close":
        value = chance.choice([*range(13, 20), *range(30, 100, 10)])
    elif kind == "hundreds":
        value = chance.randrange(110, 990, 5)
    elif kind == "decimal":
        whole, tenths = chance.randrange(1, 20), chance.randrange(1, 10)
        return f"{_spell(whole)} point {SMALL[tenths]}", whole + tenths / 10
    elif kind == "year":
        value = chance.choice([*range(1960, 2000), *range(2010, 2026), *range(2010, 2026)])
        return f"{_spell(value // 100)} {_spell(value % 100)}", value
    else:
        words, value = _number(chance.choice(["close", "close", "decimal", "hundreds"]), chance)
        scale, size = chance.choice([("million", 1e6), ("billion", 1e9)])
        return f"{words} {scale}", value * size
    return _spell(value), value


def _spell(value):
    if value >= 100:
        return f"{SMALL[value // 100]} hundred" + (f" and {_spell(value % 100)}" if value % 100 else "")
    if value < 20:
        return SMALL[value]
    return TENS[value // 10] + (f"-{SMALL[value % 10]}" if value % 10 else "")
