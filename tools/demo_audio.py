"""Speaks config/demo/script.txt into config/demo/debate.ogg: `python -m tools.demo_audio`."""

import re

import av
import numpy as np

from redpen_obs import paths
from tests.rig import speech

VOICES = {"Host": "ljspeech", "Guest": "john"}
SPEEDS = {"Host": 1.0, "Guest": 0.85}


def main():
    folder = paths.bundled("config", "demo")
    parts = [speech.silence(1)]
    for line in (folder / "script.txt").read_text(encoding="utf-8").splitlines():
        role, _, text = line.partition(": ")
        text = re.sub(r"\b20(\d\d)\b", r"twenty \1", text)  # As people say a year.
        parts += [speech.samples(text, VOICES[role], gap_s=0.7, speed=SPEEDS[role]), speech.silence(1)]
    frame = av.AudioFrame.from_ndarray(np.concatenate(parts)[None], format="flt", layout="mono")
    frame.sample_rate = speech.RATE
    with av.open(folder / "debate.ogg", "w") as file:
        file.metadata["comment"] = "Synthetic voices: Piper's ljspeech and john."
        stream = file.add_stream("libopus", rate=speech.RATE, layout="mono", bit_rate=24_000)
        file.mux([*stream.encode(frame), *stream.encode(None)])


if __name__ == "__main__":
    main()
