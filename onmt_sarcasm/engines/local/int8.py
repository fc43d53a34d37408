"""Linear layers in 8-bit arithmetic, for x86 processors.

Torch's dynamic quantisation has one scale for a whole batch, which a chat model's few huge activations ruin. Here each
token has its own scale, and a Hadamard rotation first spreads those activations over their neighbours, as in QuaRot.
"""

import math
import warnings
from functools import cache

import torch
from torch import Tensor, nn

_BLOCK = 64
# Activations keep to seven bits, since AVX2 adds pairs of products in 16.
_LEVELS, _ZERO = 63, 64
_WEIGHT_LEVELS = 127
_ROWS_AT_ONCE = 256
_TINY = 1e-12


def available() -> bool:
    return "fbgemm" in torch.backends.quantized.supported_engines


@cache
def _hadamard(size: int) -> Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(_hadamard(size // 2), torch.tensor([[1.0, 1.0], [1.0, -1.0]])) / math.sqrt(2)


def _rotate(rows: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    """Return (n, width) rows turned block by block and stretched to ±``levels``, and the (n, 1) scales back."""
    block = math.gcd(rows.size(1), _BLOCK)
    turned = (rows.reshape(-1, block) @ _hadamard(block)).view_as(rows)
    scales = torch.maximum(turned.amax(1, keepdim=True), -turned.amin(1, keepdim=True)).clamp(min=_TINY) / levels
    return turned.div_(scales), scales


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, scales = torch.empty_like(linear.weight, dtype=torch.int8), torch.empty(linear.out_features, 1)
        for start in range(0, linear.out_features, _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            turned, scales[rows] = _rotate(linear.weight.detach()[rows].float(), _WEIGHT_LEVELS)
            weight[rows] = turned.round_()
        zeros = torch.zeros(len(weight), dtype=torch.long)
        engine, torch.backends.quantized.engine = torch.backends.quantized.engine, "fbgemm"
        with warnings.catch_warnings(action="ignore"):  # Torch means to move quantised tensors to another package.
            whole = torch._make_per_channel_quantized_tensor(weight, scales[:, 0].double(), zeros, 0)
            self._packed = torch.ops.quantized.linear_prepack(whole, None)
        torch.backends.quantized.engine = engine
        self._bias = None if linear.bias is None else linear.bias.detach().float()

    def forward(self, inputs: Tensor) -> Tensor:
        rows, scales = _rotate(inputs.reshape(-1, inputs.size(-1)), _LEVELS)
        multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32
        outputs: Tensor = multiply(rows, 1.0, _ZERO, self._packed).mul_(scales)
        if self._bias is not None:
            outputs += self._bias
        return outputs.view(*inputs.shape[:-1], outputs.size(1))


def quantise(module: nn.Module) -> None:
    """Replace the linear layers one at a time, so that the model is never whole in float32."""
    for name in [name for name, _ in module.named_children()]:
        child = module.get_submodule(name)
        if isinstance(child, nn.Linear):
            setattr(module, name, Int8Linear(child))
        else:
            quantise(child)
