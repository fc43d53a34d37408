"""Any of OpenNMT's encoder-decoders, run through their own ``forward``, with one correct copy step.

OpenNMT-py 3.5.1's copy generator pairs batch-major outputs with time-major attentions, and so mixes up the sentences
of a batch. We keep its parameters and apply them ourselves:

    p(word) = (1 - gate) * softmax(word) + gate * (the attention on that word's places in the source)
"""

from argparse import Namespace
from dataclasses import dataclass, replace
from typing import Any

import torch
import torch.nn.functional as F
from onmt.decoders.decoder import InputFeedRNNDecoder
from onmt.model_builder import build_base_model
from onmt.models.model import NMTModel
from torch import Tensor

from onmt_sarcasm.opennmt.vocab import PAD, Source, Vocab

TINY = 1e-20


@dataclass(frozen=True)
class Memory:
    """An encoded batch: the source's ``read`` and extended ``ids`` (batch, length), and what the encoder returned.

    The rows of ``final``, the state that starts the decoder, lie along ``final_axis``.
    """

    read: Tensor
    ids: Tensor
    states: Tensor
    final: Tensor | tuple[Tensor, ...] | None
    final_axis: int

    @property
    def lengths(self) -> Tensor:
        return (self.read != PAD).sum(1)

    def select(self, rows: Tensor) -> "Memory":
        final = self.final
        if isinstance(final, tuple):
            final = tuple(part.index_select(self.final_axis, rows) for part in final)
        elif final is not None:
            final = final.index_select(self.final_axis, rows)
        return Memory(self.read[rows], self.ids[rows], self.states[rows], final, self.final_axis)


@dataclass(frozen=True)
class State:
    """The decoder after some ``steps``: its ``output`` (batch, width) and copy ``attention`` (batch, length).

    OpenNMT's decoders keep the rest themselves, so a model decodes one batch at a time. ``rows`` are theirs that go on.
    """

    steps: int
    rows: Tensor
    output: Tensor
    attention: Tensor

    def select(self, rows: Tensor) -> "State":
        return replace(self, rows=self.rows[rows], output=self.output[rows], attention=self.attention[rows])


@dataclass(frozen=True)
class Choices:
    """What each row may write next.

    ``source`` (batch, length) holds its input's extended ids, and ``blocked`` (batch, any) those that it may not write.
    It writes the (any,) ``banned`` words only if they are in its input.
    """

    source: Tensor
    blocked: Tensor
    banned: Tensor

    def select(self, rows: Tensor) -> "Choices":
        return Choices(self.source[rows], self.blocked[rows], self.banned)


class Seq2Seq(NMTModel):
    """Its memories and states go back to it alone: others only ``select`` their rows, and read a memory's ``ids``."""

    kind = "seq2seq"

    def __init__(self, opt: Namespace, vocab: Vocab) -> None:
        stock = build_base_model(opt, {"src": vocab.of_source.onmt, "tgt": vocab.onmt})
        super().__init__(stock.encoder, stock.decoder)
        self.generator = stock.generator
        self.vocab = vocab
        self.copies: bool = opt.copy_attn
        self.start: int = vocab.onmt[opt.decoder_start_token]
        self._final_axis = 0 if opt.encoder_type == "cnn" else 1

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def encode(self, source: Source) -> tuple[Any, Any]:
        """Return the memory, and the state before the first word."""
        states, final, _ = self.encoder(source.read.unsqueeze(-1), (source.read != PAD).sum(1))
        rows = torch.arange(len(states), device=self.device)
        return Memory(source.read, source.ids, states, final, self._final_axis), State(0, rows, rows, rows)

    def step(self, previous: Tensor, memory: Any, state: Any) -> Any:
        """Feed the (batch,) extended ids of the words just written."""
        if state.steps:
            self.decoder.map_state(lambda held, axis: held.index_select(axis, state.rows))
        outputs, attention = self._decode(previous.unsqueeze(1), memory, state.steps)
        return State(state.steps + 1, torch.arange(len(previous), device=self.device), outputs[:, 0], attention[:, 0])

    def distribution(self, memory: Any, state: Any) -> Tensor:
        """Return (batch, vocabulary + source length) probabilities of the next word. Each row sums to 1."""
        return self._mixture(state.output, state.attention, memory.ids)

    def log_probs(self, memory: Any, state: Any, target: Tensor) -> Tensor:
        """Return the (batch, length) log of ``distribution`` at each target word, and 0 at padding."""
        real, outputs, attention, source = self._forced(memory, target)
        words = target[real].unsqueeze(1)
        picked = self._log_softmax(outputs).gather(1, self.vocab.known(words))
        if self.copies:
            generating, copying = self.gate(outputs)
            copied = (attention * (source == words)).sum(1, keepdim=True)
            picked = (generating * picked.exp() * (words < len(self.vocab)) + copying * copied + TINY).log()
        return picked.new_zeros(target.shape).masked_scatter(real, picked)

    def cross_entropy(self, source: Source, target: Tensor, smoothing: float = 0.0) -> Tensor:
        """Return the loss summed over the target's words. Without copying it is OpenNMT's, where PAD is a class too."""
        memory, state = self.encode(source)
        if self.copies and not smoothing:
            return -self.log_probs(memory, state, target).sum()
        real, outputs, attention, ids = self._forced(memory, target)
        if not self.copies:
            logits, words = _at_least_single(self.generator(outputs)), self.vocab.known(target[real])
            return F.cross_entropy(logits, words, reduction="sum", label_smoothing=smoothing)
        logs = (self._mixture(outputs, attention, ids) + TINY).log()
        spread = (logs[:, : len(self.vocab)].sum() - logs[:, PAD].sum()) / (len(self.vocab) - 1)
        return -(1 - smoothing) * logs.gather(1, target[real].unsqueeze(1)).sum() - smoothing * spread

    def draw(self, memory: Any, state: Any) -> Tensor:
        """Return (batch,) words drawn from ``distribution``."""
        return torch.multinomial(self.distribution(memory, state), 1).squeeze(1)

    def likeliest(self, memory: Any, state: Any, choices: Choices, count: int) -> tuple[Tensor, Tensor]:
        """Return the (batch, count) highest probabilities among the ``choices``, and their extended ids."""
        probabilities = self.distribution(memory, state)
        own = probabilities.gather(1, choices.source)
        probabilities.index_fill_(1, choices.banned, 0).scatter_(1, choices.source, own).scatter_(1, choices.blocked, 0)
        best, words = probabilities.topk(min(count, probabilities.size(1)))
        return best, words

    def best_word(self, memory: Any, state: Any, choices: Choices) -> Tensor:
        return self.likeliest(memory, state, choices, 1)[1].squeeze(1)

    def gate(self, outputs: Tensor) -> tuple[Tensor, Tensor]:
        """Return the (words, 1) probabilities of generating the next word, and of copying it."""
        logit = _at_least_single(self.generator.linear_copy(outputs))
        return (-logit).sigmoid(), logit.sigmoid()

    def _log_softmax(self, outputs: Tensor) -> Tensor:
        """Padding is never generated."""
        logits = _at_least_single((self.generator.linear if self.copies else self.generator)(outputs))
        logits[:, PAD] = -torch.inf
        return logits.log_softmax(1)

    def _mixture(self, outputs: Tensor, attention: Tensor, source: Tensor) -> Tensor:
        generated = F.pad(self._log_softmax(outputs).exp(), (0, source.size(1)))
        if not self.copies:
            return generated
        generating, copying = self.gate(outputs)
        return (generating * generated).scatter_add(1, source, copying * attention)

    def _forced(self, memory: Memory, target: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Return where the target has words and, for each of those, the output, the attention and the source's ids."""
        real = target != PAD
        outputs, attention = self._decode(F.pad(target[:, :-1], (1, 0), value=self.start), memory, None)
        return real, outputs[real], attention[real], memory.ids[real.nonzero()[:, 0]]

    def _decode(self, words: Tensor, memory: Memory, step: int | None) -> tuple[Tensor, Tensor]:
        """Return the outputs (batch, words, width), and the attention that copies (batch, words, source length)."""
        if not step:
            self.decoder.init_state(memory.read.unsqueeze(-1), memory.states, memory.final)
        outputs, attentions = self.decoder(
            self.vocab.known(words).unsqueeze(-1), memory.states, src_len=memory.lengths, step=step
        )
        if not self.copies:
            return outputs, outputs[..., :0]
        attention = _at_least_single(attentions["copy"])
        attention = attention.transpose(0, 1) if isinstance(self.decoder, InputFeedRNNDecoder) else attention
        # A copy attention of its own is not told where the source ends.
        attention = attention * (memory.read != PAD).unsqueeze(1)
        return outputs, attention / attention.sum(2, keepdim=True).clamp(min=TINY)


def _at_least_single(values: Tensor) -> Tensor:
    """Under mixed precision, probabilities are still worked out in 32 bits."""
    return values.to(torch.promote_types(values.dtype, torch.float32))
