"""Decides whether Whisper runs on CUDA, by a trial in a child process: a missing library aborts there."""

import subprocess
import sys
from pathlib import Path

import ctranslate2

TRIAL_LIMIT_S = 90


def choose(folder: Path) -> tuple[str, str]:
    """The device for the model in `folder`, "cuda" or "cpu", and why a card that is present is not used."""
    if not ctranslate2.get_cuda_device_count():
        return "cpu", "no NVIDIA card was found"
    try:
        trial = subprocess.run(
            [sys.executable, "-P", "-m", __name__, str(folder)],
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TRIAL_LIMIT_S,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return "cpu", f"the trial on the NVIDIA card took over {TRIAL_LIMIT_S} s"
    if trial.returncode:
        last_line = (trial.stderr.strip().splitlines() or [f"exit status {trial.returncode}"])[-1]
        return "cpu", f"the trial on the NVIDIA card failed: {last_line[:160]}"
    return "cuda", ""


def _trial(folder: Path) -> None:
    import numpy as np

    from redpen_obs.listen.recognizer import Recognizer
    from redpen_obs.listen.tape import RATE

    hum = (np.sin(np.arange(2 * RATE) / 10) / 4).astype(np.float32)
    Recognizer(folder, device="cuda", threads=1, language="en").hear(hum, 0.0)


if __name__ == "__main__":
    _trial(Path(sys.argv[1]))
