"""The records that pass between stages. All but the ledger are immutable."""

import datetime
import threading
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Protocol, Self

from pydantic import BaseModel, ConfigDict, Field

Label = Literal["TRUE", "FALSE", "MISLEADING", "UNVERIFIED"]
Reason = Literal[
    "supported",
    "contradicted",
    "overstated",
    "understated",
    "outdated",
    "missing_context",
    "unsupported",
    "source_not_found",
    "conflicting",
    "could_not_check",
]
Flag = Literal[
    "number_unsure",
    "speaker_inferred",
    "engines_disagree",
    "snippet_only",
    "incomplete_search",
    "planted_text",
]
"""`planted_text`: the claim or its evidence held instructions aimed at the checker, which were left out."""
Purpose = Literal["source", "supporting", "challenging"]

LABEL_OF: dict[Reason, Label] = {
    "supported": "TRUE",
    "contradicted": "FALSE",
    "overstated": "MISLEADING",
    "understated": "MISLEADING",
    "outdated": "MISLEADING",
    "missing_context": "MISLEADING",
    "unsupported": "UNVERIFIED",
    "source_not_found": "UNVERIFIED",
    "conflicting": "UNVERIFIED",
    "could_not_check": "UNVERIFIED",
}


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return self.model_copy(update=changes)


class Person(Record):
    name: str = Field(min_length=1, max_length=100)
    role: str = Field(default="", max_length=200)
    aliases: tuple[str, ...] = ()
    input: str | None = None
    """The OBS audio input that carries this person's voice."""


class Context(Record):
    """What is known about a show: the contents of its show file."""

    title: str = Field(default="", max_length=300)
    date: datetime.date | None = None
    place: str = Field(default="", max_length=300)
    description: str = Field(default="", max_length=5000)
    people: tuple[Person, ...] = Field(default=(), max_length=100)
    terms: tuple[str, ...] = Field(default=(), max_length=500)
    prepared: tuple[Annotated[str, Field(max_length=1000)], ...] = Field(default=(), max_length=500)
    """Claims to check before they are spoken."""


class Sentence(Record):
    """Times are seconds on the input's own timeline. Untimed text has zero for both."""

    id: str = ""
    """Issued by the pipeline; empty until then."""
    text: str
    start: float = 0.0
    end: float = 0.0
    speaker: str | None = None


class Claim(Record):
    id: str = ""
    """The id of its check. Issued by the pipeline; empty until then."""
    sentence: str | None = None
    """The id of the sentence in which the quote begins. A typed claim has none."""
    quote: str
    """The words as they were said."""
    text: str
    """The claim, worded to stand alone."""
    speaker: str | None = None
    date: datetime.date | None = None
    """The day it was said, as of which it is judged."""
    start: float = 0.0
    end: float = 0.0
    score: float = 1.0
    """Check-worthiness, from 0 to 1."""
    supporting_query: str = ""
    challenging_query: str = ""
    """The evidence stage writes whichever query is empty."""
    named_source: str | None = None
    """A source that the speaker cites, such as "a Lancet study"."""
    flags: tuple[Flag, ...] = ()


class Passage(Record):
    """A piece of a retrieved document."""

    title: str
    section: str = ""
    """The headings above it, outermost first, joined by " > "."""
    text: str
    """Prose, or one list item or table row a line. A row reads `Header: cell; Header: cell`."""
    url: str = ""
    """An http(s) address. A local document has none."""
    publisher: str = ""
    date: str = ""
    """When it was published: an ISO date, month or year."""
    retrieved: str = ""
    """The ISO date on which it was fetched or indexed."""
    kind: Literal["library", "page", "snippet", "fact_check", "paper"] = "library"
    provider: str = "library"
    purpose: Purpose = "supporting"
    retracted: bool = False
    score: float = 0.0
    """Relevance to the claim; higher is better, and comparable within a ledger."""

    @property
    def in_context(self) -> str:
        """The text behind its title and headings, so that it stands alone."""
        return ": ".join(part for part in (self.title, self.section, self.text) if part)


class Evidence(Passage):
    id: str


class Search(Record):
    """One query to one provider, and how it ended."""

    provider: str
    purpose: Purpose
    query: str
    outcome: Literal["found", "empty", "bad_key", "exhausted", "throttled", "outage", "timeout"]


class Ledger:
    """Everything retrieved for one claim. A verdict may cite nothing else. Safe across threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._evidence: dict[tuple[str, str], Evidence] = {}
        self._searches: list[Search] = []
        self.source_missing = False
        """A working search looked for the claim's named source and found none."""

    def add(self, passage: Passage) -> Evidence:
        """Issues the passage an id. One that is already here keeps the id it has."""
        with self._lock:
            issued = Evidence(**{**dict(passage), "id": f"E{len(self._evidence) + 1}"})
            return self._evidence.setdefault((passage.url, passage.in_context), issued)

    def record(self, search: Search) -> None:
        with self._lock:
            self._searches.append(search)

    def get(self, evidence_id: str) -> Evidence | None:
        return next((item for item in self.evidence if item.id == evidence_id), None)

    @property
    def evidence(self) -> list[Evidence]:
        """The most relevant first."""
        with self._lock:
            return sorted(self._evidence.values(), key=lambda item: -item.score)

    @property
    def searches(self) -> list[Search]:
        with self._lock:
            return list(self._searches)

    @property
    def complete(self) -> bool:
        """Whether a supporting and a challenging search both ran, on the web if the web was asked."""
        searches = self.searches
        asked = [search for search in searches if search.provider != "library"] or searches
        return {"supporting", "challenging"} <= {s.purpose for s in asked if s.outcome in ("found", "empty")}


class Verdict(Record):
    reason: Reason
    confidence: float = 0.0
    fact: str = ""
    """One line for the card."""
    explanation: str = ""
    """Why, for the producer."""
    cited: tuple[str, ...] = ()
    """Ledger ids, the deciding passage first."""
    quote: str = ""
    """The deciding words, verbatim from the first cited passage's text."""
    counter: tuple[str, ...] = ()
    """Ledger ids of counter-evidence that leaves the label alone."""
    rewrite: str = ""
    """A corrected wording of the claim."""
    flags: tuple[Flag, ...] = ()
    engine: str = ""
    model: str = ""
    prompt_tokens: int = 0
    output_tokens: int = 0

    @property
    def label(self) -> Label:
        return LABEL_OF[self.reason]


class Card(Record):
    """All that viewers see of a check."""

    check: str
    verdict: Label
    claim: str
    verbatim: bool = False
    """Whether `claim` is the speaker's own words. Only then may it stand in quotation marks."""
    speaker: str | None = None
    fact: str = ""
    source: str = ""
    source_date: str = ""
    automated: bool = False
    in_advance: bool = False
    correction: bool = False
    """The card withdraws the earlier `verdict` on this claim."""


class Score(Record):
    """One speaker's aired cards."""

    speaker: str
    counts: dict[Label, int]


class Frame(Record):
    """Everything on air at one moment."""

    card: Card | None = None
    cut: bool = False
    """Change at once, with no animation."""
    checking: bool = False
    """Show the "checking" bug."""
    scoreboard: tuple[Score, ...] = ()
    replay: bool = False


class Recording(Record):
    """A change in OBS's recording: at `at`, the file at `path` was `position_s` long."""

    state: Literal["rolling", "paused", "stopped", "lost"]
    path: str
    at: float
    """On `time.monotonic` as the link reports it; on the show's clock in the journal."""
    position_s: float
    fps: float


class Status(Record):
    """One light of the health strip."""

    state: Literal["ok", "warn", "fault", "off"]
    detail: str = ""
    remedy: str = ""


class Trace(Protocol):
    """Reports a step (a search, fetch, model call, rejection or gap) to the journal and the raw feed.

    Never blocks or raises. The data is small JSON with no secret or page body in it.
    """

    def __call__(self, kind: str, /, check: str | None = None, **data: Any) -> None: ...


def no_trace(kind: str, /, check: str | None = None, **data: Any) -> None:
    """The `Trace` of a stage that runs without a journal."""


class Mixer(Protocol):
    """What OBS knows about the sound. Answers come from memory, at once. Times are `time.monotonic`."""

    def levels(self, start: float, end: float) -> Mapping[str, Sequence[float]]:
        """Each audio input's linear level after its fader and mute, 20 a second, for the last 2 minutes."""

    def muted(self, name: str) -> bool | None:
        """Whether this input is muted or otherwise out of the program; None if that is not known."""

    def live(self) -> bool | None:
        """Whether OBS streams or records; None without OBS."""
