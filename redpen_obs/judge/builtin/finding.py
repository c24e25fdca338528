"""What one passage says of a claim."""

from dataclasses import dataclass

from redpen_obs.records import LABEL_OF, Evidence, Label, Reason
from redpen_obs.text.quantities import Fit

REASON_OF: dict[Fit, Reason] = {
    "agrees": "supported",
    "overstated": "overstated",
    "understated": "understated",
    "contradicts": "contradicted",
}


@dataclass(frozen=True)
class Finding:
    reason: Reason
    confidence: float
    evidence: Evidence
    quote: str
    fact: str
    explanation: str
    rewrite: str = ""
    also: tuple[Evidence, ...] = ()
    """Further passages that the finding rests on."""
    computed: bool = True
    """Code compared the figures, as opposed to a model reading the words."""
    year: int = 0
    """The year of the source's figure, if known."""

    @property
    def label(self) -> Label:
        return LABEL_OF[self.reason]
