"""A BERT's layers as an ONNX graph in int8, built from its published weights.

Few models publish such a graph, and those that do give a whole batch one scale. This one gives each
token its own, so no vector depends on another text.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from corpusmill.arrays import HalfArray, IntArray
from corpusmill.encoders import files

INPUT = "embedded"
# ONNX Runtime's own operators.
_FUSED = "com.microsoft"
# With all eight bits in the weights, sums of products overflow on processors that lack VNNI.
_LARGEST_WEIGHT = 63
_TINY = np.float32(1e-20)
# The byte that stands for 0. GELU gives nothing below -0.17, so its values need little room there.
_ZERO, _ZERO_AFTER_GELU = 128, 16
_LEAST_PEAK_AFTER_GELU = np.float32(0.17 * (255 - _ZERO_AFTER_GELU) / _ZERO_AFTER_GELU)


class Bert:
    def __init__(self, folder: Path, layers: Mapping[str, HalfArray]) -> None:
        self._layers = layers
        self._config = files.read_settings(folder / files.CONFIG)
        file: Any = safe_open(folder / files.WEIGHTS, "numpy")
        self._file, stored = file, file.keys()
        # A model that was saved with a head has the encoder under its name.
        self._names = {name.removeprefix("bert."): name for name in stored}
        self._words, positions, kinds = (
            self._weight(f"embeddings.{name}_embeddings.weight")
            for name in ("word", "position", "token_type")
        )
        self._places = positions + kinds[0]

    def embed(self, ids: IntArray) -> NDArray[np.float32]:
        """The graph's input, of shape (chunks, tokens, width)."""
        return self._words[ids] + self._places[: ids.shape[1]]

    def graph(self) -> bytes:
        graph = _Graph()

        def linear(values: str, *names: str, after_gelu: bool = False) -> str:
            weights, biases = (
                np.concatenate([self._weight(f"{name}.{part}") for name in names])
                for part in ("weight", "bias")
            )
            return graph.linear(values, weights, biases, after_gelu=after_gelu)

        def normalised(name: str, values: str) -> str:
            own = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
            epsilon = self._config.get("layer_norm_eps", 1e-12)
            return graph.add("LayerNormalization", values, *own, epsilon=epsilon)

        states = normalised("embeddings", INPUT)
        for layer in (f"encoder.layer.{n}" for n in range(self._config["num_hidden_layers"])):
            roles = (f"{layer}.attention.self.{role}" for role in ("query", "key", "value"))
            attended = graph.attention(linear(states, *roles), self._config["num_attention_heads"])
            mixed = linear(attended, f"{layer}.attention.output.dense")
            states = normalised(f"{layer}.attention.output", graph.add("Add", mixed, states))
            wide = graph.add("Gelu", linear(states, f"{layer}.intermediate.dense"), domain=_FUSED)
            narrow = linear(wide, f"{layer}.output.dense", after_gelu=True)
            states = normalised(f"{layer}.output", graph.add("Add", narrow, states))
        return graph.serialised(states, self._words.shape[1])

    def _weight(self, name: str) -> NDArray[np.float32]:
        if name in self._layers:
            return self._layers[name].astype(np.float32)
        # The first BERTs had other names for a normalisation's weight and bias.
        old = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
        return self._file.get_tensor(self._names.get(name) or self._names[old]).astype(
            np.float32, copy=False
        )


class _Graph:
    """Each method adds nodes, and gives the name of their result."""

    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def add(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        return self._node(kind, inputs, 1, attributes)[0]

    def linear(
        self, values: str, weights: NDArray[Any], biases: NDArray[Any], *, after_gelu: bool
    ) -> str:
        """`weights` has a row for each output. Each row gets a scale, and so does each token."""
        scales = np.maximum(np.abs(weights).max(axis=1), _TINY) / np.float32(_LARGEST_WEIGHT)
        whole = np.rint(weights / scales[:, None]).astype(np.int8).T
        sizes, least, level = (
            (values, _LEAST_PEAK_AFTER_GELU, _ZERO_AFTER_GELU)
            if after_gelu
            else (self.add("Abs", values), _TINY, _ZERO)
        )
        peaks = self.add("Max", self.add("ReduceMax", sizes, np.array([-1])), np.array(least))
        step, zero = np.array(1 / (255 - level), np.float32), np.array(level, np.uint8)
        steps = self.add("QuantizeLinear", self.add("Div", values, peaks), step, zero)
        sums = self.add("MatMulIntegerToFloat", steps, whole, step, scales, zero, domain=_FUSED)
        return self.add("Add", self.add("Mul", sums, peaks), biases)

    def attention(self, joined: str, n_heads: int) -> str:
        """`joined` has the queries, keys and values side by side."""
        parts = self._node("Split", [joined], 3, {"axis": 2, "num_outputs": 3})
        return self.add("MultiHeadAttention", *parts, num_heads=n_heads, domain=_FUSED)

    def serialised(self, result: str, width: int) -> bytes:
        given, found = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, ["chunks", "tokens", width])
            for name in (INPUT, result)
        )
        graph = helper.make_graph(self._nodes, "bert", [given], [found], self._constants)
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()

    def _node(
        self,
        kind: str,
        inputs: Sequence[str | NDArray[Any]],
        n_outputs: int,
        attributes: Mapping[str, Any],
    ) -> list[str]:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        outputs = [f"node {len(self._nodes)}.{number}" for number in range(n_outputs)]
        self._nodes.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def _constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant {len(self._constants)}"))
        return self._constants[-1].name
