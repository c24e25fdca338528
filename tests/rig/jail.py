"""Carries TCP across the wall of a network namespace, over Unix sockets.

Run inside a new namespace as `jail.py FOLDER PORT_IN PORTS_OUT COMMAND...`, it raises loopback, leaves the
relays in a child and becomes COMMAND. The child ends them both when standard input closes.
"""

import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path


class Relay:
    """Forwards connections at `here` to `there`. Each is a loopback port or the path of a Unix socket."""

    def __init__(self, here, there):
        self._there = there
        if isinstance(here, Path):
            here.unlink(missing_ok=True)
        self._listener, address = _socket(here)
        self._listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._listener.bind(address)
        self._listener.listen()
        threading.Thread(target=self._accept, name="relay", daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                threading.Thread(target=self._join, args=[near], name="relay", daemon=True).start()

    def _join(self, near):
        far, address = _socket(self._there)
        with near, far, suppress(OSError):
            far.connect(address)
            back = threading.Thread(target=_pour, args=[far, near], name="relay", daemon=True)
            back.start()
            _pour(near, far)
            back.join()


def _socket(end):
    if isinstance(end, Path):
        return socket.socket(socket.AF_UNIX), str(end)
    tcp = socket.socket()
    tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return tcp, ("127.0.0.1", end)


def _pour(source, sink):
    with suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def door(folder, port):
    return Path(folder) / f"{port}.sock"


def main(folder, port_in, ports_out, *command):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    if os.fork():
        os.execvp(command[0], command)
    Relay(door(folder, port_in), int(port_in))
    for port in ports_out.split():
        Relay(int(port), door(folder, port))
    sys.stdin.read()
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main(*sys.argv[1:])
