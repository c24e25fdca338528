"""How late a prechecked video's cards appear in real OBS: `python -m bench.show.follow`.

A card is seen by polling OBS for screenshots, and timed against OBS's own media cursor, so each figure
includes one poll.
"""

import subprocess
import tempfile
import time
from pathlib import Path

from tests.rig import until
from tests.rig.daemon import FALSE_CLAIM, TRUE_CLAIM, Daemon
from tests.rig.obs import Obs, changed

STARTS = (30, 80)
CUES = f"1\n00:00:30,000 --> 00:00:33,000\n{FALSE_CLAIM}\n\n2\n00:01:20,000 --> 00:01:23,000\n{TRUE_CLAIM}\n"


def main(folder):
    video, captions = folder / "video.mkv", folder / "video.srt"
    black = ["-f", "lavfi", "-i", "color=black:s=160x90:r=30:d=120", "-g", "1"]
    subprocess.run(["ffmpeg", "-v", "error", *black, video], check=True)
    captions.write_text(CUES, encoding="utf-8")
    with Obs(fps=30) as obs, Daemon(folder / "home", "--ahead", input=captions, obs=obs) as daemon:
        until(lambda: daemon.state()["show"]["input_ended"] and daemon.light("obs")["state"] == "ok", 500)
        daemon.post("/api/checks/C1/approve")
        daemon.post("/api/checks/C2/approve")
        obs.play(video)
        daemon.post("/api/playhead", source="Media")
        until(lambda: daemon.state()["health"]["playhead"]["position_s"])
        blank = obs.screenshot(160)
        for paused in (False, True):
            late = sorted(lateness_ms(obs, blank, start, paused) for start in STARTS * 5)
            how = "a seek and a pause" if paused else "a seek"
            print(f"After {how}, both ways: {late[0]:.0f} to {late[-1]:.0f} ms late, median {late[5]:.0f} ms")


def lateness_ms(obs, blank, start, paused):
    def press(action):
        name = f"OBS_WEBSOCKET_MEDIA_INPUT_ACTION_{action}"
        obs.call("TriggerMediaInputAction", inputName="Media", mediaAction=name)

    obs.call("SetMediaInputCursor", inputName="Media", mediaCursor=(start - 3) * 1000)
    until(lambda: changed(blank, obs.screenshot(160)) == 0)
    if paused:
        press("PAUSE")
        time.sleep(4)
        assert changed(blank, obs.screenshot(160)) == 0, "the card came during the pause"
        press("PLAY")
    until(lambda: changed(blank, obs.screenshot(160)) > 0.01)
    return obs.call("GetMediaInputStatus", inputName="Media")["mediaCursor"] - start * 1000


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
