"""The HTTP server: a thread for each connection, with a cap on their number and on a stalled one's life."""

import os
import socketserver
import threading
from typing import Any

from flask import Flask
from werkzeug.serving import ThreadedWSGIServer, WSGIRequestHandler

from redpen_obs.config.desk import ServerSettings
from redpen_obs.errors import RedPenError

CONNECTION_LIMIT = 256


class _Handler(WSGIRequestHandler):
    timeout = 15
    disable_nagle_algorithm = True

    def log(self, type: str, message: str, *args: Any) -> None:
        """Logs nothing: an address may hold the token."""


class Server(ThreadedWSGIServer):
    """Takes the port at once, so that a clash is known before anything else starts."""

    # On Windows this option would let a second program take a port that is in use.
    allow_reuse_address = os.name != "nt"

    def __init__(self, settings: ServerSettings) -> None:
        self._room = threading.BoundedSemaphore(CONNECTION_LIMIT)
        super().__init__("0.0.0.0" if settings.lan else "127.0.0.1", settings.port, Flask(__name__), _Handler)

    def server_bind(self) -> None:
        try:
            # Not HTTPServer's, whose look-up of the machine's name can take seconds.
            socketserver.TCPServer.server_bind(self)
        except OSError as error:
            raise RedPenError(
                f"The port {self.port} cannot be used: {error.strerror}.",
                "Close the program that has it, which may be another Red Pen, or choose another with --port.",
            ) from None

    def serve(self, app: Flask) -> None:
        self.app = app
        threading.Thread(target=self.serve_forever, args=(0.2,), name="http", daemon=True).start()

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return self._room.acquire(blocking=False)

    def process_request_thread(self, request: Any, client_address: Any) -> None:
        try:
            super().process_request_thread(request, client_address)
        finally:
            self._room.release()
