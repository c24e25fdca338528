"""The real job, with nothing faked."""

import subprocess

from tests.rig import browser, need, speech, until
from tests.rig.daemon import FALSE_CLAIM, TRUE_CLAIM, Daemon
from tests.rig.obs import Obs, changed
from tests.rig.pulse import MONITOR

A_CARD = 0.05


def test_speech_in_obs_becomes_an_approved_lower_third_in_obs(home, tmp_path):
    talk = speech.speak(f"Good evening. {FALSE_CLAIM}", tmp_path / "talk.wav", lead_s=1.5)
    long_cards = {"desk.min_card_s": 100, "desk.max_card_s": 100}
    with Obs() as obs, Daemon(home, input=MONITOR, obs=obs, settings=long_cards) as daemon:
        blank = obs.screenshot()
        until(lambda: daemon.light("hearing")["state"] == daemon.light("obs")["state"] == "ok", 500)
        obs.play(talk)
        check = daemon.settled(until(lambda: daemon.state()["checks"], 120, "a claim to be heard")[0]["id"])
        assert check["verdict"] == "FALSE"
        assert [item["kind"] for item in check["evidence"] if item["cited"]] == ["library"]
        assert changed(blank, obs.screenshot()) == 0

        with browser.chromium() as chromium:
            panel = browser.open_page(chromium, daemon.link)
            panel.locator(f'[data-check="{check["id"]}"]').click()
            panel.get_by_role("button", name="Approve").first.click()
            until(lambda: changed(blank, obs.screenshot()) > A_CARD, 60, "the card in OBS")
            assert daemon.settled(check["id"])["airings"][0]["visible"]
            panel.get_by_role("button", name="Panic").click()
            until(lambda: changed(blank, obs.screenshot()) == 0, 60, "the card to leave")
            assert not panel.problems


def test_a_prechecked_videos_cards_follow_obs_through_seeks_and_a_pause(home, tmp_path):
    need("ffmpeg")
    video, captions = tmp_path / "video.mkv", tmp_path / "video.srt"
    black = ["-f", "lavfi", "-i", "color=black:s=160x90:r=15:d=120", "-g", "1"]
    subprocess.run(["ffmpeg", "-v", "error", *black, video], check=True)
    cues = (
        f"1\n00:00:30,000 --> 00:00:33,000\n{FALSE_CLAIM}\n\n2\n00:01:20,000 --> 00:01:23,000\n{TRUE_CLAIM}\n"
    )
    captions.write_text(cues, encoding="utf-8")
    with Obs() as obs, Daemon(home, "--ahead", input=captions, obs=obs) as daemon:
        until(lambda: daemon.state()["show"]["input_ended"] and daemon.light("obs")["state"] == "ok", 500)
        for id in ("C1", "C2"):
            assert daemon.post(f"/api/checks/{id}/approve")["latency"] is None
        obs.play(video)
        blank = obs.screenshot()
        daemon.post("/api/playhead", source="Media")
        until(lambda: daemon.state()["health"]["playhead"]["position_s"])

        def seek(seconds, expected):
            obs.call("SetMediaInputCursor", inputName="Media", mediaCursor=seconds * 1000)
            until(
                lambda: (daemon.state()["on_air"] or {}).get("check") == expected, what=f"{expected} to air"
            )
            until(lambda: (changed(blank, obs.screenshot()) > A_CARD) == bool(expected), what="OBS to agree")

        seek(79, "C2")
        seek(50, None)
        seek(29, "C1")
        obs.call(
            "TriggerMediaInputAction", inputName="Media", mediaAction="OBS_WEBSOCKET_MEDIA_INPUT_ACTION_PAUSE"
        )
        assert daemon.state()["on_air"]["in_advance"]
        seek(5, None)
        seek(81, "C2")
