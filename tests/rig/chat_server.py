"""A stand-in for a capable chat model, which cannot run here, behind Ollama's documented routes."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def careful(body):
    """Repeats a new line that has a digit as a claim, and judges by whether the claim is in passage E1."""
    user = body["messages"][1]["content"]
    if "claims" in body["format"]["properties"]:
        lines = re.findall(r"^(\d+) NEW \[.*?\] (.*\d.*)$", user, re.MULTILINE)
        own = {"kind": "fact", "stance": "own"}
        return {"claims": [{"line": int(n), "quote": text, "claim": text, **own} for n, text in lines]}
    claim = re.search(r"<claim>(.*)</claim>", user)[1]
    passage = re.search(r"<evidence E1>.*\n(.*)", user)[1]
    return {
        "same_subject": claim.split()[:2] == passage.split()[:2],
        "evidence": ["E1"],
        "quote": passage,
        "finding": "supported" if claim == passage else "contradicted",
        "explanation": passage,
        "fact": passage,
        "rewrite": passage,
    }


class ChatServer(ThreadingHTTPServer):
    """`answer` maps a chat request to the model's words (text or JSON). `raw` overrides whole responses."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.models = ["gemma4:e4b"]
        self.answer = careful
        self.raw = {}
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that gave up has closed its socket."""

    def chats(self):
        return [body for route, body in self.requests if route == "/api/chat"]

    def respond(self, route, body):
        self.requests.append((route, body))
        if route in self.raw:
            return self.raw[route]
        if route == "/api/tags":
            return 200, json.dumps({"models": [{"name": name} for name in self.models]})
        if body["model"] not in self.models:
            return 404, json.dumps({"error": f"model '{body['model']}' not found"})
        if route == "/api/generate":
            return 200, json.dumps({"done": True, "response": ""})
        said = self.answer(body)
        message = {"role": "assistant", "content": said if isinstance(said, str) else json.dumps(said)}
        return 200, json.dumps({"message": message, "prompt_eval_count": 400, "eval_count": 90})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, text = self.server.respond(self.path, json.loads(sent or "{}"))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST

    def log_message(self, *_):
        pass
