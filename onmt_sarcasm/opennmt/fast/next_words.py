"""Choosing next words under the copy distribution, without building it."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from onmt_sarcasm.opennmt.fast.output_layer import BLOCK, masses, parts
from onmt_sarcasm.opennmt.seq2seq import Choices
from onmt_sarcasm.opennmt.vocab import EOS, PAD


class Ahead(NamedTuple):
    """What decides the next word: the decoder's output and attention, the (batch, 1) gates, and the output layer."""

    output: Tensor
    attention: Tensor
    generating: Tensor
    copying: Tensor
    weight: Tensor
    bias: Tensor


def draw(ahead: Ahead, source: Tensor) -> Tensor:
    """Return (batch,) words drawn from the full distribution. Only rows that draw "generate" run the output layer."""
    words = source.gather(1, _draw_index(ahead.attention)).squeeze(1)
    for (rows,) in parts((torch.rand_like(ahead.generating) < ahead.generating).nonzero()[:, 0]):
        scores, _ = masses(ahead.output[rows], ahead.weight, ahead.bias)
        columns = _inside(_draw_index(scores.unflatten(0, (-1, BLOCK)).sum(1).T))
        words[rows] = columns.gather(1, _draw_index(scores.T.gather(1, columns))).squeeze(1)
    return words


def likeliest(ahead: Ahead, choices: Choices, count: int) -> tuple[Tensor, Tensor]:
    """Return the (batch, count) highest probabilities, and their extended ids."""
    copied, allowed = _copied(ahead.attention * ahead.copying, choices)
    return _mix(ahead, choices, count, ahead.output, ahead.generating, copied, allowed)


def best_word(ahead: Ahead, choices: Choices) -> Tensor:
    """Return the (batch,) likeliest words. The output layer runs only for the rows where it could change that."""
    copied, allowed = _copied(ahead.attention * ahead.copying, choices)
    top, places = F.pad(copied, (0, 1)).topk(2)
    words = F.pad(choices.source, (0, 1)).gather(1, places[:, :1])
    # Generating adds at most `generating` to any word, so a copy that leads by more has won.
    rows = (top[:, 0] - top[:, 1] <= ahead.generating[:, 0]).nonzero().squeeze(1)
    if len(rows):
        open_rows = (part[rows] for part in (ahead.output, ahead.generating, copied, allowed))
        best, found = _mix(ahead, choices.select(rows), 1, *open_rows)
        words[rows] = found.where(best > 0, EOS)
    return words.squeeze(1)


def _copied(shares: Tensor, choices: Choices) -> tuple[Tensor, Tensor]:
    """Return the sum of each allowed word's shares at its first place in the source, and where those places are."""
    source = choices.source
    same = source.unsqueeze(2) == source.unsqueeze(1)
    allowed = ~(same.tril(-1).any(2) | (source.unsqueeze(2) == choices.blocked.unsqueeze(1)).any(2))
    return (same * shares.unsqueeze(1)).sum(2) * allowed, allowed


def _mix(
    ahead: Ahead, choices: Choices, count: int, output: Tensor, generating: Tensor, copied: Tensor, allowed: Tensor
) -> tuple[Tensor, Tensor]:
    """Set the source's words, which may be generated or copied, against the likeliest of the rest."""
    known_ids = (ids.masked_fill(ids >= len(ahead.weight), PAD) for ids in (choices.source, choices.blocked))
    found = []
    for rows, known, blocked in parts(output, *known_ids):
        scores, totals = masses(rows, ahead.weight, ahead.bias)
        own = scores.T.gather(1, known)
        scores.scatter_(0, known.T, 0).scatter_(0, blocked.T, 0).index_fill_(0, choices.banned, 0)
        # topk is slow on long rows, and the top words can lie only in the blocks whose maxima are highest.
        maxima = scores.unflatten(0, (-1, BLOCK)).amax(1).T
        columns = _inside(maxima.topk(min(count, maxima.size(1))).indices)
        found.append((totals.unsqueeze(1), own, scores.T.gather(1, columns), columns))
    totals, own, others, columns = map(torch.cat, zip(*found, strict=True))
    candidates = torch.cat([others, own * allowed], 1) * (generating / totals)
    candidates[:, others.size(1) :] += copied
    best, picks = candidates.topk(min(count, candidates.size(1)))
    return best, torch.cat([columns, choices.source], 1).gather(1, picks)


def _inside(blocks: Tensor) -> Tensor:
    """Return the (batch, any * BLOCK) words of the (batch, any) blocks."""
    return (blocks.unsqueeze(2) * BLOCK + torch.arange(BLOCK, device=blocks.device)).flatten(1)


def _draw_index(weights: Tensor) -> Tensor:
    """Inverting the running total needs one random number a row; torch.multinomial draws one a column."""
    totals = weights.cumsum(1).contiguous()
    points = (1 - torch.rand_like(totals[:, -1:])) * totals[:, -1:]
    return torch.searchsorted(totals, points).clamp(max=totals.size(1) - 1)
