"""How often the speaker is named rightly, with two microphones in a real OBS that each pick up the other.

python -m bench.hearing.two_microphones [--count 60] [--bleed 10]
"""

import argparse
import os
import random
import time
from collections import Counter

import numpy as np

from bench.hearing import script
from redpen_obs.records import Context, Person
from tests.hearing.helpers import Session, linked
from tests.rig import speech, until
from tests.rig.obs import Obs
from tests.rig.pulse import MONITOR

PEOPLE = {"john": Person(name="Host", input="Mic 1"), "ljspeech": Person(name="Guest", input="Mic 2")}
ROOM_SAMPLES = 80
"""Sound takes 5 ms to reach the other microphone."""


def conversation(count):
    """Turns of any length, with 0.2 to 0.9 s between sentences."""
    lines = [line for line in script.lines(210, seed=1) if line.voice in PEOPLE]
    lines = random.Random(4).sample(lines, count)
    return lines, script.perform(lines, seed=4, gaps_s=(0.2, 0.9))


def microphone(voice, lines, sound, bleed_db):
    own = np.zeros_like(sound)
    for line in (line for line in lines if line.voice == voice):
        span = slice(round(line.start * speech.RATE), round(line.end * speech.RATE))
        own[span] = sound[span]
    bleed = np.roll(sound - own, ROOM_SAMPLES) / 10 ** (bleed_db / 20)
    return script.with_noise(own + bleed, 30, seed=len(voice)) * 0.7


def stage(obs, lines, sound, bleed_db):
    """Puts both microphones in a scene of their own, so that they start together when it is shown."""
    obs.call("CreateScene", sceneName="Studio")
    for voice, person in PEOPLE.items():
        path = speech.write(obs.folder / f"{voice}.wav", microphone(voice, lines, sound, bleed_db))
        obs.add(person.input, "ffmpeg_source", "Studio", local_file=str(path), restart_on_activate=True)
        monitor = "OBS_MONITORING_TYPE_MONITOR_AND_OUTPUT"
        obs.call("SetInputAudioMonitorType", inputName=person.input, monitorType=monitor)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--bleed", type=float, default=10, help="dB below the microphone's own speaker")
    options = parser.parse_args()
    lines, sound = conversation(options.count)
    with Obs(size=(320, 180)) as obs, linked(obs) as link:
        os.environ.update(obs.pulse.env)
        stage(obs, lines, sound, options.bleed)
        with Session(MONITOR, context=Context(people=tuple(PEOPLE.values())), mixer=link) as session:
            until(lambda: {light.state for light in session.listener.status().values()} == {"ok"}, 120)
            obs.call("SetCurrentProgramScene", sceneName="Studio")
            time.sleep(len(sound) / speech.RATE + 2)
            until(lambda: session.listener.lag_s < 0.5, 120)
    shift = session.sentences[0].start - lines[0].start
    outcomes = Counter()
    for line in lines:
        heard = max(
            session.sentences, key=lambda s: min(s.end - shift, line.end) - max(s.start - shift, line.start)
        )
        outcome = {PEOPLE[line.voice].name: "right", None: "unnamed"}.get(heard.speaker, "wrong")
        outcomes[outcome] += 1
        if outcome != "right":
            print(outcome, repr(line.text), "heard as", repr(heard.text))
    print(f"Right speaker: {outcomes['right'] / len(lines):.1%} of {len(lines)} (target 95%)", dict(outcomes))


if __name__ == "__main__":
    main()
