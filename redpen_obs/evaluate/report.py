"""An evaluation's figures as text."""

from collections.abc import Iterator, Mapping
from typing import Any

_SPOTTING = {"precision": "Spotted and check-worthy", "recall": "Check-worthy and spotted", "f1": "F1"}
_JUDGING = {
    "decided": "Decided (TRUE or FALSE)",
    "precision": "Right, of those decided",
    "recall": "Right, of the TRUE and FALSE rows",
    "opposite": "Given the opposite label",
    "unfounded": "Labelled, but UNVERIFIED or NONE",
    "wrong_unflagged": "Decided wrongly with no flag",
    "right_but_flagged": "Flagged, of the right labels",
}


def lines(scores: Mapping[str, Any], *, misses: bool) -> Iterator[str]:
    yield f"{scores['file']}: {scores['task']}, {scores['rows']} rows"
    captions = (_SPOTTING if scores["task"] == "spotting" else _JUDGING) | {"failed": "Failed"}
    figures = {caption: _figure(scores[key]) for key, caption in captions.items()}
    figures["Seconds a row"] = "median {median}, 95th percentile {p95}".format(**scores["latency_s"])
    for kind, spread in scores.get("tokens", {}).items():
        if spread["max"]:
            figures[f"{kind.title()} tokens"] = "mean {mean}, most {max}".format(**spread)
    yield from (f"  {caption:<36}{figure}" for caption, figure in figures.items())
    answers = sorted({answer for row in scores["confusion"].values() for answer in row})
    yield "\n" + _row("Expected \\ answered", *answers)
    for expected, row in scores["confusion"].items():
        yield _row(expected, *(row.get(answer, 0) for answer in answers))
    if scores["calibration"]:
        yield "\n" + _row("Confidence", "rows", "mean", "worthy" if scores["task"] == "spotting" else "right")
    for band in scores["calibration"]:
        yield _row(
            f"{band['from']} to {band['to']}",
            band["rows"],
            _figure(band["confidence"]),
            _figure(band["right"]),
        )
    for miss in scores["misses"] if misses else ():
        yield "\n  {answer}, expected {expected}: {claim}\n    {why}".format(**miss).rstrip()


def _figure(value: float | None) -> str:
    return "-" if value is None else str(value) if isinstance(value, int) else f"{value:.1%}"


def _row(head: str, *cells: object) -> str:
    return f"  {head:<22}" + "".join(f"{cell!s:>12}" for cell in cells)
