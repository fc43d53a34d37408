"""Dropout that takes four decisions from each 64-bit random number. On a CPU, torch's own draws one for each."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

_LEVELS = 2**16


def dropout_mask(shape: Sequence[int], rate: float, like: Tensor) -> Tensor:
    """Return zeros at ``rate``, to the nearest 1 in 65,536, and elsewhere the factor that keeps the mean at 1."""
    count, dropped = math.prod(shape), min(round(rate * _LEVELS), _LEVELS - 1)
    bits = torch.empty(-(-count // 4), dtype=torch.int64, device=like.device).random_(-(2**63), None)
    kept = bits.view(torch.int16)[:count].view(*shape).to(like.dtype).ge_(dropped - _LEVELS // 2)
    return kept.mul_(_LEVELS / (_LEVELS - dropped))


def drop(values: Tensor, rate: float) -> Tensor:
    return values * dropout_mask(values.shape, rate, values) if rate else values
