"""Network inputs, from servers on loopback."""

import subprocess

import pytest

from redpen_obs.errors import RedPenError
from tests.hearing.helpers import Session, heard
from tests.rig import free_port, need, until, video_site

CLAIM = "The city closed 42 schools last year."


@pytest.fixture
def site(tmp_path):
    with video_site.VideoSite(tmp_path / "site") as served:
        yield served


def test_a_recording_on_the_web_is_fetched_with_its_headers_and_ends(site, say, monkeypatch):
    site.recorded("talk", say(CLAIM))
    referers, get = [], video_site._Handler.do_GET
    monkeypatch.setattr(
        video_site._Handler, "do_GET", lambda h: (referers.append(h.headers["Referer"]), get(h))
    )
    session = heard(site.url("talk.mp4"), headers={"Referer": "the-page"})
    assert [sentence.text for sentence in session.sentences] == [CLAIM]
    assert session.listener.error is None and session.listener.progress == 1
    assert set(referers) == {"the-page"}


def test_a_wrong_address_ends_with_its_cause_and_without_its_secret(site):
    error = heard(site.url("gone.mp3?key=secret")).listener.error
    assert "404" in error.cause and "secret" not in str(error)
    with pytest.raises(RedPenError, match="not an address"):
        Session("ftp://127.0.0.1/talk.mp3")


def test_a_live_playlist_is_picked_up_again_after_an_outage(site, say):
    site.live("live", say(CLAIM))
    with Session(site.url("live.m3u8")) as session:
        session.hears("schools")
        site.faults["/live.m3u8"] = 503
        session.becomes("fault")
        del site.faults["/live.m3u8"]
        session.becomes("ok")
        count = session.text.count("schools")
        until(lambda: session.text.count("schools") > count, 120)
        assert session.listener.progress is None and not session.listener.finished.is_set()


def test_a_sender_can_come_late_and_come_back(say):
    need("ffmpeg")
    address = f"127.0.0.1:{free_port()}"
    with Session(f"srt://{address}?mode=listener") as session:
        for text in (CLAIM, "Thank you for waiting."):
            sound = [
                "-re",
                "-i",
                say(text),
                "-af",
                "apad=pad_dur=1",
                "-pes_payload_size",
                "0",
                "-f",
                "mpegts",
            ]
            command = ["ffmpeg", "-v", "error", *sound, f"srt://{address}"]
            until(lambda command=command: subprocess.run(command, check=False).returncode == 0, 120)
        assert session.hears("waiting").start > session.hears("schools").end
