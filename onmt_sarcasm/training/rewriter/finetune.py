"""Tuning a stored model on a user's pairs, in both directions. It needs no checkout and no download."""

import math
import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import torch

from onmt_sarcasm.engines.embedded.model import LONGEST_SOURCE, SHIPPED
from onmt_sarcasm.engines.embedded.vocabulary import DEVICES, LITERAL
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import atomic_folder
from onmt_sarcasm.progress import progress
from onmt_sarcasm.training.rewriter.examples import SENDABLE, Example, Examples, Rewrite
from onmt_sarcasm.training.rewriter.store import load_model, save_model
from onmt_sarcasm.training.rewriter.tuner import Tuner, batches, schedule

_BATCH_SIZE, _LEARNING_RATE, _DROPOUT = 16, 3e-4, 0.1
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 100
# Without --epochs, few pairs get enough passes to be seen about this many times in all.
_SHOWINGS, _MOST_EPOCHS = 600, 10


class Report(NamedTuple):
    """``before`` and ``after`` are perplexities on the pairs that were held out."""

    learnt: int
    held_out: int
    steps: int
    before: float
    after: float


def _epoch(examples: Examples, rewrites: Sequence[Rewrite], rng: Random) -> list[Example]:
    """The pairs name no device, so each is shown under random ones, and every device learns the user's style.

    The review must learn to like that style too, and yet to refuse a rewrite of another text.
    """
    found = examples.writing(one._replace(tag=tag) for one in rewrites for tag in rng.sample(DEVICES, 2))
    for one in rewrites:
        sarcastic, other = one.passage.restore(one.text), rng.choice(rewrites)
        if rng.random() < 0.3:
            found += examples.writing(examples.sound([(sarcastic, LITERAL, one.passage.original, None)], checked=False))
        if rng.random() < 0.5:
            wrong = other.passage is not one.passage and rng.random() < 0.5
            found.append(
                examples.review(one._replace(text=other.text, grade=0) if wrong else one._replace(grade=SENDABLE))
            )
    rng.shuffle(found)
    return found


def _perplexity(tuner: Tuner, examples: Examples, rewrites: Sequence[Rewrite]) -> float:
    """Each pair counts under the device that makes it likeliest."""
    every_device = (examples.writing(one._replace(tag=tag) for tag in DEVICES) for one in rewrites)
    return math.exp(-fmean(max(tuner.likelihoods(own)) for own in every_device))


def finetune(
    pairs: Sequence[tuple[str, str]], start: Path | None, folder: Path, epochs: int | None, seed: int
) -> Report:
    model, vocabulary, manifest = load_model(start or SHIPPED, _DROPOUT, dither=True)
    tuner, examples, rng = Tuner(model, vocabulary), Examples(vocabulary), Random(seed)
    torch.manual_seed(rng.getrandbits(32))
    rewrites = list(examples.sound(((one, DEVICES[0], other, None) for one, other in pairs), checked=False))
    sources = list(dict.fromkeys(one.passage for one in rewrites))
    unfit = f"are over {LONGEST_SOURCE} word pieces long, or add characters that the model cannot spell, such as emoji"
    if len(sources) < 2:
        raise SarcasmError(f"nearly all of the pairs {unfit}. Give short English ones.")
    if len(rewrites) < len(pairs):
        print(f"{len(pairs) - len(rewrites)} pairs are left out: they {unfit}.", file=sys.stderr)
    held = set(rng.sample(sources, min(math.ceil(_HELD_OUT_SHARE * len(sources)), _MOST_HELD_OUT)))
    learnt, held_out = ([one for one in rewrites if (one.passage in held) == side] for side in (False, True))
    epochs = epochs or min(math.ceil(_SHOWINGS / len(learnt)), _MOST_EPOCHS)
    steps = [batch for _ in range(epochs) for batch in batches(_epoch(examples, learnt, rng), _BATCH_SIZE)]
    with atomic_folder(folder) as staged:
        before = _perplexity(tuner, examples, held_out)
        for step, batch in enumerate(progress(steps, "tuning"), start=1):
            tuner.step(batch, _LEARNING_RATE * schedule(step / (len(steps) + 1)))
        after = _perplexity(tuner, examples, held_out)
        save_model(model, vocabulary, staged, base=manifest["base"], ranker=manifest["ranker"])
    return Report(len(learnt), len(held_out), len(steps), before, after)
