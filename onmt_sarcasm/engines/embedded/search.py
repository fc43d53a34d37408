"""Beam search from several openings at once."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from onmt_sarcasm.engines.embedded.network import Tree

END = 1
_EXTRA_PIECES = 24
# A branch that falls this many nats behind the best of its beam is given up.
_MARGIN = 2.5


class Branch(NamedTuple):
    """The pieces chosen after an opening, their log-probability, and the node that they go on from."""

    score: float
    pieces: tuple[int, ...]
    node: int


def beam_search(
    tree: Tree, source: Sequence[int], openings: Sequence[int], width: int, allowed: Callable[[int], bool]
) -> list[list[Branch]]:
    """Return up to ``width`` finished branches from each node in ``openings``.

    None repeats a pair of pieces more often than the source does.
    """
    given = Counter[tuple[int, ...]](pairwise(source))

    def repeats(pieces: tuple[int, ...]) -> bool:
        pair = pieces[-2:]
        return pieces[-1] in pieces[:-1] and sum(pair == own for own in pairwise(pieces)) > max(1, given[pair])

    beams = [[Branch(0.0, (), node)] for node in openings]
    finished: list[list[Branch]] = [[] for _ in openings]
    for _ in range(len(source) + _EXTRA_PIECES):
        if not any(beams):
            break
        predictions = iter(tree.predict([branch.node for beam in beams for branch in beam]))
        for beam, done in zip(beams, finished, strict=True):
            options = sorted(
                ((old.score + score, piece, old) for old in beam for piece, score in next(predictions).items()),
                reverse=True,
            )
            beam.clear()
            for score, piece, old in options:
                if len(beam) + len(done) == width or score < options[0][0] - _MARGIN:
                    break
                pieces = (*old.pieces, piece)
                if piece == END:
                    done.append(Branch(score, pieces, old.node))
                elif allowed(piece) and not repeats(pieces):
                    beam.append(Branch(score, pieces, tree.add(old.node, piece)))
    return finished
