"""Turns a Transformers checkpoint of Whisper into an 8-bit CTranslate2 model, with numpy alone."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer


def convert(config_file: Path, generation_file: Path, weights: Path, target: Path) -> None:
    """Writes the model into the folder `target`, which already has its tokenizer.json."""
    config, generation = (json.loads(file.read_bytes()) for file in (config_file, generation_file))
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    spec = WhisperSpec(config["encoder_layers"], config["encoder_attention_heads"], layers, heads)
    _Checkpoint(weights).fill(spec)
    upper_heads = [(layer, head) for layer in range(layers // 2, layers) for head in range(heads)]
    spec.config.alignment_heads = generation.get("alignment_heads") or upper_heads
    spec.config.suppress_ids = generation.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens") or []
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.register_vocabulary(_vocabulary(target / "tokenizer.json", config["vocab_size"]))
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))


def _vocabulary(tokenizer: Path, size: int) -> list[str]:
    ids: dict[str, int] = Tokenizer.from_file(str(tokenizer)).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)[:size]
    return tokens + [f"<|{step * 0.02:.2f}|>" for step in range(size - len(tokens))]


class _Checkpoint:
    def __init__(self, path: Path) -> None:
        self._tensors = {key.removeprefix("model."): value for key, value in load_file(path).items()}

    def fill(self, spec: Any) -> None:
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")
        embeddings = self._tensors["decoder.embed_tokens.weight"]
        spec.decoder.embeddings.weight = embeddings
        spec.decoder.projection.weight = self._tensors.get("proj_out.weight", embeddings)
        for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            stack.position_encodings.encodings = self._tensors[f"{side}.embed_positions.weight"]
            self._norm(stack.layer_norm, f"{side}.layer_norm")
            for index, layer in enumerate(stack.layer):
                self._layer(layer, f"{side}.layers.{index}")

    def _layer(self, layer: Any, key: str) -> None:
        self._attention(layer.self_attention, f"{key}.self_attn", "qkv")
        if key.startswith("decoder"):
            self._attention(layer.attention, f"{key}.encoder_attn", "q", "kv")
        self._linear(layer.ffn.linear_0, f"{key}.fc1")
        self._linear(layer.ffn.linear_1, f"{key}.fc2")
        self._norm(layer.ffn.layer_norm, f"{key}.final_layer_norm")

    def _attention(self, attention: Any, key: str, *fused: str) -> None:
        for linear, letters in zip(attention.linear, fused, strict=False):
            self._linear(linear, *(f"{key}.{letter}_proj" for letter in letters))
        self._linear(attention.linear[-1], f"{key}.out_proj")
        self._norm(attention.layer_norm, f"{key}_layer_norm")

    def _linear(self, linear: Any, *keys: str) -> None:
        """Stacks several projections into one. Whisper's key projections have no bias."""
        weights = [self._tensors[f"{key}.weight"] for key in keys]
        zeros = np.zeros(len(weights[0]), weights[0].dtype)
        linear.weight = np.concatenate(weights)
        linear.bias = np.concatenate([self._tensors.get(f"{key}.bias", zeros) for key in keys])

    def _norm(self, norm: Any, key: str) -> None:
        norm.gamma, norm.beta = self._tensors[f"{key}.weight"], self._tensors[f"{key}.bias"]


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
