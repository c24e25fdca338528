"""A real Ollama on a free loopback port, with small models imported once into a cache folder."""

import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
from filelock import FileLock

from redpen_obs import paths
from redpen_obs.models import hub
from tests.rig import free_port, need, until

SMALL = "smollm2:135m"
AGREEABLE = "smollm2:1.7b"
REPOS = {SMALL: "HuggingFaceTB/SmolLM2-135M-Instruct", AGREEABLE: "HuggingFaceTB/SmolLM2-1.7B-Instruct"}
FILES = (
    "config.json",
    "model.safetensors",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
)
MODELFILE = '''FROM .
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
'''


class Ollama:
    """A context manager. The faults act on this server and its own children alone."""

    def __init__(self, model=SMALL):
        need("ollama")
        self.model = model
        self.url = f"http://127.0.0.1:{free_port()}"
        self._folder = paths.cache() / "test-ollama"
        self._folder.mkdir(parents=True, exist_ok=True)
        self._environment = os.environ | {
            "HOME": str(self._folder),
            "OLLAMA_HOST": self.url,
            "OLLAMA_MODELS": str(self._folder / "models"),
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_NOPRUNE": "1",  # Another test's server may be importing into the same folder.
        }
        self._process = None

    def __enter__(self):
        self.start()
        try:
            self._import()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        quiet = subprocess.DEVNULL
        self._process = psutil.Popen(["ollama", "serve"], env=self._environment, stdout=quiet, stderr=quiet)
        until(self._answers, 120, "Ollama to start")

    def kill(self):
        self._each(psutil.Process.kill)
        self._process.wait()

    def freeze(self):
        self._each(psutil.Process.suspend)

    def thaw(self):
        self._each(psutil.Process.resume)

    def loaded(self):
        """The models in memory."""
        return self._names("ps")

    def _each(self, act):
        with suppress(psutil.NoSuchProcess):
            for process in [self._process, *self._process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    act(process)

    def _answers(self):
        with suppress(httpx.TransportError):
            return httpx.get(self.url, trust_env=False).is_success

    def _names(self, route):
        reply = httpx.get(f"{self.url}/api/{route}", trust_env=False, timeout=60)
        return [model["name"] for model in reply.json()["models"]]

    def _import(self):
        with FileLock(self._folder / "import.lock"), tempfile.TemporaryDirectory(dir=self._folder) as scratch:
            if self.model in self._names("tags"):
                return
            for name in FILES:  # Ollama refuses the symbolic links of the download cache.
                shutil.copyfile(hub.fetch(REPOS[self.model], name), Path(scratch, name))
            Path(scratch, "Modelfile").write_text(MODELFILE, encoding="utf-8")
            command = ["ollama", "create", self.model, "--quantize", "q8_0"]
            done = subprocess.run(command, cwd=scratch, env=self._environment, capture_output=True)
            assert done.returncode == 0, done.stderr[-500:]
