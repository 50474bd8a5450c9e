"""Writes a quantised ONNX network from a BERT model's weights, for models that are published without one."""

import json
from pathlib import Path

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from daywise.scoring.algebra import TINY, Floats32

RUNTIME_OPERATORS = "com.microsoft"
"""ONNX Runtime's own, which fuse several standard ones."""
OPSETS = {"": 17, RUNTIME_OPERATORS: 1}
IR_VERSION = 8
MAX_WEIGHT = 63
"""Seven bits: processors without VNNI add pairs of products in 16 bits, which eight would overflow."""
MAX_EMBEDDING = 127


def build_network(config_file: Path, weights_file: Path) -> bytes:
    """A network from the `input_ids` of one text to a vector for each token. Raises ValueError for other models."""
    config = json.loads(config_file.read_bytes())
    if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
        raise ValueError("only BERT models can be read from safetensors")
    graph = _Graph(weights_file, config["num_attention_heads"], config["layer_norm_eps"])
    hidden = graph.embed("input_ids")
    for layer in range(config["num_hidden_layers"]):
        hidden = graph.encode(hidden, f"encoder.layer.{layer}")

    inputs = [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])]
    outputs = [helper.make_tensor_value_info(hidden, TensorProto.FLOAT, [1, "tokens", config["hidden_size"]])]
    network = helper.make_graph(graph.nodes, "bert", inputs, outputs, graph.constants)
    opsets = [helper.make_opsetid(domain, version) for domain, version in OPSETS.items()]
    return helper.make_model(network, opset_imports=opsets, ir_version=IR_VERSION).SerializeToString()


class _Graph:
    """Each method adds nodes, and takes and returns the names of tensors."""

    def __init__(self, weights_file: Path, heads: int, epsilon: float) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._weights = safe_open(weights_file, "np")
        self._heads = heads
        self._epsilon = epsilon

    def embed(self, ids: str) -> str:
        table, scales = _quantised(self._weight("embeddings.word_embeddings.weight"), MAX_EMBEDDING)
        rows = self._node("Cast", self._node("Gather", self._constant(table), ids), to=TensorProto.FLOAT)
        words = self._node("Mul", rows, self._node("Gather", self._constant(scales), ids))

        # Every token is of the first sentence, so that embedding is folded into those of the positions.
        first_sentence = self._weight("embeddings.token_type_embeddings.weight")[0]
        positions = self._constant(self._weight("embeddings.position_embeddings.weight") + first_sentence)
        used = self._node("Slice", positions, self._constant(np.zeros(1, np.int64)), self._node("Shape", ids, start=1))
        return self._add_and_normalise(words, used, "embeddings")

    def encode(self, hidden: str, layer: str) -> str:
        projections = [self._dense(hidden, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = self._node("MultiHeadAttention", *projections, domain=RUNTIME_OPERATORS, num_heads=self._heads)
        attended = self._dense(attended, f"{layer}.attention.output.dense")
        hidden = self._add_and_normalise(attended, hidden, f"{layer}.attention.output")

        widened = self._node("Gelu", self._dense(hidden, f"{layer}.intermediate.dense"), domain=RUNTIME_OPERATORS)
        return self._add_and_normalise(self._dense(widened, f"{layer}.output.dense"), hidden, f"{layer}.output")

    def _dense(self, given: str, name: str) -> str:
        weights, scales = _quantised(self._weight(f"{name}.weight"), MAX_WEIGHT)
        zero_points = np.zeros(len(scales), np.int8)
        constants = map(self._constant, (weights.T, scales.ravel(), zero_points, self._weight(f"{name}.bias")))
        return self._node("DynamicQuantizeMatMul", given, *constants, domain=RUNTIME_OPERATORS)

    def _add_and_normalise(self, first: str, second: str, name: str) -> str:
        constants = [self._constant(self._weight(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias")]
        return self._node("LayerNormalization", self._node("Add", first, second), *constants, epsilon=self._epsilon)

    def _weight(self, name: str) -> Floats32:
        return self._weights.get_tensor(name).astype(np.float32, copy=False)

    def _constant(self, values: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(values, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def _node(self, operator: str, *inputs: str, domain: str = "", **attributes: float) -> str:
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], output, None, domain, None, **attributes))
        return output


def _quantised(matrix: Floats32, limit: int) -> tuple[np.ndarray, Floats32]:
    """Whole numbers up to the limit, and a scale for each row."""
    scales = np.abs(matrix).max(1, keepdims=True) / limit + np.float32(TINY)
    scaled = matrix / scales
    return np.rint(scaled, out=scaled).astype(np.int8), scales
