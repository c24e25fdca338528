import json
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.rig import until
from tests.rig.chat_server import ChatServer
from tests.rig.daemon import Daemon
from tests.rig.obs import Obs
from tests.rig.web import LocalWeb


class Registry(ChatServer):
    """Also answers `/api/pull` as Ollama documents it, since no model can be pulled here."""

    def respond(self, route, body):
        if route != "/api/pull":
            return super().respond(route, body)
        steps = [{"status": "pulling manifest"}]
        if body["model"].startswith("gemma4"):
            self.models.append(body["model"])
            steps += [{"status": "pulling 4e30", "total": 100, "completed": done} for done in (40, 100)]
            steps += [{"status": "success"}]
        else:
            steps += [{"error": "pull model manifest: file does not exist"}]
        return 200, "\n".join(map(json.dumps, steps))


@pytest.fixture
def ollama():
    with Registry() as server:
        server.models = []
        yield server


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """`redpen setup` on a new machine with real OBS, and with the web and Ollama on loopback."""
    home = tmp_path_factory.mktemp("setup") / "home"
    with ExitStack() as stack:
        obs, web, ollama = (stack.enter_context(rig()) for rig in (Obs, LocalWeb, Registry))
        ollama.models = []
        for scene in ("Interview", "<b>Break</b>"):
            obs.call("CreateScene", sceneName=scene)
        home.mkdir()
        evidence = "\n".join(f"{key} = {json.dumps(value)}" for key, value in web.table("wikipedia").items())
        text = f'# Mine.\n[engine]\nurl = "{ollama.url}"\n[evidence]\n{evidence}\n'
        (home / "settings.toml").write_text(text, encoding="utf-8")
        daemon = stack.enter_context(Daemon(home, obs=obs, command=["setup", "--no-browser"]))
        until(lambda: daemon.light("obs")["state"] == "ok", 120)
        yield SimpleNamespace(obs=obs, web=web, ollama=ollama, daemon=daemon, file=home / "settings.toml")
