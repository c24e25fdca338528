"""The host, with the replies that Granite 3.3 2B really gave in Ollama.

A changed prompt needs new ones: serve that model as `granite`, and run these tests with the server's address
in RECORD_FROM.
"""

import os
from pathlib import Path

import pytest

from redpen_obs.config.engine import EngineSettings
from redpen_obs.models.chat_link import connect
from redpen_obs.models.chat_ollama import OllamaServer
from redpen_obs.records import Context, Sentence
from tests.rig.chat_server import ChatServer
from tests.rig.replies import Replies

SPANISH = {
    "España tenía 47,4 millones de habitantes en 2021.": "47.4 million",
    "En 2021 el paro en España fue del 14,9 por ciento.": "14.9",
    "El PIB de México fue de 1,3 billones de dólares en 2021.": "1.3 trillion",
}


@pytest.fixture
def engines(start, monkeypatch):
    ask, replies = OllamaServer.ask, Replies(Path(__file__).parent / "data" / "granite.jsonl")

    def record(request):
        assert "RECORD_FROM" in os.environ, f"No reply is recorded for: {request.user}"
        return ask(connect(EngineSettings(url=os.environ["RECORD_FROM"])), request, 3600)

    monkeypatch.setattr(OllamaServer, "ask", lambda _, request, *limits: replies.reply(request, record))
    with ChatServer() as server:
        server.models = ["granite"]
        yield start(model="granite", url=server.url, timeout_s=3600)


def test_a_small_slow_model_gets_only_the_jobs_that_it_can_do(engines):
    assert engines.jobs == ["judging", "restating"]
    assert "No research: its answer was rejected" in engines.status().detail


def test_its_translations_are_kept_and_flagged(engines):
    said = [Sentence(id=f"S{n}", text=text) for n, text in enumerate(SPANISH)]
    claims = engines.spotting(live=False).spot(said, said, Context(place="Spain"))
    assert [(claim.text, claim.flags) for claim in claims] == [(text, ("translated",)) for text in SPANISH]
    assert all(SPANISH[claim.text] in claim.meaning for claim in claims)
