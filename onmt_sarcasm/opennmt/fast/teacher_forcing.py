"""The input-fed decoder over words that are known beforehand, as one autograd node."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from onmt_sarcasm.opennmt.fast.lstm import Cell, sigmoid_backward


def attend(query: Tensor, keys: Tensor, states: Tensor, v: Tensor, padding: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Bahdanau's attention, for a projected (batch, width) query and (batch, length, width) keys.

    Returns the context, the attention, and sigmoid(2 * (query + keys)), which stands in for the tanh.
    """
    squashed = torch.add((query + query).unsqueeze(1), keys, alpha=2).sigmoid_()
    attention = (squashed @ (v + v)).masked_fill_(padding, -torch.inf).softmax(-1)
    return torch.bmm(attention.unsqueeze(1), states).squeeze(1), attention, squashed


class TeacherForcing(torch.autograd.Function):
    """Returns each packed word's output (words, width) and attention (words, length).

    ``offsets`` (layers, words, 4 * width) is the part of the gates that does not depend on the steps before, and
    ``weights`` (layers, 4 * width, 2 * width) gives the rest from the layer's input and its own hidden state.
    ``masks`` (layers, words, width) is the dropout between layers and, last, on the output. Rows come longest first.
    ``needs_grad`` says whether gradients will be wanted.
    """

    @staticmethod
    def forward(
        ctx: Any, steps: list[slice], padding: Tensor, masks: Tensor | None, needs_grad: bool, *given: Tensor
    ) -> Any:
        offsets, keys, states, hidden, cell, output, weights, v, query_weight, query_bias, out_weight, out_bias = given
        layers, words, width = len(weights), offsets.size(1), output.size(1)
        inputs, joined = output.new_empty(layers, words, 2 * width), output.new_empty(words, 2 * width)
        carried = list(zip(hidden, cell, strict=True))
        ctx.steps, outputs, attentions = [], [], []
        for step in steps:
            going = slice(step.stop - step.start)
            below, cells = output[going], []
            for layer, (own_hidden, own_cell) in enumerate(carried):
                if layer and masks is not None:
                    below = below * masks[layer - 1, step]
                both = torch.cat([below, own_hidden[going]], 1, out=inputs[layer, step])
                cells.append(Cell.step(torch.addmm(offsets[layer, step], both, weights[layer].T), own_cell[going]))
                below = cells[-1].hidden
            carried = [(own.hidden, own.cell) for own in cells]
            query = torch.addmm(query_bias, below, query_weight.T)
            context, attention, squashed = attend(query, keys[going], states[going], v, padding[going])
            output = torch.addmm(out_bias, torch.cat([context, below], 1, out=joined[step]), out_weight.T)
            if masks is not None:
                output *= masks[-1, step]
            outputs.append(output)
            attentions.append(attention)
            if needs_grad:
                ctx.steps.append((step, cells, attention, squashed))
        ctx.save_for_backward(masks, inputs, joined, states, weights, v, query_weight, out_weight)
        return torch.cat(outputs), torch.cat(attentions)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_outputs: Tensor, d_attentions: Tensor) -> tuple[Tensor | None, ...]:
        masks, inputs, joined, states, weights, v, query_weight, out_weight = ctx.saved_tensors
        layers, words, width = len(weights), *d_outputs.shape
        d_offsets = v.new_empty(layers, words, 4 * width)
        d_outputs, d_queries = d_outputs.clone(), v.new_empty(words, width)
        d_keys, d_states, d_v = torch.zeros_like(states), torch.zeros_like(states), torch.zeros_like(v)
        d_hidden, d_cell = v.new_zeros(2, layers, len(states), width)
        d_feed = v.new_zeros(len(states), width)
        scale = 4 * v
        for step, cells, attention, squashed in reversed(ctx.steps):
            going = slice(step.stop - step.start)
            d_output = d_outputs[step].add_(d_feed[going])
            if masks is not None:
                d_output *= masks[-1, step]
            d_context, d_above = (d_output @ out_weight).chunk(2, 1)

            d_states[going].addcmul_(attention.unsqueeze(2), d_context.unsqueeze(1))
            d_scores = torch.bmm(d_context.unsqueeze(1), states[going].mT).squeeze(1).add_(d_attentions[step])
            d_scores = d_scores.sub_((d_scores * attention).sum(1, keepdim=True)).mul_(attention)
            d_v.addmv_(squashed.flatten(0, 1).T, d_scores.flatten(), alpha=2)
            slopes = sigmoid_backward(d_scores.unsqueeze(2).expand_as(squashed), squashed)
            d_keys[going].add_(slopes)
            d_above = torch.addmm(d_above, torch.mul(slopes.sum(1), scale, out=d_queries[step]), query_weight)

            for layer in reversed(range(layers)):
                d_gates = cells[layer].backward(d_above + d_hidden[layer, going], d_cell[layer, going])
                d_offsets[layer, step] = d_gates
                d_above, d_hidden[layer, going] = (d_gates @ weights[layer]).chunk(2, 1)
                if layer and masks is not None:
                    d_above = d_above * masks[layer - 1, step]
            d_feed[going] = d_above
        return (
            *(None, None, None, None),
            *(d_offsets, d_keys.mul_(scale), d_states, d_hidden, d_cell, d_feed, d_offsets.mT @ inputs, d_v),
            *(d_queries.T @ joined[:, width:], d_queries.sum(0), d_outputs.T @ joined, d_outputs.sum(0)),
        )
