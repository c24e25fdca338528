"""Runs a benchmark of this checkout on the product of another, such as a release.

python -m bench.beside CHECKOUT bench.hearing.broadcast DATA --no-baseline
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

if __name__ == "__main__":
    checkout, *benchmark = sys.argv[1:]
    with tempfile.TemporaryDirectory() as first:
        Path(first, "redpen_obs").symlink_to(Path(checkout, "redpen_obs").resolve())
        places = {
            "PYTHONPATH": os.pathsep.join([first, str(Path(__file__).parents[1])]),
            "PYTHONSAFEPATH": "1",
        }
        sys.exit(subprocess.call([sys.executable, "-m", *benchmark], env=os.environ | places))
