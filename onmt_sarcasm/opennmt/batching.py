"""An order of batches that depends only on the seed and the step."""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from onmt_sarcasm.opennmt.data import Example

# Batches are cut from this many batches' worth of shuffled examples, sorted by length to save padding.
_POOL = 50


def tokens_in(example: Example) -> int:
    """Return the length that OpenNMT counts: the longer side's, with the target's start and end."""
    return max(len(example.source), len(example.target) + 2 * bool(example.target))


def batches(
    examples: Sequence[Example], size: int, seed: int, start: int = 0, by_tokens: bool = False, pool: int | None = None
) -> Iterator[list[Example]]:
    """Yield batches for ever, from the ``start``-th on. Each epoch holds every example once.

    ``size`` counts examples or, ``by_tokens``, their tokens with padding. ``pool`` examples are sorted at a time.
    """
    lengths = np.array([tokens_in(e) if by_tokens else len(e.target or e.source) for e in examples])
    pool = pool or _POOL * (max(1, round(size / lengths.mean())) if by_tokens else size)
    first, skipped = (0, start) if by_tokens else divmod(start, -(-len(examples) // size))
    for epoch in count(first):
        random = np.random.default_rng([seed, epoch])
        pools = np.split(random.permutation(len(examples)), range(pool, len(examples), pool))
        order = np.concatenate([own[np.argsort(lengths[own], kind="stable")] for own in pools])
        cuts = np.split(order, _full(lengths[order].tolist(), size) if by_tokens else range(size, len(order), size))
        for cut in random.permutation(len(cuts))[skipped:]:
            yield [examples[i] for i in cuts[cut]]
        skipped = max(0, skipped - len(cuts))


def _full(lengths: Sequence[int], tokens: int) -> list[int]:
    """Return the places at which the next example would take a batch past that many tokens."""
    places, start, longest = [], 0, 0
    for place, length in enumerate(lengths):
        longest = max(longest, length)
        if place > start and longest * (place - start + 1) > tokens:
            places.append(start := place)
            longest = length
    return places
