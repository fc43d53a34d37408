"""The self-attention classifier behind the neutralizer and the learned rewards."""

from argparse import Namespace
from collections.abc import Sequence

import torch
from onmt.model_builder import build_encoder_with_embeddings
from onmt.models.model import BaseModel
from torch import Tensor, nn

from onmt_sarcasm.opennmt.vocab import PAD, Vocab, Words, pad


class Classifier(BaseModel):
    """Any of OpenNMT's encoders, pooled by additive self-attention into two classes."""

    kind = "classifier"

    def __init__(self, opt: Namespace, vocab: Vocab) -> None:
        super().__init__(None, None)
        self.vocab = vocab
        self.encoder, _ = build_encoder_with_embeddings(opt, {"src": vocab.onmt})
        self._encoder_type = opt.encoder_type
        width = opt.src_word_vec_size if opt.encoder_type == "mean" else opt.enc_hid_size
        self.attention = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 1, bias=False))
        self.dropout = nn.Dropout(opt.dropout[0])
        self.output = nn.Linear(width, 2)

    def forward(self, sentences: Sequence[Words]) -> tuple[Tensor, Tensor]:
        """Return the logits (batch, 2) and the attention (batch, length), which is zero on padding."""
        ids = pad([self.vocab.encode(words) for words in sentences], self.output.weight.device)
        padding = ids == PAD
        # Padding cannot reach the words of a one-way RNN, and an unpacked batch runs several times faster.
        lengths = None if self._encoder_type == "rnn" else (~padding).sum(1)
        states, _, _ = self.encoder(ids.unsqueeze(-1), lengths)
        states = states.mT if self._encoder_type == "cnn" else states
        weights = self.attention(states).squeeze(-1).masked_fill(padding, -torch.inf).softmax(-1)
        pooled = torch.bmm(weights.unsqueeze(1), states).squeeze(1)
        return self.output(self.dropout(pooled)), weights

    @torch.no_grad()
    def predict(self, sentences: Sequence[Words], batch_size: int = 256) -> list[tuple[float, list[float]]]:
        """Return each sentence's probability of class 1, and the attention on each of its words."""
        order = sorted(range(len(sentences)), key=lambda i: len(sentences[i]))
        found = {}
        for start in range(0, len(order), batch_size):
            rows = order[start : start + batch_size]
            logits, weights = self([sentences[i] for i in rows])
            for i, probability, row in zip(rows, logits.softmax(-1)[:, 1].tolist(), weights.tolist(), strict=True):
                found[i] = (probability, row[: len(sentences[i])])
        return [found[i] for i in range(len(sentences))]
