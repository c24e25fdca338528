"""Finds Whisper's weights: a ready-made CTranslate2 model, or a checkpoint converted without PyTorch."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np

from redpen_obs import paths
from redpen_obs.errors import RedPenError
from redpen_obs.models import hub

_SIZES = re.compile(r"(tiny|base|small|medium)(\.en)?|large-v[23]")
_TURBO = ("mobiuslabsgmbh/faster-whisper-large-v3-turbo", "openai/whisper-large-v3-turbo")
_FILES = ("model.bin", "config.json", "tokenizer.json", "vocabulary.*")
_GRAPHS = ("encoder.onnx", "encoder.bin", "decoder.onnx", "decoder.bin", "sums.onnx")
_FORMAT = 3
"""Rises whenever the conversion to ONNX would write something else."""
_REMEDY = (
    "Use tiny, base, small, medium, large-v3 or turbo, a Hugging Face name such as openai/whisper-base, "
    "or a folder that holds a Whisper model."
)

Fetch = Callable[[str], Path]
"""Gives the local path of one file of a model, or raises `hub.Unavailable`."""


def cached(name: str) -> Path | None:
    """The model's CTranslate2 folder, if it needs no download or conversion."""
    local = _local(name)
    if local and (local / "model.bin").is_file():
        return local
    folder = hub.folder(_key(name))
    return folder if _is_whole(folder) else None


def prepare(name: str) -> Path:
    """The CTranslate2 folder of a Whisper size, Hugging Face name or folder. Fetches it on first use."""
    if folder := cached(name):
        return folder
    if (kept := hub.folder(_key(name))).is_dir() and not _is_whole(kept):
        shutil.rmtree(kept, ignore_errors=True)
    return hub.built(_key(name), partial(_build, *_origins(name)))


def graphs(model: Path) -> Path:
    """The folder of the ONNX graphs that run this model on a CPU. Converts it on first use."""

    def build(target: Path) -> None:
        if reason := hub.convert_apart(f"{__name__}_graphs", model, target):
            remedy = "Check the model's files, and the free disk space and memory."
            raise RedPenError(f"Could not prepare the Whisper model in {model} ({reason}).", remedy)

    stamp = f"{model.resolve()} {(model / 'model.bin').stat().st_mtime_ns}"
    return hub.built(f"whisper-{hashlib.sha256(stamp.encode()).hexdigest()[:16]}-{_FORMAT}", build, _GRAPHS)


def session(model: Path, side: Literal["encoder", "decoder"], threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_mem_pattern = threads, False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    open_graph = partial(
        onnxruntime.InferenceSession, sess_options=options, providers=["CPUExecutionProvider"]
    )
    folder = graphs(model)
    [overflows] = open_graph(str(folder / "sums.onnx")).run(None, {"size": np.ones((1, 1), np.float32)})
    if overflows.any():  # The safe way takes a fifth longer, so only the CPUs that need it get it.
        options.add_session_config_entry("session.x64quantprecision", "1")
    return open_graph(str(folder / f"{side}.onnx"))


def bands(model: Path) -> int:
    """How many mel bands the model hears."""
    file = model / "preprocessor_config.json"
    return int(json.loads(file.read_bytes())["feature_size"]) if file.is_file() else 80


def check(name: str) -> None:
    """Refuses at once a name that cannot be a model."""
    _origins(name)


def remedy_for(error: Exception) -> str:
    """What to do when Whisper does not load. A fresh Windows lacks a library that CTranslate2 needs."""
    if isinstance(error, ImportError | OSError) and "dll" in str(error).lower():
        return "Install Microsoft's Visual C++ runtime from https://aka.ms/vs/17/release/vc_redist.x64.exe."
    return "Check the free memory and the model's files, or choose a smaller model."


def _is_whole(folder: Path) -> bool:
    return all(any(folder.glob(pattern)) for pattern in _FILES)


def _local(name: str) -> Path | None:
    folder = paths.typed(name)
    named = name and name != "turbo" and not _SIZES.fullmatch(name)
    return folder.resolve() if named and folder.is_dir() else None


def _key(name: str) -> str:
    if local := _local(name):
        stamp = f"{local} {[file.stat().st_mtime_ns for file in sorted(local.glob('*.safetensors'))]}"
        name = hashlib.sha256(stamp.encode()).hexdigest()[:16]
    return f"whisper-{name}-1"


def _origins(name: str) -> tuple[Fetch, Fetch]:
    """Where a ready-made model may be, and where the checkpoint may be."""
    if local := _local(name):
        if not any((local / file).is_file() for file in ("model.bin", "model.safetensors")):
            raise RedPenError(f"The folder {local} has no model.bin or model.safetensors.", _REMEDY)
        return partial(_in_folder, local), partial(_in_folder, local)
    if _SIZES.fullmatch(name):
        ready, checkpoint = f"Systran/faster-whisper-{name}", f"openai/whisper-{name}"
    elif name in ("turbo", "large-v3-turbo"):
        ready, checkpoint = _TURBO
    elif re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
        ready = checkpoint = name
    else:
        raise RedPenError(f"There is no Whisper model called {name!r}.", _REMEDY)
    return partial(hub.fetch, ready), partial(hub.fetch, checkpoint)


def _in_folder(folder: Path, filename: str) -> Path:
    if not (folder / filename).is_file():
        raise hub.Unavailable(f"The model folder {folder} has no {filename}.", _REMEDY)
    return folder / filename


def _build(ready: Fetch, checkpoint: Fetch, target: Path) -> None:
    try:
        weights = ready("model.bin")
    except hub.Unavailable:
        _convert(checkpoint, target)
        return
    try:
        (target / "model.bin").hardlink_to(weights.resolve())
    except OSError:
        shutil.copyfile(weights, target / "model.bin")
    for filename in ("config.json", "tokenizer.json"):
        shutil.copyfile(ready(filename), target / filename)
    try:
        vocabulary = ready("vocabulary.txt")
    except hub.Unavailable:
        vocabulary = ready("vocabulary.json")
    shutil.copyfile(vocabulary, target / vocabulary.name)
    with suppress(hub.Unavailable):  # Only models with 128 mel bands have one.
        shutil.copyfile(ready("preprocessor_config.json"), target / "preprocessor_config.json")


def _convert(checkpoint: Fetch, target: Path) -> None:
    """Converts in a process of its own, so that the full-size weights never weigh on this one."""
    kind = json.loads(checkpoint("config.json").read_bytes()).get("model_type")
    if kind != "whisper":
        raise RedPenError(f"That model is of the kind {kind!r}, not Whisper.", _REMEDY)
    for filename in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(checkpoint(filename), target / filename)
    files = [checkpoint(name) for name in ("config.json", "generation_config.json", "model.safetensors")]
    if reason := hub.convert_apart(f"{__name__}_convert", *files, target):
        raise RedPenError(
            f"Could not convert the Whisper checkpoint {files[-1]} ({reason}).",
            "It must be whole, and hold 16-bit or 32-bit floats. Check the free disk space and memory too.",
        )
