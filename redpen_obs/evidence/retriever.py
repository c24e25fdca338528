"""Searches the library and the web for a claim."""

from redpen_obs.config.evidence import EvidenceSettings
from redpen_obs.evidence import query
from redpen_obs.evidence.library import Library
from redpen_obs.evidence.library.search import Search as LibrarySearch
from redpen_obs.evidence.ranking import Ranker
from redpen_obs.records import Claim, Ledger, Search, Status, Trace, no_trace


class Retriever:
    has_web = False

    def __init__(self, settings: EvidenceSettings, trace: Trace = no_trace, threads: int = 2) -> None:
        self._library = Library(settings.library)
        self._ranker = Ranker(threads)

    def load(self) -> None:
        self._library.refresh()
        self._ranker.load()

    def search_library(self, claim: Claim, ledger: Ledger) -> None:
        with self._library.opened() as indexes:
            found = LibrarySearch(indexes, self._ranker).best(query.Query.of(claim.text), 8)
        for passage in found:
            ledger.add(passage)
        for purpose, text in query.searches(claim).items():
            ledger.record(
                Search(provider="library", purpose=purpose, query=text, outcome="found" if found else "empty")
            )

    def status(self) -> dict[str, Status]:
        return {"library": Status(state="ok")}

    def new_show(self) -> None:
        self._library.refresh()

    def close(self) -> None:
        pass
