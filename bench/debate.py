"""Whole debates through `redpen check`: speed, stray labels, and planted claims.

    python -m bench.debate DATA

The debates are hardly about the Factbook, so every label but UNVERIFIED that they get is printed to be read.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CLAIMS = Path(__file__).parent / "claims"


def table(path, delimiter):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def check(path, library):
    """The checks of a file, and the seconds that the whole command took."""
    command = [sys.executable, "-m", "redpen_obs", "check", str(path), "--json", "--library", str(library)]
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as home:
        output = subprocess.run(
            [*command, "--offline", "--engine", "builtin"],
            env={**os.environ, "REDPEN_HOME": home},
            stdout=subprocess.PIPE,
            check=True,
        ).stdout
    return json.loads(output)["checks"], time.monotonic() - started


def check_turns(turns, library):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "transcript.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("speaker", "text"), *turns])
        return check(path, library)


def label_of(claim, checks):
    labels = [c["verdict"] for c in checks if c["quote"] == claim]
    return min(labels, key=lambda label: label == "UNVERIFIED", default="NONE")


def print_labels(name, checks):
    labelled = [c for c in checks if c["verdict"] != "UNVERIFIED"]
    print(f"{name}: {len(checks)} claims spotted, {len(labelled)} with a label or failed")
    for c in labelled:
        print(f"  {c['verdict']}: {c['claim']}\n    {c['fact'] or c['explanation']}")


def length_s(rows):
    """The transcript's clock starts again in each of its parts."""
    stamps = [
        sum(int(part) * 60**at for at, part in enumerate(reversed(row["minute"].split(":")))) for row in rows
    ]
    return sum(
        now for now, following in zip(stamps, [*stamps[1:], -600], strict=True) if following < now - 300
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    library, vice = data / "factbook", data / "transcripts" / "debate-2020-vice.csv"
    rows, planted = table(vice, ","), table(CLAIMS / "planted.tsv", "\t")

    turns = [(row["speaker"], row["text"]) for row in rows]
    for index, row in enumerate(planted):
        turns.insert((index + 1) * len(rows) // (len(planted) + 1) + index, ("Guest", row["claim"]))
    checks, _ = check_turns(turns, library)  # Also builds the index, so that the timed run finds it.
    missed = [(row, label) for row in planted if (label := label_of(row["claim"], checks)) != row["expected"]]
    print(f"Planted claims decided rightly: {len(planted) - len(missed)} of {len(planted)}")
    for row, label in missed:
        print(f"  {label}, expected {row['expected']}: {row['claim']}")

    checks, seconds = check(vice, library)
    print_labels(vice.name, checks)
    print(
        f"  {length_s(rows)} s of debate in {seconds:.1f} s: {length_s(rows) / seconds:.0f} times real time"
    )
    print_labels("debate-2016-first.tsv", check(data / "transcripts" / "debate-2016-first.tsv", library)[0])


if __name__ == "__main__":
    main()
