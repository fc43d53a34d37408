"""Prompts as a tree of shared segments, and attention over it. A shared start is computed and stored once."""

import os
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor

_SHORTEST_SHARED = 12
_SPARE_TOKENS = 32


class Segment:
    """Tokens that follow those of ``parent``. The model has read the first ``read`` of them."""

    def __init__(self, parent: "Segment | None", tokens: Sequence[int]) -> None:
        self.ancestors: list[Segment] = [*parent.ancestors, parent] if parent else []
        self.start: int = parent.start + len(parent.tokens) if parent else 0
        self.tokens: list[int] = list(tokens)
        self.read = 0
        self._states: dict[int, Tensor] = {}

    def write(self, layer: int, states: Tensor) -> None:
        """Keep the keys and values, (2, heads, n, width), of the last n tokens read."""
        old, kept = self._states.get(layer), self.read - states.size(2)
        if old is None or old.size(2) < self.read:
            self._states[layer] = states.new_empty(2, states.size(1), len(self.tokens) + _SPARE_TOKENS, states.size(3))
            if old is not None:
                self._states[layer][:, :, :kept] = old[:, :, :kept]
        self._states[layer][:, :, kept : self.read] = states

    def attend(self, layer: int, queries: Tensor, mask: Tensor | None, scale: float) -> tuple[Tensor, Tensor]:
        """Return attention over this segment alone, (1, heads, n, width), and its log normaliser, (1, heads, n)."""
        keys, values = self._states[layer][:, :, : self.read].split(1)
        attention = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu
        return attention(queries, keys, values, attn_mask=mask, scale=scale)


def leaves(prompts: Sequence[list[int]]) -> Iterator[tuple[int, Segment]]:
    """Yield each prompt's position and its own last segment. Prompts that share the most come together."""

    def branch(places: list[int], parent: Segment | None, depth: int) -> Iterator[tuple[int, Segment]]:
        if len(places) == 1:
            yield places[0], Segment(parent, prompts[places[0]][depth:])
            return
        shared = len(os.path.commonprefix([prompts[place][:-1] for place in places]))  # noqa: RUF071
        if shared - depth >= _SHORTEST_SHARED:
            parent, depth = Segment(parent, prompts[places[0]][depth:shared]), shared

        def way(place: int) -> int:
            """The next token, except that a prompt which ends with it goes alone."""
            return prompts[place][shared] if len(prompts[place]) > shared + 1 else -1 - place

        for _, group in groupby(places, way):
            yield from branch(list(group), parent, depth)

    return branch(sorted(range(len(prompts)), key=prompts.__getitem__), None, 0)


class Step:
    """One pass of the model over the next tokens of several segments, laid end to end with no padding."""

    def __init__(self, counts: dict[Segment, int]) -> None:
        self.tokens: list[int] = []
        self.positions: list[int] = []
        self.rows: dict[Segment, slice] = {}
        self._masks: dict[Segment, Tensor] = {}
        readers: dict[Segment, list[int]] = {}
        for segment, count in counts.items():
            first, row = segment.read, len(self.tokens)
            segment.read += count
            self.rows[segment] = slice(row, row + count)
            self.tokens += segment.tokens[first : segment.read]
            self.positions += range(segment.start + first, segment.start + segment.read)
            if count > 1:
                self._masks[segment] = torch.full((count, segment.read), -torch.inf).triu(first + 1)
            for ancestor in segment.ancestors:
                readers.setdefault(ancestor, []).extend(range(row, row + count))
        self._readers = {ancestor: torch.tensor(rows) for ancestor, rows in readers.items()}
        self._owners = torch.cat([torch.arange(len(self.tokens)), *self._readers.values()])

    def attend(self, layer: int, queries: Tensor, keys: Tensor, values: Tensor, scale: float) -> Tensor:
        """Attend to each segment apart, then weigh the parts by their normalisers. All are (1, heads, n, width)."""
        states = torch.cat([keys, values])
        parts = []
        for segment, rows in self.rows.items():
            segment.write(layer, states[:, :, rows])
            parts.append(segment.attend(layer, queries[:, :, rows], self._masks.get(segment), scale))
        parts += [segment.attend(layer, queries[:, :, rows], None, scale) for segment, rows in self._readers.items()]
        outputs, logs = (torch.cat([part.transpose(1, 2)[0] for part in own]) for own in zip(*parts, strict=True))
        top = logs[: len(self.tokens)].scatter_reduce(0, self._owners[:, None].expand_as(logs), logs, "amax")
        weights = (logs - top[self._owners]).exp()
        weights /= torch.zeros_like(top).index_add_(0, self._owners, weights)[self._owners]
        merged = torch.zeros_like(outputs[: len(self.tokens)])
        return merged.index_add_(0, self._owners, outputs.mul_(weights[..., None]))[None]


def attention(
    module: Any, query: Tensor, key: Tensor, value: Tensor, mask: None, *, step: Step, scaling: float, **_: Any
) -> tuple[Tensor, None]:
    """``Step.attend`` in the form of transformers' attention interface."""
    return step.attend(module.layer_idx, query, key, value, scaling), None
