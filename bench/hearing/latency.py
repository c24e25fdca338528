"""Seconds from the end of a spoken sentence to its text, paced in real time, beside the baseline.

python -m bench.hearing.latency DATA [--only synthetic|broadcast] [--no-baseline] [--cpu-clock]
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from bench.hearing import script
from bench.hearing.common import baseline, listen, replay
from tests.rig import speech

OPINIONS = (
    "I think that the voters deserve much better.",
    "Thank you for the question.",
    "My opponent has never run a hospital.",
    "What will you do about the cost of housing?",
    "That is simply not true, and she knows it.",
    "We are going to finish the job that we started.",
    "Our schools are the best in the region.",
    "Let me come back to that in a moment.",
    "The factory closed while he was the governor.",
    "Nobody should have to wait that long for a doctor.",
)


def report(name, delays):
    median, p95 = np.percentile(delays, [50, 95])
    prompt = np.mean(np.array(delays) <= 1.5)
    print(f"  {name:9} median {median:.2f} s, p95 {p95:.2f} s, {prompt:.0%} within 1.5 s (n={len(delays)})")


def delays(ends, heard, slack_s):
    """For each end of a sentence, the wait for the first text that reaches it."""
    return [next((h.at for h in heard if h.sentence.end >= end - slack_s), np.inf) - end for end in ends]


def synthetic(folder, hear, compare):
    """Fifty sentences whose ends are known exactly, with pauses of 0.3 to 1.2 s between them."""
    lines = script.lines(40, seed=3)
    for index, text in enumerate(OPINIONS):
        lines.insert(index * 5, script.Line(text, [], list(speech.VOICES)[index % 3]))
    sound = script.with_noise(script.perform(lines, seed=3, gaps_s=(0.3, 1.2)), 25, seed=3)
    path, ends = speech.write(folder / "latency.wav", sound), [line.end for line in lines]
    print("Synthetic speech")
    report("Red Pen", delays(ends, hear(path), 0.6))
    if compare:
        report("Baseline", delays(ends, baseline(path), 0))


def broadcast(path, hear, compare):
    """The reference's times are seconds out, so a sentence ends where the listener times its last word."""
    heard = hear(path)
    print("Broadcast")
    report("Red Pen", [item.at - item.sentence.end for item in heard])
    if compare:
        report("Baseline", delays([item.sentence.end for item in heard], baseline(path), 0))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["synthetic", "broadcast"])
    parser.add_argument("--no-baseline", action="store_true")
    parser.add_argument("--cpu-clock", action="store_true", help="simulate the pace, for a busy machine")
    options = parser.parse_args()
    hear = replay if options.cpu_clock else partial(listen, paced=True)
    if options.only != "broadcast":
        with tempfile.TemporaryDirectory() as folder:
            synthetic(Path(folder), hear, not options.no_baseline)
    if options.only != "synthetic":
        broadcast(options.data / "speech" / "town-hall.mp3", hear, not options.no_baseline)


if __name__ == "__main__":
    main()
