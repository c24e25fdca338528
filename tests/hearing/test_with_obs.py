"""Sound from a real OBS."""

import psutil
import pytest

from redpen_obs.records import Context, Person
from tests.hearing.helpers import Session, linked
from tests.rig import free_port, until
from tests.rig.obs import Obs
from tests.rig.pulse import MONITOR

PORT = free_port()
PEOPLE = Context(people=(Person(name="Host", input="Mic 1"), Person(name="Guest", input="Mic 2")))


@pytest.fixture(scope="module")
def studio():
    with Obs(size=(320, 180), fps=10, reach=[PORT]) as obs, linked(obs) as link:
        yield obs, link


def play(obs, name, path):
    obs.call("SetInputSettings", inputName=name, inputSettings={"local_file": str(path), "looping": False})


def named(session, word):
    """Who is said to have spoken the word. On a starved machine the meters stutter, which gives no name."""
    heard = session.sentences
    return until(
        lambda: {s.speaker for s in heard if s.speaker and word in s.text}, 120, ("a name in", heard)
    )


def test_the_meters_name_the_speaker_and_a_muted_input_is_not_heard(studio, say, monkeypatch):
    obs, link = studio
    monkeypatch.setenv("PULSE_SERVER", obs.pulse.env["PULSE_SERVER"])
    with Session(MONITOR, context=PEOPLE, mixer=link) as session:
        session.becomes("ok")
        obs.play(say("Nobody should have to wait that long for a doctor."), "Mic 2", loop=True)
        assert named(session, "doctor") == {"Guest"}

        obs.call("SetInputMute", inputName="Mic 2", inputMuted=True)
        until(lambda: link.muted("Mic 2"))
        play(obs, "Mic 2", say("This conversation is private."))
        until(lambda: state(obs, "Mic 2") == "OBS_MEDIA_STATE_PLAYING")
        until(lambda: state(obs, "Mic 2") == "OBS_MEDIA_STATE_ENDED")
        obs.play(say("We are going to finish the work that we started."), "Mic 1", loop=True)
        assert named(session, "finish") == {"Host"}
        obs.call("RemoveInput", inputName="Mic 1")
    assert "private" not in session.text


def test_obs_can_stream_to_red_pen_and_start_again(studio, say):
    obs, _ = studio
    address = f"rtmp://127.0.0.1:{PORT}/live"
    service = {"server": address, "key": "show"}
    obs.call("SetStreamServiceSettings", streamServiceType="rtmp_custom", streamServiceSettings=service)
    with Session(f"{address}/show?listen") as session:
        for number, text in enumerate(["Welcome back to the show.", "Thank you for waiting."]):
            until(lambda: listening() and not obs.call("GetStreamStatus")["outputActive"], 120)
            obs.call("StartStream")
            session.becomes("ok")
            obs.play(say(text), f"Clip {number}")
            session.hears(text.lower()[:-1])
            obs.call("StopStream")
            session.becomes("fault")


def listening():
    sockets = psutil.Process().net_connections("tcp")
    return any(socket.laddr.port == PORT and socket.status == psutil.CONN_LISTEN for socket in sockets)


def state(obs, name):
    return obs.call("GetMediaInputStatus", inputName=name)["mediaState"]
