"""The spotting stage: sentences in, claims out."""

from redpen_obs.spot.builtin import typed_claim
from redpen_obs.spot.repeats import same_claim
from redpen_obs.spot.scanner import Scanner

__all__ = ["Scanner", "same_claim", "typed_claim"]
