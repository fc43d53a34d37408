"""One pass of fine-tuning, from the checkpoint that the pass before it left."""

import argparse
import random
import sys
import time
import zlib
from pathlib import Path

import torch
from transformers import AutoTokenizer, T5ForConditionalGeneration

from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.files import read_utf8_lines
from onmt_sarcasm.io.recipes import load_recipe
from onmt_sarcasm.progress import progress
from onmt_sarcasm.training.corpora.overlap import OverlapFilter, held_out
from onmt_sarcasm.training.rewriter import pairs
from onmt_sarcasm.training.rewriter.examples import (
    Example,
    examples,
    ranking_examples,
    review_examples,
    subject_examples,
)
from onmt_sarcasm.training.rewriter.recipe import Pass, Recipe
from onmt_sarcasm.training.rewriter.tuner import Tuner

_VALID_ONE_IN = 50
_LABELS_VALID_ONE_IN = 8
_GRADED = ("good drafts", "corrections")


def _batches(items: list[Example], size: int) -> list[list[Example]]:
    return [items[i : i + size] for i in range(0, len(items), size)]


def is_aside(labelled: str) -> bool:
    """Say whether a text's labels are kept from training, to fix the thresholds and weights that use them."""
    return zlib.crc32(labelled.encode()) % _LABELS_VALID_ONE_IN == 0


def _examples(plan: Pass, number: int, excluded: list[Path]) -> tuple[list[Example], list[Example]]:
    """Return a pass's training examples, shuffled, and those that every pass sets aside to measure its loss."""
    rng = random.Random(number)
    protected = OverlapFilter(
        field for path in excluded for line in read_utf8_lines(path) for field in line.split("\t")
    )
    train, valid = [], []
    for name, reverse_share in plan.sources.items():
        found = [pair for pair in pairs.load(name) if name not in _GRADED or not is_aside(pair.literal)]
        kept = [
            pair
            for pair in found
            if not any(text in held_out() or text in protected for text in (pair.literal, pair.sarcastic))
        ]
        print(f"{name}: {len(kept)} pairs, less {len(found) - len(kept)} near held-out text", file=sys.stderr)
        aside = {pair for pair in kept if zlib.crc32(pair.literal.encode()) % _VALID_ONE_IN == 0}
        train += examples((pair for pair in kept if pair not in aside), reverse_share, rng)
        valid += examples(sorted(aside), 0, random.Random(0))
    labelled = [row for row in pairs.subjects() if row[1] not in held_out() and row[1] not in protected]
    train += subject_examples((row for row in labelled if not is_aside(row[1])), rng)
    if plan.reviews:
        reviews = [review for review in pairs.reviews(plan.reviews) if not is_aside(review.pair.literal)]
        train += review_examples(reviews) + (ranking_examples(reviews) if plan.ranked else [])
    rng.shuffle(train)
    return train, valid


def run_pass(recipe: Recipe, number: int, folder: Path, excluded: list[Path]) -> None:
    torch.set_flush_denormal(True)
    plan = recipe.passes[number - 1]
    train, valid = _examples(plan, number, excluded)
    tuner = Tuner(T5ForConditionalGeneration.from_pretrained(recipe.base), AutoTokenizer.from_pretrained(recipe.base))
    tuner.restrict_output([text for example in train + valid for _, text in example.targets])
    if number > 1:
        tuner.resume(folder / f"pass{number - 1}")
    first, last = plan.rates
    batches, started, losses = _batches(train, recipe.batch_size), time.monotonic(), []
    for step, batch in enumerate(progress(batches, f"pass {number} of {len(recipe.passes)}"), start=1):
        warmth = min(1.0, step / recipe.warmup_steps) if number == 1 else 1.0
        losses.append(tuner.step(batch, warmth * (first + (last - first) * step / len(batches))))
        if step % 20 == 0:
            seconds = time.monotonic() - started
            print(f"{step}/{len(batches)}: loss {sum(losses[-20:]) / 20:.3f}, {seconds:.0f} s", file=sys.stderr)
    seconds = round(time.monotonic() - started)
    with torch.no_grad():
        valid_loss = round(
            torch.stack([tuner.loss(batch) for batch in _batches(valid, recipe.batch_size)]).mean().item(), 3
        )
    record = {"pairs": sum(len(e.targets) for e in train), "seconds": seconds, "valid_loss": valid_loss}
    print(f"pass {number}: {record}", file=sys.stderr)
    tuner.save(folder / f"pass{number}", record)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("number", type=int, help="which pass, from 1")
    parser.add_argument("folder", type=Path, help="where the checkpoints go")
    parser.add_argument("--exclude", type=Path, nargs="*", default=[], help="more texts not to learn from")
    args = parser.parse_args()
    run_pass(load_recipe(Recipe, args.recipe), args.number, args.folder, args.exclude)


if __name__ == "__main__":
    sys.exit(run_command(main))
