"""Train on a prepared folder. Each pass leaves a checkpoint there, from which a stopped run goes on."""

import argparse
import json
import sys
import time
from collections.abc import Sequence
from functools import cache
from itertools import count
from pathlib import Path
from random import Random

import torch

from onmt_sarcasm.errors import SarcasmError, run_command, suggest
from onmt_sarcasm.io.files import read_utf8_lines
from onmt_sarcasm.io.recipes import load_recipe
from onmt_sarcasm.progress import progress
from onmt_sarcasm.training.rewriter.base import load_base
from onmt_sarcasm.training.rewriter.examples import Example, Target
from onmt_sarcasm.training.rewriter.recipe import Recipe, Round
from onmt_sarcasm.training.rewriter.tuner import RECORD, Tuner, batches, schedule

CHECKPOINT = "checkpoint"


@cache
def _read(folder: Path, name: str) -> list[Example]:
    if not (path := folder / f"{name}.jsonl").is_file():
        names = sorted(path.stem for path in folder.glob("*.jsonl"))
        raise SarcasmError(f"there are no examples named '{name}'.{suggest(name, names)} Use: {', '.join(names)}.")
    rows = map(json.loads, read_utf8_lines(path))
    return [Example(source, [Target(*one) for one in targets], tuple(grades)) for source, targets, grades in rows]


def _draw(folder: Path, shares: dict[str, float], rng: Random) -> list[Example]:
    """Return one pass's examples, shuffled. A share above 1 repeats them."""
    drawn = []
    for name, share in shares.items():
        found = _read(folder, name)
        drawn += found * int(share) + rng.sample(found, round(len(found) * (share % 1)))
    rng.shuffle(drawn)
    return drawn


def _passes(folder: Path, own: Round, rng: Random) -> list[list[tuple[Sequence[Example], float]]]:
    """Return a round's passes, as batches with their learning rates."""
    drawn = [_draw(folder, stage.shares, rng) for stage in own.stages for _ in range(stage.passes)]
    passes, steps = [batches(examples, own.batch_size) for examples in drawn], count(1)
    total = sum(map(len, passes))
    return [[(batch, own.learning_rate * schedule(next(steps) / total)) for batch in one] for one in passes]


def train(recipe: Recipe, folder: Path) -> None:
    rng, checkpoint = Random(recipe.seed), folder / CHECKPOINT
    passes = [one for own in recipe.rounds for one in _passes(folder, own, rng)]
    tuner = Tuner(*load_base(folder, recipe.dropout))
    finished = tuner.resume(checkpoint)["passes"] if (checkpoint / RECORD).exists() else 0
    for number in range(finished, len(passes)):
        torch.manual_seed(recipe.seed + number)
        started = time.monotonic()
        losses = [tuner.step(*step) for step in progress(passes[number], f"pass {number + 1} of {len(passes)}")]
        record = {"passes": number + 1, "loss": round(torch.stack(losses).mean().item(), 3)}
        print(f"{record}, {len(losses)} steps in {time.monotonic() - started:.0f} s", file=sys.stderr, flush=True)
        tuner.save(checkpoint, **record)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    train(load_recipe(Recipe, args.recipe), args.folder)


if __name__ == "__main__":
    sys.exit(run_command(main))
