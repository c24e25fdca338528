"""How soon the panel is usable after a warm start, and how smooth it stays in a long show.

python -m bench.panel [--checks 20 2000] [--starts 5]
"""

import argparse
import socket
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from tests.panel.seed import COUNTER, PASSAGE, seeded
from tests.rig.browser import chromium, open_page
from tests.rig.daemon import FALSE_CLAIM, Daemon

SIZE = (1440, 900)
STARTS = ("start to usable", "the daemon's CPU time by then", "start to a new verdict")
EVIDENCE = (PASSAGE.but(text=PASSAGE.text * 5), COUNTER, *(PASSAGE.but(id=f"E{n}") for n in range(3, 9)))

# Each resolves to milliseconds. `painted` waits until the frame after a change has been produced.
PRELUDE = """
  const frame = () => new Promise(requestAnimationFrame);
  const painted = () => frame().then(() => new Promise((done) => setTimeout(done)));
  const list = document.getElementById("list"), times = [];
"""
SCROLL = """
  let last = await frame();
  for (let n = 0; n < 300; n++) {
    list.scrollTop = (n * 45) % (list.scrollHeight - list.clientHeight);
    const now = await frame();
    times.push(now - last);
    last = now;
  }
"""
KEYS = """
  for (let n = 0; n < 60; n++) {
    await new Promise((done) => setTimeout(done, 50 + Math.random() * 17));
    const start = performance.now(), key = n % 30 < 15 ? "ArrowDown" : "ArrowUp";
    list.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    await painted();
    times.push(performance.now() - start);
  }
"""
CHANGES = """
  const id = list.querySelector("[aria-selected=true]").dataset.check;
  for (let n = 0; n < 40; n++) {
    await new Promise((done) => setTimeout(done, 50));
    const start = performance.now(), claim = `Reworded ${n} times.`;
    fetch(`/api/checks/${id}`, { method: "PATCH", body: JSON.stringify({ claim }) });
    while (!list.textContent.includes(claim)) await painted();
    times.push(performance.now() - start);
  }
"""


class Launched(Daemon):
    """Waits only for the port. The rig's own wait fetches the whole state, which the panel never does."""

    def _answers(self):
        assert self.process.poll() is None, self.output
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def spread(page, body):
    times = sorted(page.evaluate(f"async () => {{ {PRELUDE} {body} return times; }}"))
    return f"median {statistics.median(times):.0f} ms, 95th percentile {times[int(0.95 * len(times))]:.0f} ms"


def start(browser, daemon):
    """The page, and the seconds of each of `STARTS`. It is usable once a card is previewed and decidable."""
    page = open_page(browser, "about:blank", SIZE)
    began = time.monotonic()
    daemon.start()
    page.goto(daemon.link, wait_until="commit")
    page.wait_for_selector("[data-command=reject]:enabled")
    page.frame_locator("#preview-frame").locator(".card").wait_for()
    usable_s = time.monotonic() - began
    cpu_s = sum(psutil.Process(daemon.process.pid).cpu_times()[:2])
    daemon.check(FALSE_CLAIM)
    return page, usable_s, cpu_s, time.monotonic() - began


def idle_share(page, seconds=5):
    """The share of the time in which the page's main thread is busy while nothing happens."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_s():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    before = busy_s()
    page.wait_for_timeout(seconds * 1000)
    return (busy_s() - before) / seconds


def measure(browser, home, checks, starts):
    with seeded(home, "A long show", running=True) as seed:
        for number in range(checks):
            seed.check(f"Unemployment in Portugal was {number} percent in 2024.", evidence=EVIDENCE)
    # A warm start has its bytecode cached, even where the environment forbids writing it.
    bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(home.parent / "bytecode")}
    daemon, page, runs = Launched(home, env=bytecode), None, []
    try:
        for _ in range(starts + 1):  # The first run warms the caches.
            if page:
                page.close()
            daemon.kill()
            page, *seconds = start(browser, daemon)
            runs.append(seconds)
        print(f"{checks} checks")
        for name, seconds in zip(STARTS, zip(*runs[1:], strict=True), strict=True):
            print(f"  {name}: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")
        print(f"  frame time while scrolling: {spread(page, SCROLL)}")
        print(f"  arrow key to paint: {spread(page, KEYS)}")
        print(f"  change sent to paint: {spread(page, CHANGES)}")
        print(f"  main thread while idle: {idle_share(page):.1%}")
        page.close()
    finally:
        daemon.kill()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checks", type=int, nargs="+", default=[20, 2000])
    parser.add_argument("--starts", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for checks in options.checks:
            measure(browser, Path(folder) / str(checks), checks, options.starts)


if __name__ == "__main__":
    main()
