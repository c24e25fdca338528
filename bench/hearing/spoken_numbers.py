"""How many numbers are heard right, and how well the second hearing flags the wrong ones.

python -m bench.hearing.spoken_numbers [--count 210] [--snr 15] [--seed 1] [--no-baseline]
"""

import argparse
import math
import tempfile
import time
from pathlib import Path

from bench.hearing import script
from bench.hearing.common import baseline, listen
from redpen_obs.text.quantities import numbers
from tests.rig import speech


def during(line, heard):
    return [
        h.sentence for h in heard if min(h.sentence.end, line.end) - max(h.sentence.start, line.start) > 0.15
    ]


def right(line, sentences):
    found = numbers(" ".join(sentence.text for sentence in sentences))
    return [any(math.isclose(value, other) for other in found) for value in line.numbers]


def share(flags):
    return f"{sum(flags)} of {len(flags)} ({sum(flags) / max(len(flags), 1):.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=210)
    parser.add_argument("--snr", type=float, default=15)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-baseline", action="store_true")
    options = parser.parse_args()
    lines = script.lines(options.count, options.seed)
    sound = script.with_noise(script.perform(lines, options.seed), options.snr, options.seed)
    second, cpu_s = {}, []

    def rehear(listener, sentence):
        began = time.process_time()
        second[sentence] = listener.rehear(sentence.start, sentence.end, sentence.text)
        cpu_s.append(time.process_time() - began)

    with tempfile.TemporaryDirectory() as folder:
        path = speech.write(Path(folder) / "numbers.wav", sound)
        heard = listen(path, on_sentence=rehear)
        flagged = {True: [], False: []}
        for line in lines:
            sentences = during(line, heard)
            unsure = any(second[sentence].unsure for sentence in sentences)
            for is_right in right(line, sentences):
                flagged[is_right].append(unsure)
            if not all(right(line, sentences)):
                print("flagged" if unsure else "MISSED ", line.voice, line.text, [s.text for s in sentences])
        print(
            "Numbers right:", share([True] * len(flagged[True]) + [False] * len(flagged[False])), "target 97%"
        )
        print("Wrong ones flagged:", share(flagged[False]), "target 50%")
        print("Right ones flagged:", share(flagged[True]), "target 10% at most")
        print(f"A second hearing takes {sum(cpu_s) / len(cpu_s):.2f} s of CPU", flush=True)
        if not options.no_baseline:
            chunks = baseline(path)
            print(
                "Baseline right:", share([ok for line in lines for ok in right(line, during(line, chunks))])
            )


if __name__ == "__main__":
    main()
