"""LSTMs over packed batches, with their gradients written out.

Autograd would work out each weight's gradient at every step and add them up. Here it is one product for the whole
batch. tanh(x) is taken as 2 sigmoid(2x) - 1 throughout, since torch's sigmoid is several times faster on a CPU.
"""

from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from onmt_sarcasm.opennmt.fast.dropout import drop

sigmoid_backward = torch.ops.aten.sigmoid_backward.default


class Packing:
    """The words of a padded batch without the padding: every row's first word, then every second word, and so on.

    Rows are taken longest first, in ``order``, so that those still going at a step are the first of the step before.
    ``steps`` holds each step's slice of the packed words, and ``rows`` and ``columns`` each word's place in the batch.
    """

    def __init__(self, real: Tensor) -> None:
        """``real`` is (batch, length), and false on the padding that ends a row."""
        self.shape = real.shape
        self.lengths = real.sum(1)
        self.order = self.lengths.argsort(descending=True, stable=True)
        by_step = real[self.order].T
        self.columns, ranks = by_step.nonzero().unbind(1)
        self.rows = self.order[ranks]
        sizes = [size for size in by_step.sum(1).tolist() if size]
        self.steps = [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]

    def pack(self, padded: Tensor) -> Tensor:
        return padded[self.rows, self.columns]

    def unpack(self, packed: Tensor) -> Tensor:
        """Return (batch, length, ...), with zeros for padding."""
        flat = packed.new_zeros(self.shape.numel(), *packed.shape[1:])
        return flat.index_copy_(0, self.rows * self.shape[1] + self.columns, packed).unflatten(0, self.shape)


class Cell(NamedTuple):
    """One step of an LSTM. ``gates`` are sigmoids, and ``squashed`` is sigmoid(2 * cell)."""

    hidden: Tensor
    cell: Tensor
    before: Tensor
    gates: Tensor
    squashed: Tensor

    @classmethod
    def step(cls, gates: Tensor, before: Tensor) -> "Cell":
        """Take the (..., 4 * width) sums into the gates, which are overwritten, and the (..., width) cell before."""
        width = before.size(-1)
        gates[..., 2 * width : 3 * width].mul_(2)
        input_gate, forget_gate, candidate, output_gate = gates.sigmoid_().chunk(4, -1)
        cell = (forget_gate * before).sub_(input_gate).addcmul_(input_gate, candidate, value=2)
        squashed = (cell + cell).sigmoid_()
        return cls((-output_gate).addcmul_(output_gate, squashed, value=2), cell, before, gates, squashed)

    def backward(self, d_hidden: Tensor, d_cell: Tensor) -> Tensor:
        """Return the gradient of the sums into the gates, and turn ``d_cell`` into that of the cell before."""
        input_gate, forget_gate, candidate, output_gate = self.gates.chunk(4, -1)
        d_cell.add_(sigmoid_backward(d_hidden * output_gate, self.squashed), alpha=4)
        d_gates = [
            (-d_cell).addcmul_(d_cell, candidate, value=2),
            d_cell * self.before,
            (d_cell * input_gate).mul_(4),
            (-d_hidden).addcmul_(d_hidden, self.squashed, value=2),
        ]
        d_cell.mul_(forget_gate)
        return sigmoid_backward(torch.cat(d_gates, -1), self.gates)


class _Unroll(torch.autograd.Function):
    """From the inputs' part of the gates (directions, words, 4 * width) to hidden states and cells."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, steps: list[slice]) -> tuple[Tensor, Tensor]:
        first = inputs[:, steps[0]].clone()
        cells = [Cell.step(first, torch.zeros_like(first[..., : weight.size(2)]))]
        for step in steps[1:]:
            hidden, cell = (part[:, : step.stop - step.start] for part in cells[-1][:2])
            cells.append(Cell.step(torch.baddbmm(inputs[:, step], hidden, weight.mT), cell))
        ctx.save_for_backward(weight)
        ctx.cells, ctx.steps = cells, steps
        return torch.cat([cell.hidden for cell in cells], 1), torch.cat([cell.cell for cell in cells], 1)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_hiddens: Tensor, d_cells: Tensor) -> tuple[Tensor, Tensor, None]:
        (weight,) = ctx.saved_tensors
        d_inputs = d_hiddens.new_empty(*d_hiddens.shape[:2], weight.size(1))
        earlier = torch.zeros_like(d_hiddens)
        d_hidden, d_cell = (torch.zeros_like(ctx.cells[0].cell) for _ in range(2))
        for index in reversed(range(len(ctx.steps))):
            step = ctx.steps[index]
            going = slice(step.stop - step.start)
            d_inputs[:, step] = d_gates = ctx.cells[index].backward(
                d_hidden[:, going] + d_hiddens[:, step], d_cell[:, going].add_(d_cells[:, step])
            )
            if index:
                d_hidden[:, going] = d_gates @ weight
                earlier[:, step] = ctx.cells[index - 1].hidden[:, going]
        later = slice(ctx.steps[0].stop, None)
        return d_inputs, d_inputs[:, later].mT @ earlier[:, later], None


def run_lstm(lstm: nn.LSTM, words: Tensor, packing: Packing) -> tuple[Tensor, Tensor, Tensor]:
    """Return the packed states, and the last hidden states and cells (layers, batch, directions * width)."""
    places = packing.unpack(torch.arange(len(words), device=words.device))
    last = places.gather(1, packing.lengths.unsqueeze(1) - 1).squeeze(1)
    # Reversing each row leaves the steps' sizes as they are, so both directions run as one.
    mirror = places[packing.rows, packing.lengths[packing.rows] - 1 - packing.columns]
    directions = 1 + lstm.bidirectional
    finals = []
    for layer in range(lstm.num_layers):
        own: list[Any] = lstm.all_weights[layer * directions : (layer + 1) * directions]
        # Biases are added before they are stacked, or autograd would give both the same memory for their gradients.
        each = [(w_ih, w_hh, b_ih + b_hh) for w_ih, w_hh, b_ih, b_hh in own]
        input_weight, weight, bias = map(torch.stack, zip(*each, strict=True))
        words = drop(words, lstm.dropout) if layer and lstm.training else words
        inputs = torch.stack([words, words.index_select(0, mirror)]) if lstm.bidirectional else words.unsqueeze(0)
        inputs = torch.baddbmm(bias.unsqueeze(1), inputs, input_weight.mT)
        hiddens, cells = _Unroll.apply(inputs, weight, packing.steps)
        forwards, *backwards = hiddens.unbind()
        words = torch.cat([forwards, *(states.index_select(0, mirror) for states in backwards)], 1)
        finals.append([part.index_select(1, last).transpose(0, 1).flatten(1) for part in (hiddens, cells)])
    hidden, cell = (torch.stack(part) for part in zip(*finals, strict=True))
    return words, hidden, cell
