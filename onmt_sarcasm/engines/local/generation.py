"""A reply while it is being written, whichever loop writes it."""

import hashlib
from collections.abc import Collection
from typing import Any

import torch
from torch import Tensor

from onmt_sarcasm.engines.chat import Call, Reply

# Transformers' default.
TOP_K = 50


class Generation:
    """Its random numbers depend on the seed and the prompt alone. ``reply`` is None until it is finished.

    ``fixed`` holds the next tokens that its form dictates, whatever their scores.
    """

    def __init__(self, call: Call, prompt: list[int], limit: int, tokenizer: Any, ends: Collection[int]) -> None:
        self.prompt, self.limit = prompt, limit
        self.reply: Reply | None = None
        self._call, self._tokenizer, self._ends = call, tokenizer, ends
        self._tokens: list[int] = []
        digest = hashlib.sha256(repr((call.seed, prompt)).encode()).digest()
        self._random = torch.Generator().manual_seed(int.from_bytes(digest[:4]))
        self.fixed: list[int] = []
        self._chosen = ""
        self._options: dict[int, str] = {}
        self._read_form()

    def extend(self, logits: Tensor) -> int:
        """Choose and return the next token, given (vocabulary,) scores."""
        if self.fixed:
            token = self.fixed.pop(0)
        elif options := list(self._options):
            token = options[self._sample(logits[options])]
            self._chosen += self._options[token]
            self._read_form()
        else:
            token = self._sample(logits)
        if token not in self._ends:
            self._tokens.append(token)
        text = self._tokenizer.decode(self._tokens)
        filled = self._call.form and not (self.fixed or self._options)
        if filled or token in self._ends or (self._call.done and self._call.done(text)):
            self.reply = Reply(text)
        elif len(self._tokens) >= self.limit:
            self.reply = Reply(text, "length")
        return token

    def _sample(self, logits: Tensor) -> int:
        best, places = logits.float().cpu().topk(min(TOP_K, len(logits)))
        if not self._call.temperature:
            return int(places[0])
        chances = ((best - best[0]) / self._call.temperature).softmax(0)
        return int(places[torch.multinomial(chances, 1, generator=self._random)])

    def _read_form(self) -> None:
        if self._call.form:
            text, characters = self._call.form(self._chosen)
            self.fixed = self._tokenizer.encode(text, add_special_tokens=False)
            # Some tokenizers put a token for a space first.
            self._options = {self._tokenizer.encode(own, add_special_tokens=False)[-1]: own for own in characters}
