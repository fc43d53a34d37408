"""Laying examples end to end with no padding, so that a message is read once for all of its targets."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor


class Tree(NamedTuple):
    """A message's tokens, and the (cue, target) tokens of each branch that follows it.

    ``worse_than`` maps a rejected branch's place to that of a better one. ``verdicts`` maps the place of a branch whose
    last target token is a verdict to the percentage of yes that is right there.
    """

    trunk: list[int]
    branches: list[tuple[list[int], list[int]]]
    worse_than: Mapping[int, int] = {}
    verdicts: Mapping[int, int] = {}

    @property
    def size(self) -> int:
        return len(self.trunk) + sum(len(cue) + len(target) - 1 for cue, target in self.branches)


def packs(trees: Iterable[Tree], tokens: int) -> Iterator[list[Tree]]:
    """Group the trees in order, closing each group once it has that many tokens."""
    pack: list[Tree] = []
    for tree in trees:
        pack.append(tree)
        if sum(own.size for own in pack) >= tokens:
            yield pack
            pack = []
    if pack:
        yield pack


def tensors(pack: Sequence[Tree]) -> dict[str, Tensor]:
    """Return a causal model's inputs, in which a token sees its own trunk and its own branch and nothing else.

    ``labels`` (4, targets) has the token to predict at each of the places ``logits_to_keep``, the number of its branch
    in the pack, that of a better branch or -1, and a verdict's percentage or -1.
    """
    rows, places, labels = [], list[int](), []
    first = 0
    for number, (trunk, branches, worse_than, verdicts) in enumerate(pack):
        rows += [(token, position, number, 0) for position, token in enumerate(trunk)]
        for branch, (cue, target) in enumerate(branches, 1):
            rows += [(token, position, number, branch) for position, token in enumerate(cue + target[:-1], len(trunk))]
            places += range(len(rows) - len(target), len(rows))
            better = first + worse_than[branch - 1] if branch - 1 in worse_than else -1
            labels += [(token, first + branch - 1, better, -1) for token in target[:-1]]
            labels.append((target[-1], first + branch - 1, better, verdicts.get(branch - 1, -1)))
        first += len(branches)
    ids, positions, trees, limbs = torch.tensor(rows).T
    visible = ((trees[:, None] == trees) & ((limbs[:, None] == limbs) | (limbs == 0))).tril()
    return {
        "input_ids": ids[None],
        "position_ids": positions[None],
        "attention_mask": visible[None, None],
        "logits_to_keep": torch.tensor(places),
        "labels": torch.tensor(labels).T,
    }
