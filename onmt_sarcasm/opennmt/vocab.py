"""OpenNMT's vocabulary, extended for each sentence with the unknown words that it may copy."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyonmttok
import torch
from onmt.constants import DefaultTokens
from torch import Tensor

SPECIALS = [DefaultTokens.UNK, DefaultTokens.PAD, DefaultTokens.BOS, DefaultTokens.EOS]
UNK, PAD, BOS, EOS = range(4)

Words = Sequence[str]


@dataclass(frozen=True)
class Source:
    """A padded batch of inputs: as the encoder ``read``s them, and as the ``ids`` that copying them would write.

    Both are (batch, length). An id of ``len(vocab) + i`` is the row's own i-th word in ``unknown``.
    """

    read: Tensor
    ids: Tensor
    unknown: list[list[str]]


class Vocab:
    """The words that a model writes. ``of_source`` holds those that it reads, and is this one if they are shared."""

    def __init__(self, words: Sequence[str], source_words: Sequence[str] | None = None) -> None:
        """The words follow the four special tokens, in order."""
        self.onmt = pyonmttok.build_vocab_from_tokens([*SPECIALS, *words])
        self.tokens: list[str] = self.onmt.ids_to_tokens
        self.of_source = self if source_words is None else Vocab(source_words)
        # The special tokens are left out, so that a text that spells one stays text.
        self._ids = {word: i for i, word in enumerate(self.tokens) if i >= len(SPECIALS)}

    def __len__(self) -> int:
        return len(self.tokens)

    def __contains__(self, word: str) -> bool:
        return word in self._ids

    @property
    def words(self) -> list[str]:
        return self.tokens[len(SPECIALS) :]

    def encode(self, words: Words, unknown: Words = ()) -> list[int]:
        copied = {word: len(self) + i for i, word in enumerate(unknown)}
        return [self._ids.get(word) or copied.get(word, UNK) for word in words]

    def decode(self, ids: Sequence[int], unknown: Words = ()) -> list[str]:
        return [self.tokens[i] if i < len(self) else unknown[i - len(self)] for i in ids if i not in (PAD, EOS)]

    def source(self, sentences: Sequence[Words], device: torch.device) -> Source:
        unknown = [[word for word in dict.fromkeys(words) if word not in self._ids] for words in sentences]
        ids = pad([self.encode(words, own) for words, own in zip(sentences, unknown, strict=True)], device)
        shared = self.of_source is self
        read = self.known(ids) if shared else pad([self.of_source.encode(words) for words in sentences], device)
        return Source(read, ids, unknown)

    def target(self, sentences: Sequence[Words], source: Source) -> Tensor:
        """Return (batch, length) ids that end in EOS and point at the source's unknown words."""
        rows = [[*self.encode(words, own), EOS] for words, own in zip(sentences, source.unknown, strict=True)]
        return pad(rows, source.ids.device)

    def known(self, ids: Tensor) -> Tensor:
        """Return extended ids with the copied unknown words as UNK."""
        return ids.masked_fill(ids >= len(self), UNK)


def pad(rows: Sequence[list[int]], device: torch.device) -> Tensor:
    width = max(1, *map(len, rows))
    return torch.tensor([(row or [UNK]) + [PAD] * (width - max(1, len(row))) for row in rows], device=device)
