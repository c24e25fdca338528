"""The desk with a recording: hearing it, and cards that follow its playhead."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from tests.panel.driving import assert_accessible, button, eventually, on_air, row, with_health
from tests.rig import need
from tests.rig.daemon import BRIEFING, FALSE_CLAIM, Daemon
from tests.rig.obs import Obs

DEBATE = BRIEFING.with_name("debate.ogg")
CAPTIONS = f"WEBVTT\n\n00:01.000 --> 00:03.000\nGood evening.\n\n01:40.000 --> 01:44.000\n{FALSE_CLAIM}\n"
WATCH_SOUND = """() => {
  const play = HTMLMediaElement.prototype.play;
  HTMLMediaElement.prototype.play = function () { window.playing = this; return play.call(this); };
}"""
EMBED = """<script>
  const say = (event, info) => parent.postMessage(JSON.stringify({ event, info, channel: "widget" }), "*");
  addEventListener("message", ({ data }) => {
    const { event, func, args } = JSON.parse(data);
    if (event === "listening") say("initialDelivery", { currentTime: 0, playerState: -1 }), say("onReady");
    if (func === "seekTo") say("infoDelivery", { currentTime: args[0], playerState: 1 });
  });
</script>"""


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("media") / "home") as daemon:
        yield daemon.ready()


@pytest.fixture(scope="module")
def excerpt(tmp_path_factory):
    """The demo up to its first claim, and then silence."""
    need("ffmpeg")
    path = tmp_path_factory.mktemp("excerpt") / "excerpt.wav"
    cut = "atrim=end=14,apad=whole_dur=60"
    subprocess.run(["ffmpeg", "-nostdin", "-loglevel", "error", "-i", DEBATE, "-af", cut, path], check=True)
    return path


def test_an_uploaded_file_is_checked_in_advance_and_its_cards_follow_the_player(daemon, visit, excerpt):
    page = visit(daemon)
    expect(page.locator("#show-state")).to_contain_text("Live")
    button(page, "New show").click()
    page.get_by_role("radio", name="File").check()
    button(page, "Start the show").click()
    expect(page.get_by_role("dialog")).to_contain_text("Choose a file, or give its path.")
    page.get_by_label("Media, captions or a transcript").set_input_files(excerpt)
    page.get_by_role("radio", name="In advance").check()
    button(page, "Start the show").click()
    expect(page.locator("#message")).to_contain_text("Checked in advance.", timeout=300_000)
    row(page, "C1").click()
    button(page, "Approve").click()
    expect(row(page, "C1")).to_contain_text("Approved")
    assert daemon.state()["health"]["playhead"]["position_s"] is None
    assert_accessible(page)

    video, start = page.locator("video"), daemon.settled("C1")["start"]
    video.evaluate("(video, to) => { video.currentTime = to; }", start + 1)
    expect(on_air(page)).to_contain_text("Checked in advance", ignore_case=True)
    video.evaluate("video => { video.currentTime = 0; }")
    expect(on_air(page)).to_be_empty()
    button(page, "Go to claim").click()
    video.evaluate("video => video.play()")
    expect(on_air(page)).to_contain_text("Portugal")

    with_health(page, monitoring_risk="OBS captures what this computer plays.")
    page.evaluate(WATCH_SOUND)
    button(page, "Hear").click()
    expect(page.get_by_role("dialog")).to_contain_text("OBS captures what this computer plays.")
    assert page.evaluate("window.playing") is None
    button(page, "Play anyway").click()
    eventually(page, lambda: page.evaluate("window.playing?.currentTime > 0"))


def test_cards_follow_youtube_which_loads_only_on_a_click(daemon, visit, tmp_path):
    (tmp_path / "talk.vtt").write_text(CAPTIONS, encoding="utf-8")
    daemon.post("/api/shows", input=str(tmp_path / "talk.vtt"), mode="advance")
    page, asked = visit(daemon), []

    def embed(route):
        asked.append(route.request)
        route.fulfill(content_type="text/html", body=EMBED)

    page.route("https://www.youtube-nocookie.com/**", embed)
    with_health(page, media={"file": False, "youtube": "abc123"})
    expect(row(page, "C1")).to_contain_text("at 1:40")
    button(page, "Approve").click()
    assert not asked
    button(page, "Load the YouTube player").click()
    eventually(page, lambda: asked)
    assert "/embed/abc123?enablejsapi=1" in asked[0].url
    assert asked[0].headers["referer"] == f"{daemon.url}/"
    player = eventually(page, lambda: page.frame(url=asked[0].url))
    player.wait_for_load_state()
    button(page, "Go to claim").click()
    expect(on_air(page)).to_contain_text(FALSE_CLAIM)

    paused = json.dumps({"event": "infoDelivery", "info": {"currentTime": 5, "playerState": 2}})
    player.evaluate("message => parent.postMessage(message, '*')", paused)
    expect(on_air(page)).to_be_empty()
    assert daemon.state()["health"]["playhead"]["position_s"] == 5


def test_an_obs_media_source_can_be_the_playhead(home, visit, excerpt, tmp_path):
    (tmp_path / "talk.vtt").write_text(CAPTIONS.replace("01:4", "00:4"), encoding="utf-8")
    with Obs() as obs, Daemon(home, "--ahead", input=tmp_path / "talk.vtt", obs=obs) as daemon:
        obs.play(excerpt, "Talk", loop=True)
        page = visit(daemon.ready())
        button(page, "Approve").click()
        page.get_by_label("Cards follow").select_option(label="OBS: Talk")
        expect(page.locator("#screen")).to_contain_text("Cards follow “Talk” in OBS")
        obs.call("SetMediaInputCursor", inputName="Talk", mediaCursor=40_000)
        expect(on_air(page)).to_contain_text(FALSE_CLAIM)


def test_a_live_file_can_be_listened_to_in_step(daemon, visit, excerpt):
    daemon.post("/api/shows", input=str(excerpt), context={"description": "The voices are synthetic."})
    page = visit(daemon)
    expect(page.locator("#description")).to_have_text("The voices are synthetic.")
    page.evaluate(WATCH_SOUND)
    eventually(page, lambda: (daemon.state()["health"]["position_s"] or 0) > 2)
    button(page, "Listen along").click()
    expect(button(page, "Listen along")).to_have_attribute("aria-pressed", "true")
    eventually(
        page, lambda: abs(page.evaluate("playing.currentTime") - daemon.state()["health"]["position_s"]) < 1
    )
    daemon.post("/api/shows", input="none")
    eventually(page, lambda: page.evaluate("playing.paused"))
