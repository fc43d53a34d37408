"""T5 as two ONNX graphs with int8 weights, in the form that ``network.py`` runs, and back again.

A stock export decodes a batch of sequences and encodes the source for each. These take one source, and any set of
target pieces with the offsets between them, so that all the drafts of a sentence share their work.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from onmt_sarcasm.engines.embedded import network
from onmt_sarcasm.engines.embedded.network import REACH, Array

_CONTRIB = "com.microsoft"
# ONNX Runtime 1.23, the last for Intel Macs, lacks parts of opset 23, and needs every zero point given.
_OPSETS = {"": 21, _CONTRIB: 1}
_IR_VERSION = 11


def _quantise(weight: torch.Tensor) -> tuple[Array, Array]:
    """Return int8 rows, and the scale of each."""
    rows = weight.detach().numpy()
    scales = np.abs(rows).max(1).clip(1e-12) / 127
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


class _Graph:
    """Builds one graph. Values are named by strings, and states are (pieces, width)."""

    def __init__(self, model: Any) -> None:
        self.config = model.config
        self._names = {module: name for name, module in model.named_modules()}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self.inputs: list[onnx.ValueInfoProto] = []
        self.outputs: list[onnx.ValueInfoProto] = []

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        name = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, list(map(self.named, inputs)), [name], **attributes))
        return name

    def named(self, value: str | Array, module: Any = None, part: str = "weight") -> str:
        """A ``module``'s constants are named after it, which is how ``load_graphs`` finds them."""
        if isinstance(value, str):
            return value
        name = f"{self._names[module]}.{part}" if module else f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(value, name))
        return name

    def take(self, name: str, *shape: int | None, kind: int = TensorProto.FLOAT) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def give(self, value: str, kind: int = TensorProto.FLOAT) -> str:
        self.outputs.append(helper.make_tensor_value_info(value, kind, None))
        return value

    def norm(self, states: str, module: Any) -> str:
        weight = self.named(module.weight.detach().numpy(), module)
        return self.op("SimplifiedLayerNormalization", states, weight, epsilon=module.variance_epsilon)

    def linear(self, states: str, *modules: Any) -> list[str]:
        """Apply each module to ``states``, rounded row by row: T5 has a few pieces that dwarf the rest."""
        peak = self.op("ReduceMax", self.op("Abs", states), np.array([1]))
        step = self.op("Max", self.op("Div", peak, np.array(127, "f")), np.array(1e-12, "f"))
        one, middle = np.array(1, "f"), np.array(128, np.uint8)
        rounded = self.op("QuantizeLinear", self.op("Div", states, step), one, middle)
        products = []
        for module in modules:
            rows, scales = _quantise(module.weight)
            weight, scale = self.named(rows.T.copy(), module), self.named(scales, module, "scale")
            inputs = rounded, weight, one, scale, middle, np.array(0, np.int8)
            products.append(self.op("MatMulIntegerToFloat", *inputs, domain=_CONTRIB))
        return [self.op("Mul", product, step) for product in products]

    def heads(self, states: str, *modules: Any) -> list[str]:
        """As ``linear``, with each result as (heads, pieces, head width)."""
        shape = np.array([-1, self.config.num_heads, self.config.d_kv])
        parts = self.linear(states, *modules)
        return [self.op("Transpose", self.op("Reshape", part, shape), perm=[1, 0, 2]) for part in parts]

    def take_heads(self, name: str) -> str:
        return self.take(name, self.config.num_heads, None, self.config.d_kv)

    def bias(self, stack: Any) -> str:
        """Look up the bias of each offset. The table's last entry hides a piece altogether."""
        attention = stack.block[0].layer[0].SelfAttention
        sizes = attention.relative_attention_num_buckets, attention.relative_attention_max_distance
        buckets = attention._relative_position_bucket(torch.arange(-REACH, REACH + 1), not attention.is_decoder, *sizes)
        biases = attention.relative_attention_bias
        by_offset = self.op("Gather", self.named(biases.weight.detach().numpy(), biases), buckets.numpy())
        hidden = np.full((1, self.config.num_heads), -np.inf, "f")
        table = self.op("Transpose", self.op("Concat", by_offset, hidden, axis=0))
        return self.op("Gather", table, self.take("offsets", None, None, kind=TensorProto.INT64), axis=1)

    def attend(self, states: str, module: Any, query: str, key: str, value: str, bias: str | None = None) -> str:
        scores = self.op("FusedMatMul", query, key, transB=1, domain=_CONTRIB)
        weights = self.op("Softmax", self.op("Add", scores, bias) if bias else scores)
        mixed = self.op("Transpose", self.op("MatMul", weights, value), perm=[1, 0, 2])
        return self.op("Add", states, *self.linear(self.op("Flatten", mixed), module.o))

    def feed_forward(self, states: str, layer: Any) -> str:
        dense = layer.DenseReluDense
        gate, value = self.linear(self.norm(states, layer.layer_norm), dense.wi_0, dense.wi_1)
        hidden = self.op("Mul", self.op("FastGelu", gate, domain=_CONTRIB), value)
        return self.op("Add", states, *self.linear(hidden, dense.wo))

    def save(self, path: Path) -> None:
        graph = helper.make_graph(self.nodes, path.stem, self.inputs, self.outputs, self.constants)
        opsets = [helper.make_opsetid(*opset) for opset in _OPSETS.items()]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION), path)


def _encoder(model: Any) -> _Graph:
    """From a source to the keys and values that each decoder layer attends to."""
    graph = _Graph(model)
    states, bias = graph.take("states", None, model.config.d_model), graph.bias(model.encoder)
    for own, last in (block.layer for block in model.encoder.block):
        attention = own.SelfAttention
        query, key, value = graph.heads(graph.norm(states, own.layer_norm), attention.q, attention.k, attention.v)
        states = graph.feed_forward(graph.attend(states, attention, query, key, value, bias), last)
    crossing = [block.layer[1].EncDecAttention for block in model.decoder.block]
    states = graph.norm(states, model.encoder.final_layer_norm)
    for memory in graph.heads(states, *(module for attention in crossing for module in (attention.k, attention.v))):
        graph.give(memory)
    return graph


def _decoder(model: Any) -> _Graph:
    """From new pieces to the grown past, and the likeliest pieces to follow those that were asked about."""
    graph = _Graph(model)
    states, bias = graph.take("states", None, model.config.d_model), graph.bias(model.decoder)
    for i, (own, cross, last) in enumerate(block.layer for block in model.decoder.block):
        attention = own.SelfAttention
        query, *new = graph.heads(graph.norm(states, own.layer_norm), attention.q, attention.k, attention.v)
        key, value = (
            graph.give(graph.op("Concat", graph.take_heads(f"past{2 * i + j}"), new[j], axis=1)) for j in range(2)
        )
        states = graph.attend(states, attention, query, key, value, bias)
        [query] = graph.heads(graph.norm(states, cross.layer_norm), cross.EncDecAttention.q)
        key, value = (graph.take_heads(f"memory{2 * i + j}") for j in range(2))
        states = graph.feed_forward(graph.attend(states, cross.EncDecAttention, query, key, value), last)
    asked = graph.op("Gather", states, graph.take("asked", None, kind=TensorProto.INT64))
    [logits] = graph.linear(graph.norm(asked, model.decoder.final_layer_norm), model.lm_head)
    inputs = [graph.op("LogSoftmax", logits), graph.named(np.array([network.CHOICES]))]
    graph.nodes.append(helper.make_node("TopK", inputs, [graph.give("scores"), graph.give("next", TensorProto.INT64)]))
    return graph


def save_graphs(model: Any, folder: Path) -> None:
    """Write a T5 of version 1.1, which has gated layers and an output layer of its own."""
    _encoder(model).save(folder / network.ENCODER)
    _decoder(model).save(folder / network.DECODER)
    for name, array in zip(network.EMBEDDINGS, _quantise(model.shared.weight), strict=True):
        np.save(folder / name, array)


def load_graphs(model: Any, folder: Path, dither: bool = False) -> None:
    """Give a T5 of the right sizes the weights that ``save_graphs`` wrote.

    With ``dither``, each takes a random place within its rounding step. At the step's centre, every small update would
    be rounded away again when the model is saved.
    """
    graphs = (onnx.load(folder / name).graph for name in (network.ENCODER, network.DECODER))
    stored = {one.name: numpy_helper.to_array(one) for graph in graphs for one in graph.initializer}
    rows, scales = (np.load(folder / name) for name in network.EMBEDDINGS)
    stored["shared.weight"] = rows * scales[:, None]
    rng = np.random.default_rng(0)
    for name, weight in model.named_parameters():
        value, scale = stored[name], stored.get(name.removesuffix("weight") + "scale")
        if scale is not None:
            movable = dither & (np.abs(value) < 127)  # A row's largest weight sets its scale.
            value = ((value + movable * (rng.random(value.shape, np.float32) - 0.5) * 0.99) * scale).T
        weight.data = torch.tensor(value).contiguous()
