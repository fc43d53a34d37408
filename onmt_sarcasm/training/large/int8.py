"""Frozen linear layers in 8-bit arithmetic, forwards and backwards, which nearly halves a training step on a CPU.

Each token has its own scale, and a Hadamard rotation first spreads a language model's few huge activations over their
neighbours, as in QuaRot. ONNX Runtime does the products, since torch has no lasting 8-bit kernel for CPUs.
"""

import math
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper, save_model
from scipy.linalg import hadamard
from torch import Tensor, nn

_BLOCK = 64
_ROTATION = torch.tensor(hadamard(_BLOCK) / math.sqrt(_BLOCK), dtype=torch.float32)
# Activations keep to seven bits, since AVX2 adds pairs of products in 16.
_LEVELS, _ZERO, _WEIGHT_LEVELS = 63, 64, 127


def _rotated(rows: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    """Return (n, width) rows turned block by block and stretched to ±``levels``, and the (n, 1) scales back."""
    turned = (rows.reshape(-1, _BLOCK) @ _ROTATION).view(rows.shape)
    scales = torch.maximum(turned.amax(1, keepdim=True), -turned.amin(1, keepdim=True)).clamp(min=1e-30) / levels
    return turned.div_(scales), scales


class _Product:
    """Multiplies (..., inputs) by the transpose of an (outputs, inputs) matrix."""

    def __init__(self, matrix: Tensor) -> None:
        turned, scales = _rotated(matrix.float(), _WEIGHT_LEVELS)
        constants = {
            "matrix": turned.round_().to(torch.int8).T.contiguous().numpy(),
            "one": np.array(1, np.float32),
            "scales": scales[:, 0].numpy(),
            "zero": np.array(_ZERO, np.uint8),
        }
        graph = helper.make_graph(
            [helper.make_node("MatMulIntegerToFloat", ["rows", *constants], ["product"], domain="com.microsoft")],
            "product",
            [helper.make_tensor_value_info("rows", TensorProto.UINT8, None)],
            [helper.make_tensor_value_info("product", TensorProto.FLOAT, None)],
            [numpy_helper.from_array(value, name) for name, value in constants.items()],
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_cpu_mem_arena = torch.get_num_threads(), False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        model = helper.make_model(graph, ir_version=9, opset_imports=opsets)
        # A session made from bytes would keep them, and so hold the matrix twice.
        with TemporaryDirectory() as folder:
            save_model(model, path := f"{folder}/product.onnx")
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def __call__(self, inputs: Tensor) -> Tensor:
        rows, scales = _rotated(inputs.detach().reshape(-1, inputs.size(-1)), _LEVELS)
        (product,) = self._session.run(None, {"rows": rows.add_(_ZERO + 0.5).to(torch.uint8).numpy()})
        return torch.from_numpy(product.reshape(*inputs.shape[:-1], -1)).mul_(scales.view(*inputs.shape[:-1], 1))


class _Multiply(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, layer: "FrozenLinear") -> Tensor:
        context.layer = layer
        return layer.forwards(inputs)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.layer.backwards(gradient), None


class FrozenLinear(nn.Module):
    """Stands in for a linear layer with no bias, whose sides are multiples of 64."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.forwards, self.backwards = _Product(linear.weight.detach()), _Product(linear.weight.detach().T)

    def forward(self, inputs: Tensor) -> Tensor:
        return _Multiply.apply(inputs, self)


def freeze_in_int8(module: nn.Module) -> None:
    """Replace the frozen linear layers one at a time, so that the model is never whole in float32."""
    for name in [name for name, _ in module.named_children()]:
        child = module.get_submodule(name)
        if isinstance(child, nn.Linear) and not child.weight.requires_grad:
            setattr(module, name, FrozenLinear(child))
        else:
            freeze_in_int8(child)
