"""Kills a busy daemon at random moments: `python -m bench.show.kills [KILLS]`."""

import sys
import tempfile
from pathlib import Path

from tests.rig import crashes

if __name__ == "__main__":
    kills = int(sys.argv[1]) if sys.argv[1:] else 50
    with tempfile.TemporaryDirectory() as scratch:
        acknowledged, lost = crashes.kill_repeatedly(Path(scratch, "home"), kills, seed=0)
    print(f"{kills} kills, {acknowledged} acknowledged decisions, {len(lost)} lost", *lost, sep="\n")
