"""Measures the library: time to index, time to search, and whether the deciding passage is found.

python -m bench.evidence.library DATA [--threads 1] [--misses]
"""

import argparse
import csv
import os
import re
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import numpy as np

from redpen_obs import paths
from redpen_obs.config.evidence import EvidenceSettings
from redpen_obs.evidence import Retriever, documents
from redpen_obs.evidence.ranking import Ranker
from redpen_obs.records import Claim, Ledger

HERE = Path(__file__).parent


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def claim_sets(data):
    """Each row names its deciding passage: a document for each subject (joined by +), and a heading."""
    labelled = rows_of(data / "judging" / "factbook-claims.tsv")
    keys = rows_of(HERE / "factbook_key.tsv")
    return {
        "factbook-claims.tsv": [{**key, "claim": labelled[int(key["row"]) - 1]["claim"]} for key in keys],
        "library_claims.tsv": rows_of(HERE / "library_claims.tsv"),
    }


def heading(passage):
    return passage.section.split(" > ")[-1]


def decides(row, passages):
    return all(
        any(re.fullmatch(title, p.title) and re.match(row["heading"], heading(p)) for p in passages)
        for title in row["documents"].split("+")
    )


def baseline(folder):
    """FTS5's own ranking of the same passages, with any of the claim's words."""
    passages = [
        passage
        for path in sorted(folder.iterdir())
        for passage in documents.read(path.read_bytes(), path.name)
    ]
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE t USING fts5 (body, tokenize = porter)")
    db.executemany("INSERT INTO t VALUES (?)", [(passage.in_context,) for passage in passages])

    def search(claim):
        match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", claim))
        rows = db.execute("SELECT rowid FROM t WHERE t MATCH ? ORDER BY rank LIMIT 5", (match,))
        return [passages[row - 1] for (row,) in rows]

    return search


def enlarge(index, scale):
    """Copies the passages under other titles, so that every word is `scale` times as common."""
    with closing(sqlite3.connect(index)) as db, db:
        (last,) = db.execute("SELECT max(id) FROM passages").fetchone()
        for copy in range(1, scale):
            values = {"last": last, "shift": last * copy, "name": f"region{copy}x"}
            db.execute(
                "INSERT INTO passages SELECT id + :shift, document,"
                " json_set(passage, '$.title', :name || document) FROM passages WHERE id <= :last",
                values,
            )
            db.execute(
                "INSERT INTO stems (rowid, title, heading, body)"
                " SELECT id + :shift, :name || document, heading, body"
                " FROM passages JOIN stems ON stems.rowid = id WHERE id <= :last",
                values,
            )
        db.execute("UPDATE documents SET passages = passages * ?", (scale,))


def clocks():
    """The time on the wall, and the CPU time of this process and its ended children."""
    return np.array([time.perf_counter(), time.process_time() + sum(os.times()[2:4])])


def measure(name, search, sets, show_misses):
    times = []
    for title, rows in sets.items():
        first = top_five = 0
        for row in rows:
            start = clocks()
            found = search(row["claim"])
            times.append(clocks() - start)
            first += decides(row, found[: len(row["documents"].split("+"))])
            top_five += decides(row, found[:5])
            if show_misses and not decides(row, found[:5]):
                print("  missed:", row["claim"], [f"{p.title}: {heading(p)}" for p in found[:4]])
        print(f"{name}, {title}: first {first}/{len(rows)}, in the top five {top_five}/{len(rows)}")
    for clock, (median, slow) in zip(
        ("wall", "CPU"), np.percentile(times, [50, 95], axis=0).T * 1000, strict=True
    ):
        print(f"{name}, {clock}: median {median:.0f} ms, 95th percentile {slow:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    sets = claim_sets(args.data)
    ranker = Ranker(args.threads)
    ranker.load()
    folder = args.data / "factbook"
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.multiple(paths, cache=lambda: Path(scratch), home=lambda: Path(scratch)),
        patch("redpen_obs.evidence.retriever.Ranker", lambda threads: ranker),
        closing(Retriever(EvidenceSettings(library=(folder,), offline=True))) as retriever,
    ):

        def search(claim):
            ledger = Ledger()
            retriever.search_library(Claim(quote=claim, text=claim), ledger)
            return ledger.evidence

        for what in ("index", "start again"):
            start = clocks()
            retriever.load()
            print("{}: {:.1f} s ({:.1f} s of CPU)".format(what, *(clocks() - start)))
        measure("Red Pen", search, sets, args.misses)
        enlarge(next(Path(scratch).glob("libraries/*.sqlite")), 10)
        measure("ten times the size", search, sets, False)
    measure("baseline", baseline(folder), sets, False)


if __name__ == "__main__":
    main()
