import json

import pytest

from tests.rig import speech, until
from tests.rig.daemon import BRIEFING, FALSE_CLAIM, TRUE_CLAIM, Daemon, redpen

OFFLINE = ["--offline", "--engine", "builtin", "--library", BRIEFING]


def test_the_demo_hears_true_false_and_unverifiable_claims_and_passes_over_opinions(home):
    with Daemon(home, command=["demo", "--no-browser"]) as daemon:
        until(lambda: daemon.state()["show"]["input_ended"], 500, "the demo to end")
        checks = daemon.state()["checks"]
        assert "synthetic" in daemon.output
    # The spotter takes one figure of speech for a claim. It must get no label.
    sayings = [check for check in checks if check["claim"].startswith("Charm")]
    assert all(check["verdict"] == "UNVERIFIED" for check in sayings)
    checks = [check for check in checks if check not in sayings]
    assert [check["verdict"] for check in checks] == [
        "TRUE",
        "FALSE",
        "TRUE",
        "UNVERIFIED",
        "FALSE",
        "TRUE",
        "UNVERIFIED",
        "TRUE",
    ]
    chart, context = checks[1]["card"]["chart"], checks[3]["context"]["card"]
    assert (chart["claimed"], chart["points"][chart["marked"][-1]]["value"]) == (12, 6.5)
    assert (context["kind"], context["chart"]["style"]) == ("context", "line")


def test_check_prints_prose_with_verdicts_sources_and_coverage():
    result = redpen("check", "-", *OFFLINE, stdin=f"Hello there, everyone. {FALSE_CLAIM}")
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith(f"FALSE      {FALSE_CLAIM}")
    assert "CIA World Factbook" in result.stdout
    assert "2 sentences: 1 checked, 1 not claims, 0 not reached" in result.stdout
    assert json.loads(redpen("shows", "--json").stdout)[0]["checks"] == 1


def test_check_hears_media_and_prints_the_state_document(tmp_path):
    result = redpen("check", speech.speak(TRUE_CLAIM, tmp_path / "talk.wav"), "--json", *OFFLINE)
    (check,) = json.loads(result.stdout)["checks"]
    assert (check["verdict"], check["pending"], check["latency"]) == ("TRUE", [], None)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["check", "missing.txt"], "missing.txt does not exist"),
        (["check", "~missing.txt"], "~missing.txt does not exist"),
        (["check", "empty.txt"], "empty"),
        (["check", "noise.mp3"], "noise.mp3"),
        (["check", "-", "--config", "missing.toml"], "missing.toml"),
        (["check", "-", "--library", "missing"], "missing"),
        (["run", "--no-obs", "--no-browser", "--port", "0", "--input", "missing.mp3"], "missing.mp3"),
        (["run", "--no-obs", "--no-browser", "--port", "0", "--show", "noise.mp3"], "noise.mp3"),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_leaves_no_show(tmp_path, home, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.txt").touch()
    (tmp_path / "noise.mp3").write_bytes(bytes(range(256)) * 9)
    result = redpen(*arguments, *OFFLINE, stdin=FALSE_CLAIM)
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr
    assert "Traceback" not in result.stderr
    assert not list(home.glob("shows/*"))
