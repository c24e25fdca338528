"""Turns a CTranslate2 Whisper into two 8-bit ONNX graphs. Runs as its own process.

`encoder.onnx` reads some more frames of sound, and `decoder.onnx` some more tokens. Each is given the keys
and values of what it has read so far, so nothing needs to be read twice. A third graph, `sums.onnx`, only
tells whether this CPU's fast 8-bit sums overflow, as older ones do.
"""

import json
import struct
import sys
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper

from redpen_obs.models.onnx_graph import GraphBuilder

Weights = dict[str, NDArray[Any]]

HEAD_WIDTH = 64
_TYPES = ("<f4", "i1", "<i2", "<i4", "<f2", "<u2")
"""CTranslate2's types, in its order. The last is bfloat16."""


class Graph(GraphBuilder):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self._weights = weights
        self._width = len(weights["decoder/layer_norm/gamma"])

    def encoder(self) -> onnx.ModelProto:
        """Reads the `frames` that are picked from `features`. Gives their keys and values in its own layers,
        and then in the decoder's. `counts` is the logarithm of how many frames each key stands for."""
        waves = self._convolved("encoder/conv2", self._convolved("encoder/conv1", "features", 1), 2)
        waves = self._node("Transpose", self._node("Gather", waves, np.array(0, np.int64)))
        places = self._node("Gather", self._floats("encoder/position_encodings/encodings"), "places")
        states = self._node("Add", self._node("Gather", waves, "frames"), places)
        own, for_decoder = [], []
        for number, layer in enumerate(self._layers("encoder")):
            states, so_far = self._self_attended(layer, number, states, "counts")
            states = self._fed_forward(layer, states)
            own += so_far
        states = self._norm("encoder", states)
        for layer in self._layers("decoder"):
            keys, values = self._by_head(f"{layer}/attention/linear_1", states, 2)
            for_decoder += [self._node("Transpose", keys, perm=[0, 2, 1]), values]
        inputs = dict.fromkeys(("frames", "places"), TensorProto.INT64)
        floats = ["features", "counts", *(f"past{at}" for at in range(len(own)))]
        return self._model(inputs | dict.fromkeys(floats, TensorProto.FLOAT), [*own, *for_decoder])

    def decoder(self, timing_heads: list[list[int]]) -> onnx.ModelProto:
        """Gives the logits of the `wanted` rows, the attention of the timing heads, and the new `past`.

        `mask` says which of the tokens read so far each one may see.
        """
        words = self._node("Gather", self._matrix("decoder/embeddings").astype(np.float16), "tokens")
        places = self._node("Gather", self._floats("decoder/position_encodings/encodings"), "places")
        states = self._node("Add", self._node("Cast", words, to=TensorProto.FLOAT), places)
        past, timing = [], []
        for number, layer in enumerate(self._layers("decoder")):
            states, so_far = self._self_attended(layer, number, states, "mask")
            past += so_far
            name = f"{layer}/attention"
            [queries] = self._by_head(f"{name}/linear_0", self._norm(name, states), 1)
            attention = self._attention(queries, f"sound{2 * number}", "counts")
            states = self._attended(f"{name}/linear_2", attention, f"sound{2 * number + 1}", states)
            if heads := [head for at, head in timing_heads if at == number]:
                timing.append(self._node("Gather", attention, np.array(heads, np.int64)))
            states = self._fed_forward(layer, states)
        wanted = self._norm("decoder", self._node("Gather", states, "wanted"))
        inputs = dict.fromkeys(("tokens", "places", "wanted"), TensorProto.INT64)
        floats = ["mask", "counts", *(f"{kind}{at}" for kind in ("past", "sound") for at in range(len(past)))]
        outputs = [self._linear("decoder/projection", wanted), self._node("Concat", *timing, axis=0), *past]
        return self._model(inputs | dict.fromkeys(floats, TensorProto.FLOAT), outputs)

    def sums(self) -> onnx.ModelProto:
        """Multiplies the largest inputs by the largest weights, and gives where the result is too small."""
        rows = self._node("Expand", "size", np.array([4, self._width], np.int64))
        product = self._product(rows, np.ones((self._width, self._width), np.float32))
        too_small = self._node("Less", product, np.array(self._width - 1, np.float32))
        return self._model({"size": TensorProto.FLOAT}, [self._node("Cast", too_small, to=TensorProto.FLOAT)])

    def _layers(self, side: str) -> list[str]:
        count = sum(name.startswith(side) and name.endswith("/ffn/linear_0/weight") for name in self._weights)
        return [f"{side}/layer_{number}" for number in range(count)]

    def _self_attended(self, layer: str, number: int, states: str, bias: str) -> tuple[str, list[str]]:
        """The states, and the keys and values of all the rows so far."""
        name = f"{layer}/self_attention"
        queries, *new = self._by_head(f"{name}/linear_0", self._norm(name, states), 3)
        keys, values = (
            self._node("Concat", f"past{2 * number + at}", part, axis=1) for at, part in enumerate(new)
        )
        attention = self._attention(queries, keys, bias, transB=1)
        return self._attended(f"{name}/linear_1", attention, values, states), [keys, values]

    def _fed_forward(self, layer: str, states: str) -> str:
        wide = self._linear(f"{layer}/ffn/linear_0", self._norm(f"{layer}/ffn", states))
        change = self._linear(f"{layer}/ffn/linear_1", self._node("Gelu", wide, domain="com.microsoft"))
        return self._node("Add", states, change)

    def _convolved(self, name: str, waves: str, stride: int) -> str:
        filters = self._matrix(name), self._floats(f"{name}/bias").ravel()
        convolved = self._node("Conv", waves, *filters, pads=[1, 1], strides=[stride])
        return self._node("Gelu", convolved, domain="com.microsoft")

    def _model(self, inputs: dict[str, Any], outputs: list[str]) -> onnx.ModelProto:
        by_head: list[int | str] = [self._width // HEAD_WIDTH, "rows", HEAD_WIDTH]
        graph = helper.make_graph(
            self._nodes,
            "whisper",
            [
                helper.make_tensor_value_info(name, kind, by_head if name.startswith("past") else None)
                for name, kind in inputs.items()
            ],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8)

    def _by_head(self, name: str, rows: str, parts: int) -> list[str]:
        """Each of the projections that are stacked under `name`, as (head, row, feature)."""
        shape = np.array([0, parts, self._width // HEAD_WIDTH, HEAD_WIDTH], np.int64)
        stacked = self._node("Reshape", self._linear(name, rows), shape)
        stacked = self._node("Transpose", stacked, perm=[1, 2, 0, 3])
        return [self._node("Gather", stacked, np.array(part, np.int64)) for part in range(parts)]

    def _attention(self, queries: str, keys: str, bias: str, **layout: int) -> str:
        scores = self._node(
            "FusedMatMul", queries, keys, domain="com.microsoft", alpha=HEAD_WIDTH**-0.5, **layout
        )
        return self._node("Softmax", self._node("Add", scores, bias))

    def _attended(self, name: str, attention: str, values: str, states: str) -> str:
        seen = self._node("Transpose", self._node("MatMul", attention, values), perm=[1, 0, 2])
        rows = self._node("Reshape", seen, np.array([-1, self._width], np.int64))
        return self._node("Add", states, self._linear(name, rows))

    def _norm(self, name: str, rows: str) -> str:
        scale, shift = (self._floats(f"{name}/layer_norm/{part}") for part in ("gamma", "beta"))
        return self._node("LayerNormalization", rows, scale, shift)

    def _linear(self, name: str, rows: str) -> str:
        product = self._product(rows, self._matrix(name))
        if f"{name}/bias" not in self._weights:
            return product
        return self._node("Add", product, self._floats(f"{name}/bias"))

    def _product(self, rows: str, weight: NDArray[np.float32]) -> str:
        """Each row of weights, and each row of inputs, is rounded to 8 bits on a scale of its own."""
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / 127
        steps = np.rint(weight / scales[:, None]).astype(np.int8).T.copy()
        step, middle = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        largest = self._node("ReduceMax", self._node("Abs", rows), axes=[1])
        rounded = self._node("QuantizeLinear", self._node("Div", rows, largest), step, middle)
        product = self._node(
            "MatMulIntegerToFloat", rounded, steps, step, scales, middle, domain="com.microsoft"
        )
        return self._node("Mul", product, largest)

    def _matrix(self, name: str) -> NDArray[np.float32]:
        weight = self._floats(f"{name}/weight")
        if (scales := self._weights.get(f"{name}/weight_scale")) is not None:
            weight /= scales.reshape(-1, *[1] * (weight.ndim - 1))
        return weight

    def _floats(self, name: str) -> NDArray[np.float32]:
        values = self._weights[name]
        if values.dtype == np.uint16:
            return (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(np.float32)


def _weights(file: BinaryIO) -> Weights:
    """Reads a model.bin, for which CTranslate2 has no reader in Python: a header, arrays, and aliases."""

    def number(kind: str) -> int:
        return int(struct.unpack(kind, file.read(struct.calcsize(kind)))[0])

    def text() -> str:
        return file.read(number("H"))[:-1].decode()

    _version, _kind, _revision = number("I"), text(), number("I")
    found = {}
    for _ in range(number("I")):
        name, shape, kind = text(), [number("I") for _ in range(number("B"))], _TYPES[number("B")]
        found[name] = np.frombuffer(file.read(number("I")), kind).reshape(shape)
    for alias, name in [(text(), text()) for _ in range(number("I"))]:
        found[alias] = found[name]
        if f"{name}_scale" in found:
            found[f"{alias}_scale"] = found[f"{name}_scale"]
    return found


def convert(model: Path, target: Path) -> None:
    with (model / "model.bin").open("rb") as file:
        weights = _weights(file)
    heads = json.loads((model / "config.json").read_bytes())["alignment_heads"]
    for side, build in ("encoder", Graph.encoder), ("decoder", partial(Graph.decoder, timing_heads=heads)):
        graph = build(Graph(weights))
        onnx.save(graph, target / f"{side}.onnx", save_as_external_data=True, location=f"{side}.bin")
    onnx.save(Graph(weights).sums(), target / "sums.onnx")


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
