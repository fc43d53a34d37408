"""Transformers' own loop, for GPUs and for any architecture."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import GenerationConfig

from onmt_sarcasm.engines.local.generation import Generation

BATCH = 12
_TOKENS_A_BATCH = 12_000


def write(model: Any, generations: Sequence[Generation]) -> Iterator[int]:
    """Finish the generations in batches of like length, and yield the position of each."""
    order = sorted(range(len(generations)), key=lambda place: -len(generations[place].prompt))
    while order:
        size = max(1, min(BATCH, _TOKENS_A_BATCH // len(generations[order[0]].prompt)))
        batch, order = order[:size], order[size:]
        _generate(model, [generations[place] for place in batch])
        yield from batch


def _generate(model: Any, generations: Sequence[Generation]) -> None:
    """The generations choose their own tokens and ends, so that both loops sample alike."""

    def choose(_: Tensor, scores: Tensor) -> Tensor:
        tokens = [
            [0 if generation.reply else generation.extend(own)]
            for generation, own in zip(generations, scores, strict=True)
        ]
        return torch.full_like(scores, -torch.inf).scatter_(1, torch.tensor(tokens, device=scores.device), 0)

    def finished(tokens: Tensor, *_: Any, **__: Any) -> Tensor:
        return torch.tensor([generation.reply is not None for generation in generations], device=tokens.device)

    def padded(rows: list[list[int]]) -> Tensor:
        width = max(map(len, rows))
        return torch.tensor([[0] * (width - len(row)) + row for row in rows], device=model.device)

    # A model's own defaults, such as a repetition penalty, would make its results incomparable.
    model.generation_config = GenerationConfig(pad_token_id=0)
    model.generate(
        input_ids=padded([generation.prompt for generation in generations]),
        attention_mask=padded([[1] * len(generation.prompt) for generation in generations]),
        max_new_tokens=max(generation.limit for generation in generations),
        logits_processor=[choose],
        stopping_criteria=[finished],
    )
