"""Greedy decoding and nucleus sampling (Holtzman et al. 2020), of many drafts in one tree."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

from onmt_sarcasm.engines.embedded.network import Tree
from onmt_sarcasm.engines.embedded.vocabulary import END

# So small a nucleus copies names and facts as surely as greedy decoding, and varies only the wording around them.
TOP_P = 0.6


class Hypothesis(NamedTuple):
    """The pieces written after the opening of that index, and their log-probability."""

    opening: int
    pieces: tuple[int, ...] = ()
    score: float = 0.0


def _nucleus(scores: dict[int, float]) -> dict[int, float]:
    """Return the probabilities of the fewest likeliest pieces that hold TOP_P."""
    chances = [math.exp(score) for score in scores.values()]
    size = 1 + sum(total < TOP_P for total in accumulate(chances))
    return dict(zip(scores, chances[:size], strict=False))


def sample(
    tree: Tree, openings: Sequence[int], samples: int, rng: Random, allowed: Callable[[int], bool], longest: int
) -> list[Hypothesis]:
    """Return the distinct outputs of one greedy run and ``samples`` random ones from each node in ``openings``.

    Runs share a node for as long as they agree. One that has not ended within ``longest`` pieces is given up.
    """
    # Each node's hypothesis, and the runs that have reached it. Run 0 is the greedy one.
    live = {node: (Hypothesis(i), list(range(1 + samples))) for i, node in enumerate(openings)}
    finished = []
    for _ in range(longest):
        if not live:
            break
        last, live = live, {}
        for (node, (old, runs)), scores in zip(last.items(), tree.predict(list(last)), strict=True):
            nucleus = _nucleus({piece: score for piece, score in scores.items() if piece == END or allowed(piece)})
            pieces, weights = list(nucleus), list(nucleus.values())
            chosen = {run: rng.choices(pieces, weights)[0] if run else pieces[0] for run in runs if pieces}
            for piece in dict.fromkeys(chosen.values()):
                new = Hypothesis(old.opening, (*old.pieces, piece), old.score + scores[piece])
                if piece == END:
                    finished.append(new)
                else:
                    live[tree.add(node, piece)] = new, [run for run in runs if chosen[run] == piece]
    return finished
