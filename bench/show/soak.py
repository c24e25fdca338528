"""Leaves Red Pen running under a scripted producer, with `builtin`.

Its libraries are the Factbook, the statistics and the published checks.

python -m bench.show.soak DATA live [--minutes 60]
    Real OBS loops a real broadcast and records. Red Pen hears it through the sound device.
python -m bench.show.soak DATA fast [--minutes 20] [--hours 8]
    That many hours of debate, as captions, in that many minutes. There is no Whisper and no OBS.
"""

import argparse
import csv
import itertools
import random
import re
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil
import pysubs2

from redpen_obs.listen import transcripts
from redpen_obs.show.journal import store
from redpen_obs.show.journal.fold import fold
from tests.rig import until
from tests.rig.daemon import Daemon
from tests.rig.obs import Obs
from tests.rig.pulse import MONITOR

TURN_S = 30
"""Show time between the producer's turns."""
BASELINE_S = 120
LIBRARIES = ("factbook", "statistics", "factchecks/politifact.json")
EVENT_OF = {"approve": "approved", "take": "aired", "reject": "rejected"}


class Producer:
    """Each turn types a claim and decides what is ready. Every other turn ends in a panic."""

    def __init__(self, daemon, data):
        with (data / "judging" / "factbook-claims.tsv").open(encoding="utf-8") as file:
            self.claims = itertools.cycle([row["claim"] for row in csv.DictReader(file, delimiter="\t")])
        self.daemon, self.chance, self.since = daemon, random.Random(0), 0
        self.decided, self.panics_ms, self.samples = {}, [], []
        self.process = psutil.Process(daemon.process.pid)

    def turn(self):
        state = self.daemon.call("GET", f"/api/state?since={self.since}")
        self.since = state["revision"]
        self.daemon.post("/api/air/resume")
        self.daemon.post("/api/checks", text=next(self.claims))
        for check in state["checks"]:
            if check["status"] == "ready" and check["id"] not in self.decided:
                action = "reject" if check["verdict"] == "UNVERIFIED" else self.chance.choice(list(EVENT_OF))
                body = {"revision": check["revision"]}
                if self.daemon.request("POST", f"/api/checks/{check['id']}/{action}", body).ok:
                    self.decided[check["id"]] = EVENT_OF[action]
        if len(self.samples) % 2:
            start = time.monotonic()
            self.daemon.post("/api/air/panic")
            self.panics_ms.append(1000 * (time.monotonic() - start))
        family = [self.process, *self.process.children(recursive=True)]
        memory_mb = sum(process.memory_info().rss for process in family) / 1e6
        cpu_s = sum(sum(process.cpu_times()[:2]) for process in family)
        self.samples.append((time.monotonic(), memory_mb, cpu_s, state["health"]["lag_s"]))

    def work(self, seconds, turn_s):
        start = time.monotonic()
        for number in range(round(seconds / turn_s) + 1):
            time.sleep(max(0, start + number * turn_s - time.monotonic()))
            self.turn()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("kind", choices=["live", "fast"])
    parser.add_argument("--minutes", type=float)
    parser.add_argument("--hours", type=float, default=8)
    options = parser.parse_args()
    data, live = options.data, options.kind == "live"
    seconds, show_s = 60 * (options.minutes or (60 if live else 20)), 3600 * options.hours
    with ExitStack() as stack:
        folder, obs = Path(stack.enter_context(tempfile.TemporaryDirectory())), None
        if live:
            obs = stack.enter_context(Obs())
            obs.play(data / "speech" / "town-hall.mp3", loop=True)
            obs.call("StartRecord")
            before = frames(obs)
            time.sleep(BASELINE_S)
            report_frames("without Red Pen", before, frames(obs))
        input = MONITOR if live else debate(data, folder / "debate.vtt", show_s, show_s / seconds)
        libraries = [part for name in LIBRARIES for part in ("--library", data / name)]
        daemon = stack.enter_context(Daemon(folder / "home", *libraries, input=input, library=None, obs=obs))
        until(lambda: daemon.ready().state()["sentences"], 300)
        before, producer = obs and frames(obs), Producer(daemon, data)
        producer.work(seconds, TURN_S if live else TURN_S * seconds / show_s)
        if obs:
            report_frames("with Red Pen", before, frames(obs))
        start = time.monotonic()
        daemon.interrupt()
        print(f"Ctrl-C to exit: {time.monotonic() - start:.1f} s")
        if obs:
            print("Beside the recording:", *(path.name for path in obs.recordings.iterdir()), sep="\n  ")
        report(producer, list(store.read(next(daemon.home.glob("shows/*/journal.sqlite")))))


def debate(data, path, show_s, speed):
    """The two debates over and over, with other numbers each time so that their claims are new."""
    said = [s for file in sorted((data / "transcripts").iterdir()) for s in transcripts.read(file).sentences]
    captions, at = pysubs2.SSAFile(), 0.0
    for lap, sentence in ((lap, sentence) for lap in itertools.count() for sentence in said):
        text = re.sub(r"\d+", lambda number, lap=lap: str(int(number[0]) + lap), sentence.text)
        start, at = at, at + len(text.split()) / 2.7
        if at > show_s:
            break
        captions.append(pysubs2.SSAEvent(round(start / speed * 1000), round(at / speed * 1000), text))
    captions.save(str(path))
    return path


def frames(obs):
    stats = obs.call("GetStats")
    return np.array(
        [stats[key] for key in ("renderSkippedFrames", "outputSkippedFrames", "renderTotalFrames")]
    )


def report_frames(label, before, after):
    render, output, total = after - before
    print(f"OBS {label}: of {total} frames, {render} missed in rendering and {output} skipped in encoding")


def report(producer, events):
    state, kept = fold(events), {(item.check, item.kind) for item in events}
    at, memory_mb, cpu_s, lag_s = np.array(producer.samples).T
    sixths = np.array_split(np.arange(len(at)), 6)
    warm, last = (np.median(memory_mb[sixths[n]]) for n in (1, -1))
    heard = [(line.at, len(line.sentence.text.split())) for line in state.lines.values()]
    words, _ = np.histogram([at for at, _ in heard], 6, weights=[count for _, count in heard])
    waits = [c.first_verdict - c.spoken[1] for c in state.checks.values() if c.spoken and c.first_verdict]
    skipped = sum(line.coverage == "skipped" for line in state.lines.values())
    failed = sum(check.phase == "failed" for check in state.checks.values())
    print(f"{(at[-1] - at[0]) / 60:.0f} minutes: {len(state.lines)} sentences ({skipped} skipped),", end=" ")
    print(f"{len(state.checks)} checks ({failed} failed), {len(state.airings)} airings")
    print(f"Gaps in the audio: {sum(item.kind == 'trace.gap' for item in events)}; words by sixth: {words}")
    print(f"Decisions: {len(producer.decided)}, lost: {len(set(producer.decided.items()) - kept)}")
    print("Hearing's median lag by sixth, s:", *(f"{np.median(lag_s[part]):.2f}" for part in sixths))
    print("Median speech to verdict by sixth, s:", *(f"{np.median(p):.2f}" for p in np.array_split(waits, 6)))
    print(f"Memory: peak {memory_mb.max():.0f} MB, {last / warm - 1:+.1%} from the second sixth to the last")
    print(f"CPU: {(cpu_s[-1] - cpu_s[0]) / (at[-1] - at[0]):.2f} of a core")
    panics = producer.panics_ms
    print(f"Panic: median {np.median(panics):.0f} ms, slowest {max(panics):.0f} ms (n={len(panics)})")


if __name__ == "__main__":
    main()
