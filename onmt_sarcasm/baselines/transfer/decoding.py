"""Writing sentences in the other style: greedily in batches for training, and by beam search for users."""

from collections.abc import Sequence

import torch
from torch import Tensor

from onmt_sarcasm.baselines.transfer.model import LITERAL, SARCASTIC, Ids, State, StyleModel
from onmt_sarcasm.opennmt.vocab import BOS, EOS, PAD, UNK


def _longest(ids: Sequence[int]) -> int:
    return 2 * len(ids)


def _next_logits(model: StyleModel, words: Tensor, state: State, style: int, first: bool) -> tuple[Tensor, State]:
    outputs, state = model.advance(words.unsqueeze(1), state, style)
    logits = model.logits(outputs[:, 0], style)
    logits[:, [PAD, BOS, EOS] if first else [PAD, BOS]] = -torch.inf
    return logits, state


@torch.no_grad()
def greedy(model: StyleModel, sentences: Ids, source_style: int) -> list[list[int]]:
    """Return each sentence in the other style, with at least one word and at most twice its own number."""
    style = 1 - source_style
    state = model.start(sentences, source_style, style)
    written: list[list[int]] = [[] for _ in sentences]
    rows = list(range(len(sentences)))
    words = torch.full((len(rows),), BOS, device=state[0].device)
    while rows:
        logits, state = _next_logits(model, words, state, style, first=not written[rows[0]])
        words = logits.max(1).indices
        going = []
        for i, (row, word) in enumerate(zip(rows, words.tolist(), strict=True)):
            if word != EOS:
                written[row].append(word)
                if len(written[row]) < _longest(sentences[row]):
                    going.append(i)
        if len(going) < len(rows):
            rows, words, state = [rows[i] for i in going], words[going], tuple(part[going] for part in state)
    return written


@torch.no_grad()
def beam_search(
    model: StyleModel, ids: Sequence[int], width: int, banned: Sequence[int] = (), max_length: int | None = None
) -> list[tuple[float, list[int]]]:
    """Return up to ``width`` sarcastic versions of one literal sentence with their log-probabilities, likeliest first.

    None is empty, holds a ``banned`` word that ``ids`` lacks, or has more unknown words than ``ids``.
    """
    state = model.start([ids], LITERAL, SARCASTIC)
    forbidden = sorted(set(banned) - set(ids))
    history = torch.tensor([[BOS]], device=state[0].device)
    scores = torch.zeros_like(history)
    finished: list[tuple[float, list[int]]] = []
    longest = min(_longest(ids), max_length or _longest(ids))
    for length in range(longest + 1):
        logits, state = _next_logits(model, history[:, -1], state, SARCASTIC, first=length == 0)
        totals = scores + logits.log_softmax(1)
        totals[:, forbidden] = -torch.inf
        totals[(history == UNK).sum(1) >= ids.count(UNK), UNK] = -torch.inf
        if length == longest:
            finished += zip(totals[:, EOS].tolist(), history[:, 1:].tolist(), strict=True)
            break
        best, picks = totals.flatten().topk(min(width - len(finished), int(totals.isfinite().sum())))
        parents, words = picks // totals.size(1), picks % totals.size(1)
        ended = words == EOS
        finished += zip(best[ended].tolist(), history[parents[ended], 1:].tolist(), strict=True)
        if ended.all():
            break
        parents, scores = parents[~ended], best[~ended].unsqueeze(1)
        history = torch.cat([history[parents], words[~ended].unsqueeze(1)], 1)
        state = tuple(part[parents] for part in state)
    return sorted(finished, reverse=True)


def spell(model: StyleModel, ids: Sequence[int], source: Sequence[str]) -> list[str]:
    """Return the words, with the source's unknown ones, in order, where the model wrote <unk>."""
    waiting = (word for word in source if word not in model.vocab)
    return [next(waiting) if i == UNK else model.vocab.tokens[i] for i in ids]
