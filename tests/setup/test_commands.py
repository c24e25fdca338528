"""`redpen setup` for scripts and `redpen doctor`, with no daemon running."""

import json
import socket

import pytest
from click.testing import CliRunner
from faster_whisper import WhisperModel

from redpen_obs.cli import redpen
from redpen_obs.config.load import SettingsSource
from redpen_obs.errors import RedPenError
from redpen_obs.setup import markers
from tests.rig import free_port

ALONE = ("--offline", "--no-obs", "--engine", "builtin")


def run(*arguments, **env):
    return CliRunner().invoke(redpen, list(map(str, arguments)), env=env, catch_exceptions=False).stdout


def test_flags_are_saved_and_secrets_come_from_the_environment(ollama):
    said = run(
        *("setup", "--obs-address", "ws://127.0.0.1:4999", "--obs-password", "--key", "serpapi", "--no-obs"),
        *("--contact", "desk@example.org", "--input", "none", "--model", "gemma4:e2b", "--pull", "--no-lan"),
        REDPEN_OBS__PASSWORD="of obs",
        REDPEN_EVIDENCE__SERPAPI_KEY="of search",
        REDPEN_ENGINE__URL=ollama.url,
    )
    settings = SettingsSource().load()
    assert (settings.obs.port, settings.obs.enabled) == (4999, True)
    assert settings.obs.password.get_secret_value() == "of obs"
    assert settings.evidence.serpapi_key.get_secret_value() == "of search"
    assert (settings.evidence.contact, settings.listen.inputs) == ("desk@example.org", ("none",))
    assert ollama.models == [settings.engine.model] == ["gemma4:e2b"]
    assert "of obs" not in said
    assert not markers.is_first_run()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--key", "serpapi"], "REDPEN_EVIDENCE__SERPAPI_KEY"),
        (["--obs-address", "127.0.0.1:port"], "not an address"),
        (["--input", "gone.wav"], "gone.wav"),
        (["--scene", "A", "--remove-overlay"], "contradict"),
        (["--contact", "désk"], "evidence.contact"),
    ],
)
def test_a_bad_flag_saves_nothing(home, flags, words):
    with pytest.raises(RedPenError, match=words):
        run("setup", "--no-lan", "--no-obs", *flags)
    assert not (home / "settings.toml").exists()


def test_doctor_gives_a_whisper_that_loads():
    env = {"REDPEN_LISTEN__INPUTS": '["none"]', "REDPEN_SERVER__PORT": str(free_port())}
    report = json.loads(run("doctor", "--json", *ALONE, **env))
    assert WhisperModel(report["models"]["whisper"]["path"], device="cpu", compute_type="int8")
    assert [name for name, check in report["checks"].items() if check["state"] == "fault"] == []


def test_doctor_reports_each_fault_with_its_fix(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        env = {
            "REDPEN_SERVER__PORT": str(taken.getsockname()[1]),
            "REDPEN_LISTEN__INPUTS": '["gone.wav"]',
            "REDPEN_EVIDENCE__LIBRARY": json.dumps([str(tmp_path / "gone")]),
            "REDPEN_ENGINE__URL": f"http://127.0.0.1:{free_port()}",
            "REDPEN_OBS__PORT": str(free_port()),
        }
        report = json.loads(
            run("doctor", "--json", "--offline", "--engine", "gemma", "--whisper", "?", **env)
        )
    faults = {
        name for name, check in report["checks"].items() if check["state"] == "fault" and check["remedy"]
    }
    assert faults == {"port", "whisper", "audio", "library", "ollama"}
    assert "WebSocket server" in report["checks"]["obs"]["remedy"]
    assert report["models"]["whisper"]["path"] is None
    assert "no Whisper model" in report["models"]["whisper"]["cause"]


def test_a_dead_daemons_address_does_not_count():
    markers.announce("http://127.0.0.1:8765/overlay")
    assert markers.running_overlay() is None
    with markers.daemon_lock():
        assert markers.running_overlay() == "http://127.0.0.1:8765/overlay"
