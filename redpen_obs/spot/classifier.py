"""Scores how much a sentence deserves a check. `training/train_checkworthy.py` made the weights."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from redpen_obs.models.encoder import Encoder

BASE = "sentence-transformers/all-MiniLM-L12-v2"
WEIGHTS = Path(__file__).with_name("checkworthy.safetensors")
CHECKWORTHY = 2
"""The other classes are "not factual" and "factual but unimportant"."""


class Classifier:
    def __init__(self, threads: int) -> None:
        self._encoder = Encoder(BASE, threads=threads, delta=WEIGHTS)

    def score(self, texts: Sequence[str]) -> list[float]:
        """From 0 to 1, for English."""
        odds = np.exp(self._encoder.classify(texts, max_tokens=96))
        return [float(row[CHECKWORTHY] / row.sum()) for row in odds]
