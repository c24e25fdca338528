"""The archive beside a real recording agrees with that recording's frames."""

import time
from pathlib import Path

import srt

from redpen_obs.records import Card
from tests.archive.frames import sightings
from tests.rig import until
from tests.rig.daemon import Daemon
from tests.rig.obs import Obs

CLAIMS = {
    "FALSE": "Rents have doubled.",
    "TRUE": "The bridge opened in May.",
    "MISLEADING": "Nobody has work.",
}


def test_three_cards_around_a_pause(home):
    with Obs() as obs, Daemon(home, obs=obs) as daemon:
        cards = []
        for verdict, claim in CLAIMS.items():
            edited = daemon.call("PATCH", f"/api/checks/{daemon.check(claim)['id']}", {"verdict": verdict})
            cards.append(Card(**edited["card"]))
        until(lambda: daemon.light("overlay")["state"] == "ok", 60)

        def record(request, light):
            answer = obs.call(request)
            until(lambda: daemon.light("recording")["state"] == light)
            time.sleep(1.5)
            return answer

        def air(card):
            daemon.post(f"/api/checks/{card.check}/take")
            time.sleep(2)
            daemon.post("/api/air/clear")
            time.sleep(1)

        record("StartRecord", "ok")
        air(cards[0])
        record("PauseRecord", "warn")
        record("ResumeRecord", "ok")
        air(cards[1])
        air(cards[2])
        video = Path(record("StopRecord", "off")["outputPath"])
        until(lambda: daemon.light("archive")["state"] == "ok")
        beside = video.with_name(f"{video.stem} - Red Pen")
        cues = list(srt.parse((beside / "cards.srt").read_text(encoding="utf-8")))
        seen = sightings(video, cards, ground=0)

        daemon.post(f"/api/shows/{daemon.state()['show']['id']}/end")
        daemon.post(f"/api/checks/{cards[0].check}/retract")
        until(lambda: b"RETRACTED" in (beside / "fact-checks.html").read_bytes(), what="a late retraction")

    assert [check for check, _, _ in seen] == [card.check for card in cards]
    errors_s = []
    for cue, card, (_, start, end) in zip(cues, cards, seen, strict=True):
        assert card.claim in cue.content
        errors_s += [start - cue.start.total_seconds(), end - cue.end.total_seconds()]
    print("Frames less subtitles, in seconds:", [round(error, 3) for error in errors_s])
    assert max(map(abs, errors_s)) <= 0.2
