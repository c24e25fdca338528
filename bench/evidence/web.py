"""Measures web evidence against local servers: what pages add to snippets, the timebox and Wikipedia's limit.

python -m bench.evidence.web DATA [--wikipedia-minutes 3] [--misses]
"""

import argparse
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from bench.evidence.library import HERE, rows_of
from redpen_obs import paths
from redpen_obs.evidence import Retriever, words
from redpen_obs.records import Claim, Ledger
from redpen_obs.text import sentences
from tests.rig.web import PROVIDERS, LocalWeb

SNIPPET_CHARS = 160


class Engine(LocalWeb):
    """Always gives five results, so that four of them are the wrong page."""

    def __init__(self, tailored):
        super().__init__()
        self.tailored = tailored

    def matching(self, query, keep=None):
        wanted = stems(query)
        found = sorted(self.entries, key=lambda entry: -len(wanted & stems(entry.text)))[:5]
        for entry in found:
            parts = sentences.split(entry.text)
            best = max(parts, key=lambda part: len(wanted & stems(part))) if self.tailored else entry.text
            entry.snippet = best[:SNIPPET_CHARS]
        return found


def stems(text):
    return {words.stem(token) for token in words.tokens(text) if token.lower() not in words.filler()}


def check(retriever, text, timebox_s=20):
    ledger, start = Ledger(), time.monotonic()
    retriever.search_web(Claim(quote=text, text=text), ledger, start + timebox_s)
    return ledger, time.monotonic() - start


def reach(data, name, *, fetch, tailored, show_misses):
    """A claim's marker is a few words of its deciding sentence."""
    rows = rows_of(HERE / "page_claims.tsv")
    with Engine(tailored) as web:
        for path in sorted((data / "pages").glob("*.html")):
            text = path.with_suffix(".txt").read_text(encoding="utf-8")
            web.publish(path.stem, text, url=web.serve(f"/{path.stem}", path.read_bytes()))
        with closing(Retriever(web.settings("searxng", fetch_pages=fetch))) as retriever:
            retriever.load()
            ranks, times = [], []
            for row in rows:
                ledger, seconds = check(retriever, row["claim"])
                holding = [row["page"] in p.url and row["marker"] in p.text for p in ledger.evidence]
                ranks.append(holding.index(True) if any(holding) else 99)
                times.append(seconds)
                if show_misses and ranks[-1] > 2:
                    print(f"  rank {ranks[-1]}:", row["claim"], [p.text[:50] for p in ledger.evidence[:3]])
    print(
        f"{name}: in the ledger {sum(rank < 99 for rank in ranks)}/{len(rows)},",
        f"in its top three {sum(rank < 3 for rank in ranks)};",
        f"median {statistics.median(times):.2f} s, slowest {max(times):.2f} s",
    )


def timebox():
    with LocalWeb() as web, closing(Retriever(web.settings(*PROVIDERS))) as retriever:
        for provider in PROVIDERS:
            web.behave(provider, "hang")
        for box_s in (2, 20):
            seconds = check(retriever, "The measles vaccine is 97% effective.", box_s)[1]
            print(f"every provider hanging: {seconds:.2f} s of a {box_s} s timebox")


def wikipedia(minutes):
    towns = [f"Town{number}" for number in range(6 * minutes)]
    with LocalWeb() as web, closing(Retriever(web.settings("wikipedia"))) as retriever:
        retriever.load()
        ledgers, start = [], time.monotonic()
        for number, town in enumerate(towns):
            web.entries.clear()
            web.publish(town, f"{town} has a population of {40 + number},000.")
            time.sleep(max(start + 10 * number - time.monotonic(), 0))
            ledgers.append(check(retriever, f"{town} has a population of 90,000.")[0])
        print(
            f"Wikipedia with no contact, six claims a minute: {sum(bool(one.evidence) for one in ledgers)}",
            f"of {len(towns)} got evidence, {sum(one.complete for one in ledgers)} had both searches,",
            f"{sum(any(p.kind == 'page' for p in one.evidence) for one in ledgers)} a whole article;",
            f"{sum(request.status == 429 for request in web.requests)} requests refused",
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--wikipedia-minutes", type=int, default=0)
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, patch.object(paths, "home", lambda: Path(scratch)):
        reach(args.data, "pages", fetch=True, tailored=False, show_misses=args.misses)
        reach(args.data, "snippets: the page's opening", fetch=False, tailored=False, show_misses=False)
        reach(args.data, "snippets: the best sentence", fetch=False, tailored=True, show_misses=False)
        timebox()
        if args.wikipedia_minutes:
            wikipedia(args.wikipedia_minutes)


if __name__ == "__main__":
    main()
