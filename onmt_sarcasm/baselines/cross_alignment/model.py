"""A GRU auto-encoder whose state is a style vector beside a content vector, and a discriminator for each style."""

from argparse import Namespace

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from onmt_sarcasm.baselines.transfer.model import STYLES, Ids, State, StyleModel, new_embeddings, new_generator
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.opennmt.vocab import BOS, PAD, Vocab

_FILTER_WIDTHS = (3, 4, 5)


class Discriminator(nn.Module):
    """A convolutional classifier that tells a decoder's states on real sentences from those on transferred ones."""

    def __init__(self, width: int, filters: int, dropout: float) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(nn.Linear(width * size, filters) for size in _FILTER_WIDTHS)
        self.output = nn.Sequential(nn.LeakyReLU(), nn.Dropout(dropout), nn.Linear(filters * len(_FILTER_WIDTHS), 1))

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """Return the (batch,) logit that each row of (batch, length, width) ``states`` is real, up to its length."""
        beyond = (torch.arange(states.size(1), device=states.device) >= lengths.unsqueeze(1)).unsqueeze(2)
        states = states.masked_fill(beyond, 0)
        # A linear layer over windows is a convolution, without the kernel that torch builds for each new shape.
        pooled = [
            layer(F.pad(states, (0, 0, 0, size - 1)).unfold(1, size, 1).flatten(2)).masked_fill(beyond, -torch.inf)
            for layer, size in zip(self.convolutions, _FILTER_WIDTHS, strict=True)
        ]
        return self.output(torch.cat(pooled, 2).amax(1)).squeeze(1)


class CrossAlignedModel(StyleModel):
    """A state holds the decoder's one hidden layer. OpenNMT's encoder takes no first state, so the GRUs are torch's."""

    kind = "cross_alignment"

    def __init__(self, opt: Namespace, vocab: Vocab) -> None:
        super().__init__(opt, vocab)
        width, dropout, self.style_size = opt.hidden_size, opt.dropout[0], opt.style_size
        if self.style_size >= width:
            raise SarcasmError(f"style_size {self.style_size} leaves no room for content. Keep it below hidden_size.")
        self.embeddings = new_embeddings(vocab, opt.word_vec_size, dropout)
        self.encoder = nn.GRU(opt.word_vec_size, width, batch_first=True)
        self.decoder = nn.GRU(opt.word_vec_size, width, batch_first=True)
        self.encoder_styles = nn.Parameter(torch.rand(len(STYLES), self.style_size) * 2 - 1)
        self.decoder_styles = nn.Parameter(torch.rand(len(STYLES), self.style_size) * 2 - 1)
        self.dropout = nn.Dropout(dropout)
        self.generator = new_generator(width, self.embeddings, opt.share_embeddings)
        self.discriminators = nn.ModuleList(Discriminator(width, opt.filters, dropout) for _ in STYLES)

    def content(self, sentences: Ids, style: int) -> Tensor:
        """Return (batch, width - style_size) vectors. The encoder starts from the style, and reads backwards."""
        ids = self.batch([row[::-1] for row in sentences])
        first = F.pad(self.encoder_styles[style], (0, self.encoder.hidden_size - self.style_size))
        states, _ = self.encoder(self.embeddings(ids.unsqueeze(2)), first.repeat(1, len(ids), 1))
        return states[range(len(ids)), (ids != PAD).sum(1) - 1, self.style_size :]

    def styled(self, content: Tensor, style: int) -> Tensor:
        """Return the decoder's (batch, width) first hidden state."""
        return torch.cat([self.decoder_styles[style].expand(len(content), -1), content], 1)

    def start(self, sentences: Ids, source_style: int, style: int) -> State:
        return (self.styled(self.content(sentences, source_style), style),)

    def advance(self, previous: Tensor, state: State, style: int) -> tuple[Tensor, State]:
        outputs, hidden = self.decoder(self.embeddings(previous.unsqueeze(2)), state[0].unsqueeze(0).contiguous())
        return outputs, (hidden[0],)

    def logits(self, outputs: Tensor, style: int) -> Tensor:
        return self.generator(self.dropout(outputs))

    def soft_sample(self, hidden: Tensor, length: int, temperature: float) -> Tensor:
        """Run the decoder on its own output, and return (batch, length, width) states that gradients pass through.

        In place of a word, each step reads the embeddings' mean under a sharpened softmax.
        """
        table = self.embeddings.word_lut.weight
        word = table[BOS].expand(len(hidden), -1)
        states: list[Tensor] = []
        for _ in range(length):
            if states:
                word = (self.generator(self.dropout(hidden)) / temperature).softmax(1) @ table
            hidden = self.decoder(self.dropout(word).unsqueeze(1), hidden.unsqueeze(0))[1][0]
            states.append(hidden)
        return torch.stack(states, 1)
