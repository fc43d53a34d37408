"""The paper's network, with OpenNMT's parameters and our own forward and backward passes."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from onmt.modules import Embeddings
from torch import Tensor

from onmt_sarcasm.opennmt.fast import next_words
from onmt_sarcasm.opennmt.fast.dropout import drop, dropout_mask
from onmt_sarcasm.opennmt.fast.lstm import Cell, Packing, run_lstm
from onmt_sarcasm.opennmt.fast.output_layer import WordProbability
from onmt_sarcasm.opennmt.fast.teacher_forcing import TeacherForcing, attend
from onmt_sarcasm.opennmt.seq2seq import TINY, Choices, Seq2Seq
from onmt_sarcasm.opennmt.vocab import BOS, PAD, Source


@dataclass(frozen=True)
class Memory:
    """An encoded batch: extended ``ids`` (batch, length); ``states`` and ``keys`` (batch, length, width)."""

    ids: Tensor
    states: Tensor
    keys: Tensor

    def select(self, rows: Tensor) -> "Memory":
        return Memory(*(part.index_select(0, rows) for part in (self.ids, self.states, self.keys)))


@dataclass(frozen=True)
class State:
    """The decoder after a step.

    ``hidden`` and ``cell`` are (layers, batch, width), ``output`` (batch, width), ``attention`` (batch, length).
    """

    hidden: Tensor
    cell: Tensor
    output: Tensor
    attention: Tensor

    def select(self, rows: Tensor) -> "State":
        return State(*(part.index_select(-2, rows) for part in (self.hidden, self.cell, self.output, self.attention)))


class CopyModel(Seq2Seq):
    """An LSTM encoder, and an input-fed LSTM decoder that copies by its Bahdanau attention."""

    def encode(self, source: Source) -> tuple[Memory, State]:
        packing = Packing(source.ids != PAD)
        words = self._embed(self.encoder.embeddings, packing.pack(source.read))
        states, hidden, cell = run_lstm(self.encoder.rnn, words, packing)
        memory = Memory(source.ids, packing.unpack(states), packing.unpack(self.decoder.attn.linear_context(states)))
        return memory, State(hidden, cell, torch.zeros_like(hidden[0]), states.new_zeros(source.ids.shape))

    def step(self, previous: Tensor, memory: Memory, state: State) -> State:
        layers, attn = self.decoder.rnn.layers, self.decoder.attn
        if self._dropout:
            gates = self._word_gates(previous)
        else:
            # Many rows have just written the same word.
            distinct, places = previous.unique(return_inverse=True)
            gates = self._word_gates(distinct).index_select(0, places)
        below, cells = state.output, []
        for index, layer in enumerate(layers):
            if index:
                gates = torch.addmm(layer.bias_ih + layer.bias_hh, drop(below, self._dropout), layer.weight_ih.T)
            else:
                gates.addmm_(below, layer.weight_ih[:, -below.size(1) :].T)
            cells.append(Cell.step(gates.addmm_(state.hidden[index], layer.weight_hh.T), state.cell[index]))
            below = cells[-1].hidden
        query, padding = attn.linear_query(below), memory.ids == PAD
        context, attention, _ = attend(query, memory.keys, memory.states, attn.v.weight[0], padding)
        output = drop(attn.linear_out(torch.cat([context, below], 1)), self._dropout)
        return State(torch.stack([c.hidden for c in cells]), torch.stack([c.cell for c in cells]), output, attention)

    def output_layer(self) -> tuple[Tensor, Tensor]:
        """Return the weight and the bias that score the vocabulary. Padding is never generated."""
        linear = self.generator.linear
        return linear.weight, linear.bias.index_fill(0, torch.tensor([PAD], device=self.device), -torch.inf)

    def draw(self, memory: Memory, state: State) -> Tensor:
        return next_words.draw(self._ahead(state), memory.ids)

    def likeliest(self, memory: Memory, state: State, choices: Choices, count: int) -> tuple[Tensor, Tensor]:
        return next_words.likeliest(self._ahead(state), choices, count)

    def best_word(self, memory: Memory, state: State, choices: Choices) -> Tensor:
        return next_words.best_word(self._ahead(state), choices)

    def log_probs(self, memory: Memory, state: State, target: Tensor) -> Tensor:
        """Only the target's share is gathered, so the extended distribution is never built."""
        packing = Packing(target != PAD)
        words, previous = packing.pack(target), packing.pack(F.pad(target[:, :-1], (1, 0), value=BOS))
        outputs, attentions = self._force(previous, memory.select(packing.order), state.select(packing.order), packing)
        known = (words < len(self.vocab)).nonzero().squeeze(1)
        layer, needs_grad = self.output_layer(), torch.is_grad_enabled()
        generated = WordProbability.apply(outputs.index_select(0, known), *layer, words[known], needs_grad)
        copied = (attentions * (memory.ids[packing.rows] == words.unsqueeze(1))).sum(1)
        generating, copying = self.gate(outputs)
        mixed = (copying[:, 0] * copied).index_add(0, known, generating[known, 0] * generated)
        return packing.unpack((mixed + TINY).log())

    @property
    def _dropout(self) -> float:
        return self.decoder.dropout.p if self.training else 0.0

    def _ahead(self, state: State) -> next_words.Ahead:
        return next_words.Ahead(state.output, state.attention, *self.gate(state.output), *self.output_layer())

    def _embed(self, embeddings: Embeddings, ids: Tensor) -> Tensor:
        return drop(embeddings.word_lut(ids), self._dropout)

    def _word_gates(self, ids: Tensor) -> Tensor:
        """Return the part of the first layer's gates that comes from the (words,) ids and the biases."""
        layer, words = self.decoder.rnn.layers[0], self._embed(self.decoder.embeddings, self.vocab.known(ids))
        return torch.addmm(layer.bias_ih + layer.bias_hh, words, layer.weight_ih[:, : words.size(1)].T)

    def _force(self, previous: Tensor, memory: Memory, state: State, packing: Packing) -> tuple[Tensor, Tensor]:
        """Return the outputs and attentions of ``step`` on all the packed words."""
        layers, attn, width = self.decoder.rnn.layers, self.decoder.attn, state.output.size(1)
        first = self._word_gates(previous)
        offsets = torch.stack([first, *((layer.bias_ih + layer.bias_hh).expand_as(first) for layer in layers[1:])])
        weights = torch.stack([torch.cat([layer.weight_ih[:, -width:], layer.weight_hh], 1) for layer in layers])
        masks = dropout_mask((len(layers), len(first), width), self._dropout, first) if self._dropout else None
        return TeacherForcing.apply(
            *(packing.steps, memory.ids == PAD, masks, torch.is_grad_enabled()),
            *(offsets, memory.keys, memory.states, state.hidden, state.cell, state.output, weights, attn.v.weight[0]),
            *(attn.linear_query.weight, attn.linear_query.bias, attn.linear_out.weight, attn.linear_out.bias),
        )
