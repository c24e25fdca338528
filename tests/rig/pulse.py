"""A private PulseAudio server with two null sinks. What plays into `redpen` can be captured."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.rig import need, until

SINK = "redpen"
MONITOR = f"{SINK}.monitor"
OTHER_SINK = "other"
"""The server's default, to which a stream moves when its own sink goes away."""


class Pulse:
    """`with Pulse() as pulse:` and give `pulse.env` to whatever should use it."""

    def __init__(self):
        need("pulseaudio", "pactl", "paplay")
        # Not under pytest's tmp_path: the path of a Unix socket may be only 107 bytes long.
        self.folder = Path(tempfile.mkdtemp(prefix="redpen-pulse-"))
        self.socket = self.folder / "pulse.sock"
        self.env = {"PULSE_SERVER": f"unix:{self.socket}", "PULSE_SOURCE": MONITOR}
        self.process = None
        self._players = []

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        self.socket.unlink(missing_ok=True)
        modules = [
            f"module-null-sink sink_name={OTHER_SINK} rate=48000",
            f"module-null-sink sink_name={SINK} rate=48000",
            f"module-native-protocol-unix socket={self.socket} auth-anonymous=1",
        ]
        flags = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes"]
        private = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"), str(self.folder))
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                ["pulseaudio", *flags, *(f"--load={module}" for module in modules)],
                env={**os.environ, **private, "DBUS_SESSION_BUS_ADDRESS": "disabled:"},
                stdout=log,
                stderr=log,
            )
        until(self.socket.exists, what="PulseAudio's socket")

    def kill(self):
        for process in filter(None, [*self._players, self.process]):
            process.kill()
            process.wait()
        self._players, self.process = [], None

    def restart(self):
        self.kill()
        self.start()

    def pactl(self, *arguments):
        return subprocess.check_output(
            ["pactl", *arguments], env={**os.environ, **self.env}, encoding="utf-8", timeout=30
        )

    def play(self, wav, sink=SINK):
        """Starts playing a WAV, FLAC or Ogg file, and returns the player's process."""
        player = subprocess.Popen(["paplay", f"--device={sink}", str(wav)], env={**os.environ, **self.env})
        self._players.append(player)
        return player
