"""The CPU time of `redpen check` on one sentence, and how much of that the reader's loading is.

python -m bench.one_sentence [CHECKOUT OF A RELEASE]
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parents[1]
BRIEFING = HERE / "config" / "demo" / "briefing"
CHECK = ["-m", "redpen_obs", "check", "-", "--offline", "--engine", "builtin", "--library", str(BRIEFING)]
IMPORT_READER = "import onnxruntime; from redpen_obs.models import reader"


def cpu_s(arguments, home, checkout=HERE):
    """The median of five runs, after one that fills the caches."""
    times = []
    for _ in range(6):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(
            [sys.executable, *arguments],
            input=b"Portugal has a population of 45 million people.",
            env=os.environ | {"REDPEN_HOME": home, "PYTHONPATH": str(checkout)},
            cwd=checkout,
            capture_output=True,
            check=True,
        )
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return statistics.median(times[1:])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        print(f"check: {cpu_s(CHECK, home):.2f} s", flush=True)
        loaded = cpu_s(["-c", f"{IMPORT_READER}; reader.Reader(1).load()"], home)
        print(f"Loading the reader: {loaded - cpu_s(['-c', IMPORT_READER], home):.2f} s")
    for checkout in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as home:
            print(f"check in the release: {cpu_s(CHECK, home, Path(checkout).resolve()):.2f} s")
