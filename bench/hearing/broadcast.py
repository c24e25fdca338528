"""CPU time, word errors, delay and voices on two clips of a broadcast, beside the baseline.

The clock is simulated: only sound and CPU time advance it, as on a free core.

python -m bench.hearing.broadcast DATA [--clip town-hall] [--no-baseline]
"""

import argparse
import csv
import re
import time
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path

import jiwer
import numpy as np

from bench.hearing.common import baseline, replay
from bench.hearing.voices import SHORTEST_S, main_speaker, right
from redpen_obs.models import whisper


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


def measure(name, hear, clip, rows):
    began = time.process_time()
    heard = hear(clip)
    cpu = (time.process_time() - began) / heard[-1].sentence.end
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
    options = parser.parse_args()
    whisper.prepare("base")
    delays = []
    for name in [options.clip] if options.clip else ["town-hall", "town-hall-2"]:
        clip = options.data / "speech" / f"{name}.mp3"
        with clip.with_name(f"{name}-speakers.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        report_sentences(heard := measure("Red Pen", replay, clip, rows), rows)
        delays += [item.at - item.sentence.end for item in heard]
        if not options.no_baseline:
            measure("baseline", lambda path: baseline(path, threads=1), clip, rows)
    print("All sentences: median {:.2f} s, 90th percentile {:.2f} s".format(*np.percentile(delays, [50, 90])))


if __name__ == "__main__":
    main()
