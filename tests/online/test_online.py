"""The real yt-dlp, against a site on loopback."""

import datetime
import time

import av
import pytest

from redpen_obs.config.listen import ListenSettings
from redpen_obs.errors import RedPenError
from redpen_obs.listen import Listener, online
from tests.rig import speech, until
from tests.rig.video_site import VideoSite

CAPTIONS = "WEBVTT\n\n00:00.500 --> 00:02.000\nThe bridge cost\n\n00:02.000 --> 00:03.000\n40 million.\n"
PATIENT_S = 300


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with VideoSite(tmp_path_factory.mktemp("site")) as running:
        yield running


def resolve(url):
    return online.resolve(url, timeout_s=PATIENT_S)


def has_sound(video):
    headers = "".join(f"{name}: {value}\r\n" for name, value in video.headers.items())
    with av.open(video.media_url, options={"headers": headers}, timeout=60) as container:
        return next(container.decode(audio=0)).samples > 0


def test_a_recorded_page_gives_captions_context_and_sound(site, capfd):
    tracks = {"fr": CAPTIONS.replace("The bridge cost", "Le pont coûte"), "en": CAPTIONS}
    video = resolve(site.recorded(captions=tracks, title="Réunion 회의", description="On the bridge."))
    assert [(s.text, s.start, s.end) for s in video.transcript.sentences] == [
        ("The bridge cost 40 million.", 0.5, 3)
    ]
    assert (video.context.title, video.context.description) == ("Réunion 회의", "On the bridge.")
    assert video.context.date == datetime.date(2024, 3, 5)
    assert not video.live and video.youtube_id is None
    assert "/talk.mp4" not in site.requests
    assert has_sound(video)
    assert capfd.readouterr().out == ""


def test_the_channel_joins_the_context(site):
    site.recorded("described")
    video = resolve(site.page("described", media="described.mp4", description="On the bridge."))
    assert video.context.description == "Channel: Town Hall TV. On the bridge."
    assert video.transcript is None and has_sound(video)


def test_lost_captions_leave_the_sound_and_a_recorded_playlist_is_not_live(site):
    site.faults["/lost.en.vtt"] = 404
    video = resolve(site.recorded("lost", captions={"en": CAPTIONS}, hls=True))
    assert video.transcript is None and not video.live and has_sound(video)


def test_a_live_stream(site):
    video = resolve(site.live())
    assert video.live and video.transcript is None and has_sound(video)
    assert video.context.date > datetime.date(2024, 3, 5)


def test_a_live_stream_is_heard(site, tmp_path):
    sound = speech.speak(
        "The new bridge opened last year. Many people cross it every day.", tmp_path / "a.wav"
    )
    video = resolve(site.live("heard", sound))
    heard = []
    listener = Listener(
        [video.media_url],
        ListenSettings(),
        video.context,
        on_sentence=heard.append,
        origin=time.monotonic(),
        headers=video.headers,
    )
    listener.start()
    try:
        until(
            lambda: listener.error or any("bridge opened" in s.text for s in heard), PATIENT_S, "the sentence"
        )
    finally:
        listener.stop()
    assert listener.error is None


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (None, "no video at this address"),
        ("<p>Only words.</p>", "No video was found"),
        ('<video src="a.mp4"></video><video src="b.mp4"></video>', "several videos"),
    ],
)
def test_pages_that_are_not_one_video(site, body, cause):
    with pytest.raises(RedPenError, match=cause):
        resolve(site.page("other", body) if body else site.url("missing"))


def test_a_site_that_hangs_is_given_up(site):
    site.faults["/slow"] = "hang"
    with pytest.raises(RedPenError, match="did not answer in time"):
        online.resolve(site.url("slow"), timeout_s=2)


def test_the_users_own_options_are_read(site, home):
    home.mkdir()
    (home / "yt-dlp.conf").write_text("--no-such-option", encoding="utf-8")
    with pytest.raises(RedPenError, match=r"refused its options.*yt-dlp\.conf"):
        resolve(site.url("missing"))


@pytest.mark.parametrize(
    "url", ["", "--version", "talk.mp4", "http://127.0.0.1/a b", "http://127.0.0.1/a.vtt"]
)
def test_what_is_no_video_address_is_refused_at_once(url):
    with pytest.raises(RedPenError, match=r"not a web address|not a video"):
        online.resolve(url, timeout_s=0)


NO_RUNTIME = "WARNING: [youtube] No supported JavaScript runtime could be found. Only deno is enabled\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("Private video. Sign in if you've been granted access to this video", "private"),
        ("This live event will begin in 3 hours.", "not live yet"),
        ("Premieres in 20 minutes", "not live yet"),
        ("The channel is not currently live", "not live yet"),
        ("Sign in to confirm you’re not a bot. Use --cookies-from-browser", "you are a person"),
        ("Sign in to confirm your age.", "age-restricted"),
        ("Video unavailable. The uploader has not made this video available in your country", "your country"),
        ("Video unavailable", "no video at this address"),
        (
            "Unable to download webpage: timed out (caused by TransportError('timed out'))",
            "cannot be reached",
        ),
        ("Requested format is not available.", "JavaScript runtime"),
    ],
)
def test_failures_come_out_in_plain_words(words, cause):
    error = online.explain(f"{NO_RUNTIME}ERROR: [youtube] abc: {words}\n")
    assert cause in error.cause and error.remedy


def test_an_unknown_failure_is_quoted_without_its_address():
    error = online.explain("ERROR: Odd reply from https://site.test/login?key=secret; please report this")
    assert error.cause == "yt-dlp could not read this page (Odd reply from)."


def tracks(kind, *codes):
    """As YouTube lists them: `de<en` is German translated from English."""
    return {
        code.split("<")[0]: [
            {"ext": ext, "url": f"{kind}/{code}.{ext}" + "?tlang=x" * ("<" in code)}
            for ext in ("srv1", "vtt", "json3")
        ]
        for code in codes
    }


@pytest.mark.parametrize(
    ("manual", "automatic", "language", "expected"),
    [
        (["de", "en-GB"], ["en", "en-orig", "de<en"], None, "manual/en-GB.json3"),
        (["en"], ["ko", "ko-orig", "en<ko"], "en", "auto/ko-orig.json3"),
        (["live_chat"], [], None, None),
        (["live_chat", "ko"], [], None, "manual/ko.json3"),
        (["en", "fr"], [], "fr", "manual/fr.json3"),
        (["en"], ["ko<en"], "ko", None),
    ],
)
def test_the_caption_track(manual, automatic, language, expected):
    info = {"subtitles": tracks("manual", *manual), "automatic_captions": tracks("auto", *automatic)}
    assert (online.caption_track(info, language) or {}).get("url") == expected


def test_pages_are_told_from_streams():
    pages = ["https://site.test/watch?v=a.mp4", "HTTP://site.test/channel", "https://site.ts"]
    others = [
        "srt://h:9",
        "rtmp://h/a",
        "udp://h:9",
        "rtsp://h/a",
        "https://h/a.M3U8?k=1",
        "http://h/a.mp3",
        "C:\\a",
        "http://[",
    ]
    assert [url for url in pages + others if online.is_page(url)] == pages
