"""Transformers' own loop, for any architecture and for filling in forms."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import GenerationConfig

from onmt_sarcasm.engines.local.replying import TOP_K, Replying

BATCH = 12
_TOKENS_A_BATCH = 12_000


class _Sampler:
    """Chooses a reply's tokens, by random numbers that depend on the seed and the prompt alone."""

    def __init__(self, replying: Replying) -> None:
        self._replying, self._call, self._tokenizer = replying, replying.call, replying.tokenizer
        digest = hashlib.sha256(repr((self._call.seed, replying.prompt)).encode()).digest()
        self._random = torch.Generator().manual_seed(int.from_bytes(digest[:4]))
        # The next tokens that its form dictates, what it has chosen in the form, and what it may choose next.
        self._fixed: list[int] = []
        self._chosen = ""
        self._options: dict[int, str] = {}
        self._read_form()

    def extend(self, logits: Tensor) -> int:
        """Choose and return the next token, given (vocabulary,) scores."""
        if self._replying.reply:
            return 0
        if self._fixed:
            token = self._fixed.pop(0)
        elif options := list(self._options):
            token = options[self._sample(logits[options])]
            self._chosen += self._options[token]
            self._read_form()
        else:
            token = self._sample(logits)
        self._replying.add(token, last=bool(self._call.form) and not (self._fixed or self._options))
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
            self._fixed = self._tokenizer.encode(text, add_special_tokens=False)
            # Some tokenizers put a token for a space first.
            self._options = {self._tokenizer.encode(own, add_special_tokens=False)[-1]: own for own in characters}


def write(model: Any, replies: Sequence[Replying]) -> Iterator[int]:
    """Finish the replies in batches of like length, and yield the position of each."""
    order = sorted(range(len(replies)), key=lambda place: -len(replies[place].prompt))
    while order:
        size = max(1, min(BATCH, _TOKENS_A_BATCH // len(replies[order[0]].prompt)))
        batch, order = order[:size], order[size:]
        _generate(model, [replies[place] for place in batch])
        yield from batch


def _generate(model: Any, replies: Sequence[Replying]) -> None:
    samplers = list(map(_Sampler, replies))

    def choose(_: Tensor, scores: Tensor) -> Tensor:
        tokens = [[sampler.extend(own)] for sampler, own in zip(samplers, scores, strict=True)]
        return torch.full_like(scores, -torch.inf).scatter_(1, torch.tensor(tokens, device=scores.device), 0)

    def finished(tokens: Tensor, *_: Any, **__: Any) -> Tensor:
        return torch.tensor([own.reply is not None for own in replies], device=tokens.device)

    def padded(rows: list[list[int]]) -> Tensor:
        width = max(map(len, rows))
        return torch.tensor([[0] * (width - len(row)) + row for row in rows], device=model.device)

    # A model's own defaults, such as a repetition penalty, would make its results incomparable.
    model.generation_config = GenerationConfig(pad_token_id=0)
    model.generate(
        input_ids=padded([own.prompt for own in replies]),
        attention_mask=padded([[1] * len(own.prompt) for own in replies]),
        max_new_tokens=max(own.limit for own in replies),
        logits_processor=[choose],
        stopping_criteria=[finished],
    )
