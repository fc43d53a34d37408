"""T5's forward pass with no padding in its matrix products, which is where a CPU spends its time."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

_HIDDEN = -1e9


class _Packed:
    """Sequences laid end to end, with the means to pad them for attention alone."""

    def __init__(self, sequences: Sequence[Sequence[int]], device: torch.device) -> None:
        lengths = torch.tensor([len(sequence) for sequence in sequences])
        self.ids = torch.tensor([token for sequence in sequences for token in sequence], device=device)
        self.batch, self.length = len(sequences), int(lengths.max())
        real = torch.arange(self.length) < lengths[:, None]
        self.mask = torch.where(real, 0.0, _HIDDEN)[:, None, None, :].to(device)
        self._places = real.flatten().nonzero()[:, 0].to(device)

    def pad(self, states: Tensor, heads: int) -> Tensor:
        """(tokens, width) -> (batch, heads, length, width / heads)"""
        padded = states.new_zeros(self.batch * self.length, states.size(1)).index_copy_(0, self._places, states)
        return padded.view(self.batch, self.length, heads, -1).transpose(1, 2)

    def unpad(self, states: Tensor) -> Tensor:
        """The inverse of ``pad``."""
        return states.transpose(1, 2).reshape(self.batch * self.length, -1).index_select(0, self._places)


def _norm(norm: Any, states: Tensor) -> Tensor:
    return functional.rms_norm(states, norm.weight.shape, norm.weight, norm.variance_epsilon)


def _attend(attention: Any, states: Tensor, batch: _Packed, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    queries = batch.pad(attention.q(states), attention.n_heads)
    # On so few pieces, torch's fused attention and its 16-bit products are both slower.
    with torch.autocast(states.device.type, enabled=False):
        mixed = (queries.float() @ keys.float().mT + bias).softmax(-1) @ values.float()
    return attention.o(batch.unpad(mixed))


def _self_attention(layer: Any, states: Tensor, batch: _Packed, bias: Tensor) -> Tensor:
    attention, normed = layer.SelfAttention, _norm(layer.layer_norm, states)
    keys, values = (batch.pad(project(normed), attention.n_heads) for project in (attention.k, attention.v))
    return states + layer.dropout(_attend(attention, normed, batch, keys, values, bias))


def _feed_forward(layer: Any, states: Tensor) -> Tensor:
    dense, normed = layer.DenseReluDense, _norm(layer.layer_norm, states)
    hidden = functional.gelu(dense.wi_0(normed), approximate="tanh") * dense.wi_1(normed)
    return states + layer.dropout(dense.wo(hidden))


def _position_bias(stack: Any, batch: _Packed) -> Tensor:
    return stack.block[0].layer[0].SelfAttention.compute_bias(batch.length, batch.length).contiguous()


def decoder_states(
    model: Any, sources: Sequence[Sequence[int]], targets: Sequence[Sequence[int]], owners: Sequence[int]
) -> Tensor:
    """Return the decoder's last states, (target tokens, width). ``targets[i]`` reads ``sources[owners[i]]``.

    A source with several targets is encoded once. Dropout falls on the output of each sublayer alone.
    """
    source, target = _Packed(sources, model.device), _Packed(targets, model.device)
    owner = torch.tensor(owners, device=model.device)

    memory = model.shared(source.ids)
    bias = _position_bias(model.encoder, source) + source.mask
    for block in model.encoder.block:
        memory = _feed_forward(block.layer[1], _self_attention(block.layer[0], memory, source, bias))
    memory = _norm(model.encoder.final_layer_norm, memory)

    states = model.shared(target.ids)
    bias = _position_bias(model.decoder, target) + states.new_full((target.length,) * 2, _HIDDEN).triu(1)
    for block in model.decoder.block:
        own, cross, feed_forward = block.layer
        states = _self_attention(own, states, target, bias)
        attention = cross.EncDecAttention
        keys, values = (
            source.pad(project(memory), attention.n_heads).index_select(0, owner)
            for project in (attention.k, attention.v)
        )
        normed = _norm(cross.layer_norm, states)
        states = states + cross.dropout(_attend(attention, normed, target, keys, values, source.mask[owner]))
        states = _feed_forward(feed_forward, states)
    return _norm(model.decoder.final_layer_norm, states)
