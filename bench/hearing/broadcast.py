"""CPU time, word errors, delay and voices on two clips of a broadcast, beside the baseline.

The clock is simulated: only sound and CPU time advance it, as on a free core.

python -m bench.hearing.broadcast DATA [--clip town-hall] [--no-baseline] [--release CHECKOUT]
"""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import time
from difflib import SequenceMatcher
from functools import partial
from itertools import accumulate
from pathlib import Path

import jiwer
import numpy as np

from bench.hearing.common import Heard, baseline, replay
from bench.hearing.voices import SHORTEST_S, main_speaker, right
from redpen_obs.models import whisper
from redpen_obs.records import Sentence

IN_THE_RELEASE = """
import json, sys, time
from bench.hearing.common import replay
began = time.process_time()
heard = [(one.sentence.model_dump(), one.at) for one in replay(sys.argv[1])]
print(json.dumps([heard, time.process_time() - began]))
"""


def words(text):
    return re.findall(r"[\w']+", text.lower().replace("’", "'"))


def ends_found(reference, heard):
    """How many of the reference's sentences end within a word of where a heard one does."""
    reference, heard = ([words(text) for text in texts] for texts in (reference, heard))
    said, written = ([word for text in texts for word in text] for texts in (reference, heard))
    place = {}
    for _, start, end, first, last in SequenceMatcher(None, said, written, autojunk=False).get_opcodes():
        place |= {at: min(start + at - first, end) for at in range(first, last + 1)}
    cuts = [place[at] for at in accumulate(map(len, heard))]
    return sum(any(abs(cut - end) <= 1 for cut in cuts) for end in accumulate(map(len, reference)))


def timed(hear, clip):
    began = time.process_time()
    return hear(clip), time.process_time() - began


def by_the_release(checkout, clip):
    """What another checkout's own benchmark hears, and its CPU time."""
    command = [sys.executable, "-c", IN_THE_RELEASE, str(clip.resolve())]
    env = os.environ | {"PYTHONPATH": str(checkout.resolve())}
    heard, cpu_s = json.loads(subprocess.check_output(command, cwd=checkout, env=env))
    return [Heard(Sentence(**sentence), at) for sentence, at in heard], cpu_s


def measure(name, hear, clip, rows):
    heard, cpu_s = hear(clip)
    cpu = cpu_s / heard[-1].sentence.end
    texts = [row["text"] for row in rows], [item.sentence.text for item in heard]
    errors = jiwer.wer(*(" ".join(words(" ".join(side))) for side in texts))
    print(f"{clip.stem}, {name}: {cpu:.3f} CPU seconds a second, word error rate {errors:.3f}", flush=True)
    return heard


def report_sentences(heard, rows):
    sentences = [item.sentence for item in heard]
    median, p90 = np.percentile([item.at - item.sentence.end for item in heard], [50, 90])
    found = ends_found([row["text"] for row in rows], [sentence.text for sentence in sentences])
    print(f"  {len(heard)} sentences, with {found} of the reference's {len(rows)} ends")
    print(f"  Delay: median {median:.2f} s, 90th percentile {p90:.2f} s")
    turns = [(float(row["start"]), float(row["end"]), row["speaker"]) for row in rows]
    long = [sentence for sentence in sentences if sentence.end - sentence.start >= SHORTEST_S]
    pairs = [(main_speaker(turns, sentence), sentence.voice) for sentence in long if sentence.voice]
    voices, speakers = {sentence.voice for sentence in sentences} - {None}, {turn[2] for turn in turns}
    print(f"  {len(voices)} voices for {len(speakers)} speakers")
    print(f"  Of {len(long)} long sentences, {len(pairs)} have a voice and {right(pairs)} the right one")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--clip")
    parser.add_argument("--no-baseline", action="store_true")
    parser.add_argument("--release", type=Path, metavar="CHECKOUT", help="Measure this checkout too.")
    options = parser.parse_args()
    whisper.graphs(whisper.prepare("base"))
    versions = {"Red Pen": partial(timed, replay)}
    if options.release:
        versions["the release"] = partial(by_the_release, options.release)
    delays = {version: [] for version in versions}
    for name in [options.clip] if options.clip else ["town-hall", "town-hall-2"]:
        clip = options.data / "speech" / f"{name}.mp3"
        with clip.with_name(f"{name}-speakers.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        for version, hear in versions.items():
            report_sentences(heard := measure(version, hear, clip, rows), rows)
            delays[version] += [item.at - item.sentence.end for item in heard]
        if not options.no_baseline:
            measure("baseline", partial(timed, partial(baseline, threads=1)), clip, rows)
    for version, waits in delays.items():
        median, p90 = np.percentile(waits, [50, 90])
        print(f"All sentences, {version}: median {median:.2f} s, 90th percentile {p90:.2f} s")


if __name__ == "__main__":
    main()
