"""A BERT's layers as an ONNX graph in int8, built from its published weights.

Few models publish such a graph, and those that do pad their batches. This one takes a text at a
time, so no vector depends on another text.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from corpusmill.encoders import files
from corpusmill.encoders.catalogue import Precision

INPUT = "embedded"
# ONNX Runtime's own operators.
_FUSED = "com.microsoft"
_BLOCK = 128


class Bert:
    def __init__(self, folder: Path) -> None:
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

    def embed(self, ids: list[int]) -> NDArray[np.float32]:
        """The graph's input, of shape (1, tokens, width)."""
        return (self._words[ids] + self._places[: len(ids)])[None]

    def graph(self, precision: Precision) -> bytes:
        graph = _Graph()

        def linear(values: str, *names: str, by_block: bool = False) -> str:
            weights, biases = (
                np.concatenate([self._weight(f"{name}.{part}") for name in names])
                for part in ("weight", "bias")
            )
            is_blocked = by_block and not weights.shape[1] % _BLOCK
            return (graph.blockwise if is_blocked else graph.linear)(values, weights, biases)

        def normalised(name: str, *summands: str) -> str:
            own = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
            kind, domain = (
                ("SkipLayerNormalization", _FUSED) if summands[1:] else ("LayerNormalization", "")
            )
            epsilon = self._config.get("layer_norm_eps", 1e-12)
            return graph.add(kind, *summands, *own, epsilon=epsilon, domain=domain)

        states = normalised("embeddings", INPUT)
        for layer in (f"encoder.layer.{n}" for n in range(self._config["num_hidden_layers"])):
            roles = (f"{layer}.attention.self.{role}" for role in ("query", "key", "value"))
            attended = graph.attention(linear(states, *roles), self._config["num_attention_heads"])
            mixed = linear(attended, f"{layer}.attention.output.dense")
            states = normalised(f"{layer}.attention.output", mixed, states)
            wide = graph.add("Gelu", linear(states, f"{layer}.intermediate.dense"), domain=_FUSED)
            narrow = linear(wide, f"{layer}.output.dense", by_block=precision == "int8_blocks")
            states = normalised(f"{layer}.output", narrow, states)
        return graph.serialised(states, self._words.shape[1])

    def _weight(self, name: str) -> NDArray[np.float32]:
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

    def linear(self, values: str, weights: NDArray[Any], biases: NDArray[Any]) -> str:
        """`weights` has a row for each output, and each row gets a scale."""
        # With all eight bits, sums of products overflow on processors that lack VNNI.
        whole, scales = _quantised(weights, 63)
        return self.add("DynamicQuantizeMatMul", values, whole.T, scales, "", biases, domain=_FUSED)

    def blockwise(self, values: str, weights: NDArray[Any], biases: NDArray[Any]) -> str:
        whole, scales = _quantised(weights.reshape(len(weights), -1, _BLOCK), 127)
        unsigned = (whole.astype(int) + 128).astype(np.uint8)
        sizes = {"N": weights.shape[0], "K": weights.shape[1], "bits": 8, "block_size": _BLOCK}
        inputs = (values, unsigned, scales, "", "", biases)
        # Level 4 quantises the activations too.
        return self.add("MatMulNBits", *inputs, accuracy_level=4, domain=_FUSED, **sizes)

    def attention(self, joined: str, n_heads: int) -> str:
        """`joined` has the queries, keys and values side by side."""
        parts = self._node("Split", [joined], 3, {"axis": 2, "num_outputs": 3})
        return self.add("MultiHeadAttention", *parts, num_heads=n_heads, domain=_FUSED)

    def serialised(self, result: str, width: int) -> bytes:
        given, found = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", width])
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


def _quantised(weights: NDArray[Any], largest: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers, and the scale of each run along the last axis."""
    scales = np.maximum(np.abs(weights).max(axis=-1), np.float32(1e-20)) / np.float32(largest)
    return np.rint(weights / scales[..., None]).astype(np.int8), scales
