"""What `redpen eval` does not measure: the baseline, and spoken claims through `redpen check`.

    python -m bench.verdicts DATA [--baseline]

The baseline is the public entailment model alone, deciding above 0.9 on each row's joined evidence.
"""

import argparse
from collections import Counter
from pathlib import Path

from bench import debate
from redpen_obs.evaluate import cases
from redpen_obs.models.entailment import Entailment

SURE = 0.9


def baseline(data):
    model = Entailment(threads=1, delta=None)
    for name in ("vitaminc-dev", "fever-symmetric-dev", "averitec-dev"):
        rows = cases.read(data / "judging" / f"{name}.jsonl").cases
        readings = model.read([(" ".join(p.text for p in row.evidence), row.claim.text) for row in rows])
        right = [
            row.expected == ("TRUE" if reading.supports > SURE else "FALSE",)
            for row, reading in zip(rows, readings, strict=True)
            if max(reading.supports, reading.contradicts) > SURE
        ]
        print(f"{name}: decided {len(right) / len(rows):.1%}, right {sum(right) / len(right):.1%}")


def spoken(path, library):
    rows = debate.table(path, "\t")
    checks, _ = debate.check_turns(
        [(f"Speaker {at % 2 + 1}", row["claim"]) for at, row in enumerate(rows)], library
    )
    counts = Counter()
    for row in rows:
        expected, label = row["expected"], debate.label_of(row["claim"], checks)
        settled, labelled = expected in ("TRUE", "FALSE"), label not in ("UNVERIFIED", "NONE")
        counts["TRUE and FALSE rows"] += settled
        counts["right"] += settled and label == expected
        counts["right but flagged"] += label == expected and any(
            c["flags"] for c in checks if c["quote"] == row["claim"]
        )
        counts["opposite"] += {expected, label} == {"TRUE", "FALSE"}
        counts["not spotted"] += settled and label == "NONE"
        counts["UNVERIFIED and NONE rows"] += expected in ("UNVERIFIED", "NONE")
        counts["of those labelled"] += expected in ("UNVERIFIED", "NONE") and labelled
    print(f"{path.name}: " + ", ".join(f"{name} {count}" for name, count in counts.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--baseline", action="store_true")
    args = parser.parse_args()
    if args.baseline:
        baseline(args.data)
        return
    own = [debate.CLAIMS / name for name in ("development.tsv", "held-out.tsv")]
    for path in (args.data / "judging" / "factbook-claims.tsv", *own):
        spoken(path, args.data / "factbook")


if __name__ == "__main__":
    main()
