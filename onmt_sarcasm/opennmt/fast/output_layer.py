"""The output layer and its softmax, which is most of the copy model's work.

Scores lie in one column for each output, since torch's matrix product is a fifth faster that way round on a CPU.
"""

import math
from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

BLOCK = 64
# Outputs are taken a few at a time, so that their scores stay in the processor's cache.
_AT_ONCE = 480
# Between this and its inverse, a total loses nothing that matters to overflow or underflow.
_SAFE_TOTAL = 1e18


def parts(*tensors: Tensor) -> list[tuple[Tensor, ...]]:
    """Cut tensors with a row for each output into like parts."""
    count = max(1, -(-len(tensors[0]) // _AT_ONCE))
    return list(zip(*(tensor.tensor_split(count) for tensor in tensors), strict=True))


def masses(outputs: Tensor, weight: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    """Return the softmax before its division (words, outputs), and the (outputs,) totals to divide by.

    Zeros fill the words up to a multiple of BLOCK.
    """
    padded = outputs.new_empty(-(-len(weight) // BLOCK) * BLOCK, len(outputs))
    scores, padded[len(weight) :] = padded[: len(weight)], 0
    # exp2 is the faster, and the usual shift by the highest score is made only if it proves to be needed.
    factors = (bias.unsqueeze(1) / math.log(2), weight, outputs.T / math.log(2))
    totals = torch.addmm(*factors, out=scores).exp2_().sum(0)
    if not ((totals < _SAFE_TOTAL) & (totals > 1 / _SAFE_TOTAL)).all():
        totals = torch.addmm(*factors, out=scores).sub_(scores.amax(0)).exp2_().sum(0)
    return padded, totals


class WordProbability(torch.autograd.Function):
    """softmax(outputs @ weight.T + bias) at ``words``, for (count, width) outputs and (count,) words.

    It keeps one (vocabulary, count) array, or none without ``needs_grad``, and going back only multiplies by it.
    """

    @staticmethod
    def forward(ctx: Any, outputs: Tensor, weight: Tensor, bias: Tensor, words: Tensor, needs_grad: bool) -> Tensor:
        picked, sums, errors = [], [], []
        for output, word in parts(outputs, words):
            scores, total = masses(output, weight, bias)
            picked.append(scores.gather(0, word.unsqueeze(0))[0])
            sums.append(total)
            if needs_grad:
                errors.append(scores.scatter_(0, word.unsqueeze(0), (picked[-1] - total).unsqueeze(0))[: len(weight)])
        totals = torch.cat(sums)
        probabilities = torch.cat(picked) / totals
        ctx.save_for_backward(outputs, weight, probabilities, totals, *errors)
        return probabilities

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_probabilities: Tensor) -> tuple[Tensor | None, ...]:
        outputs, weight, probabilities, totals, *errors = ctx.saved_tensors
        # Each output's factor goes on the narrow side of the products, which spares a pass over the wide one.
        factors = (-d_probabilities * probabilities / totals).unsqueeze(1)
        d_outputs, d_weight, d_bias = [], torch.zeros_like(weight), weight.new_zeros(len(weight))
        for error, (scaled, factor) in zip(errors, parts(outputs * factors, factors), strict=True):
            d_outputs.append(error.T @ weight)
            d_weight.addmm_(error, scaled)
            d_bias.addmv_(error, factor.squeeze(1))
        return torch.cat(d_outputs).mul_(factors), d_weight, d_bias, None, None
