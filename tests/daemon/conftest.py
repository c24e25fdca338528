import pytest

from tests.rig.daemon import Daemon


@pytest.fixture(scope="module")
def shared_daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("daemon") / "home") as daemon:
        yield daemon.ready()


@pytest.fixture
def daemon(shared_daemon):
    """A running daemon, in a new show."""
    for check in shared_daemon.state()["checks"]:
        if check["unspoken"]:  # It would carry over.
            shared_daemon.post(f"/api/checks/{check['id']}/reject")
    shared_daemon.post("/api/shows", input="none")
    return shared_daemon
