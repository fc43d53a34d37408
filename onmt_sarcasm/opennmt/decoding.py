"""Sampling, greedy decoding and beam search. Finished sentences leave the batch."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from onmt_sarcasm.opennmt.seq2seq import Choices, Seq2Seq
from onmt_sarcasm.opennmt.task import Hypothesis
from onmt_sarcasm.opennmt.vocab import BOS, EOS, PAD, UNK, Words
from onmt_sarcasm.progress import progress

MAX_LENGTH = 40
# Sentences times the beam, in a batch whose size is not given.
_ROWS = 1280

# Picks each row's next word, given the memory, the state and the (batch, length) words so far, the start token first.
Pick = Callable[[Any, Any, Tensor], Tensor]
Outputs = list[list[list[str]]]


def sample(model: Seq2Seq, memory: Any, state: Any, max_length: int) -> Tensor:
    """Draw one output for each row from the full distribution.

    Returns (batch, length) extended ids, each row ending in EOS unless it reached ``max_length``.
    """
    return _write(model, memory, state, lambda memory, state, _: model.draw(memory, state), max_length)


def beam_search(model: Seq2Seq, sentences: Sequence[Words], *settings: Any, **named: Any) -> Outputs:
    """Return the words of each sentence's ``hypotheses``."""
    named["scored"] = False
    found = hypotheses(model, sentences, *settings, **named)
    return [[words for words, _ in own] for own in found]


def hypotheses(
    model: Seq2Seq,
    sentences: Sequence[Words],
    beam_size: int = 5,
    banned: Words = (),
    batch_size: int | None = None,
    plain: bool = False,
    max_length: int = MAX_LENGTH,
    scored: bool = True,
) -> list[list[Hypothesis]]:
    """Return each sentence's outputs, best first by mean log-probability a word. Those that never ended come last.

    No output is empty, holds <unk>, says a word twice running or repeats a pair of words, unless ``plain``, which
    is how OpenNMT decodes. A ``banned`` word is written only if the input has it. A beam of 1 is faster unscored.
    """
    banned_ids = torch.tensor([i for i in model.vocab.encode(banned) if i != UNK], device=model.device).long()

    def choices(memory: Any, history: Tensor) -> Choices:
        return Choices(memory.ids, history[:, :0] if plain else _blocked(history), banned_ids)

    def best(memory: Any, state: Any, history: Tensor) -> Tensor:
        return model.best_word(memory, state, choices(memory, history))

    batch_size = batch_size or max(1, _ROWS // beam_size)
    order = sorted(range(len(sentences)), key=lambda i: len(sentences[i]))
    found: dict[int, list[Hypothesis]] = {}
    for start in progress(range(0, len(order), batch_size), "decoding"):
        rows = order[start : start + batch_size]
        source = model.vocab.source([sentences[i] for i in rows], model.device)
        with torch.inference_mode():
            memory, state = model.encode(source)
            if beam_size == 1 and not scored:
                outputs = [[(torch.nan, ids)] for ids in _write(model, memory, state, best, max_length).tolist()]
            else:
                outputs = _search(model, memory, state, choices, beam_size, max_length)
        for row, own, unknown in zip(rows, outputs, source.unknown, strict=True):
            found[row] = [Hypothesis(model.vocab.decode(ids, unknown), score) for score, ids in own]
    return [found[i] for i in range(len(sentences))]


@torch.no_grad()
def _write(model: Seq2Seq, memory: Any, state: Any, pick: Pick, max_length: int) -> Tensor:
    written = memory.ids.new_full((len(memory.ids), 1 + max_length), PAD)
    rows = torch.arange(len(written), device=written.device)
    words = written[:, 0] = torch.full_like(rows, model.start)
    for length in range(1, max_length + 1):
        state = model.step(words, memory, state)
        written[rows, length] = words = pick(memory, state, written[rows, :length])
        going = (words != EOS).nonzero().squeeze(1)
        if len(going) == 0:
            return written[:, 1 : length + 1]
        if len(going) < len(rows):
            rows, words, memory, state = rows[going], words[going], memory.select(going), state.select(going)
    return written[:, 1:]


def _search(
    model: Seq2Seq, memory: Any, state: Any, choices: Callable[[Any, Tensor], Choices], width: int, max_length: int
) -> list[list[tuple[float, list[int]]]]:
    """Each row is one live hypothesis, in a slot of its owner's beam. A beam narrows as its hypotheses end."""
    count = len(memory.ids)
    owners = torch.arange(count, device=model.device)
    slots, room = torch.zeros_like(owners), torch.full_like(owners, width)
    history, scores = torch.full_like(owners, model.start).unsqueeze(1), torch.zeros_like(owners)
    finished: list[list[tuple[float, list[int]]]] = [[] for _ in range(count)]
    own_memory = memory

    for length in range(1, max_length + 1):
        state = model.step(history[:, -1], own_memory, state)
        best, candidates = model.likeliest(own_memory, state, choices(own_memory, history), width)
        table = best.new_full((count, width, best.size(1)), -torch.inf)
        table[owners, slots] = scores.unsqueeze(1) + best.log()
        row_in = owners.new_zeros(count, width).index_put_((owners, slots), torch.arange(len(owners)).to(owners))
        top, picks = table.flatten(1).topk(width)
        owners, slots = (top.isfinite() & (torch.arange(width).to(room) < room.unsqueeze(1))).nonzero().unbind(1)
        scores, picks = top[owners, slots], picks[owners, slots]
        parents = row_in[owners, picks // best.size(1)]
        words = candidates[parents, picks % best.size(1)]
        history, ended = torch.cat([history[parents], words.unsqueeze(1)], 1), (words == EOS) | (length == max_length)

        for owner, score, ids in zip(*(part[ended].tolist() for part in (owners, scores, history)), strict=True):
            finished[owner].append((score / length, ids[1:]))
        if ended.all():
            break
        room -= owners[ended].bincount(minlength=count)
        owners, slots, scores, history, parents = (part[~ended] for part in (owners, slots, scores, history, parents))
        state, own_memory = state.select(parents), memory.select(owners)
    return [sorted(outputs, key=lambda own: (own[1][-1] == EOS, own), reverse=True) for outputs in finished]


def _blocked(history: Tensor) -> Tensor:
    """Return the (batch, any) next words that would make an empty, unknown or stuttering output."""
    last = history[:, -1:]
    always = history.new_tensor([UNK, BOS, EOS if history.size(1) == 1 else PAD]).expand(len(history), -1)
    # Whatever followed the last word before may not follow it again.
    return torch.cat([always, last, history[:, 1:].masked_fill(history[:, :-1] != last, PAD)], 1)
