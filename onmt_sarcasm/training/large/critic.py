"""Tuning the critic's low-rank adapter on graded drafts of both rewriters."""

import argparse
import json
import math
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import AutoModelForSequenceClassification, AutoTokenizer, set_seed

from onmt_sarcasm.engines.embedded.vocabulary import LITERAL
from onmt_sarcasm.engines.local.critic import HEADS
from onmt_sarcasm.engines.local.hub import Pin
from onmt_sarcasm.engines.local.roberta import MAX_TOKENS
from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.recipes import load_recipe
from onmt_sarcasm.rewriter.large.prompts import MEANING, SARCASM, Cue
from onmt_sarcasm.training.large.examples import Row, corrects, kept_apart, read_data, store
from onmt_sarcasm.training.large.recipe import Critic, CriticRound, Recipe
from onmt_sarcasm.training.large.tuning import EXAMPLES, in_rounds, tune
from onmt_sarcasm.training.rewriter import data


def graded_rows(own: CriticRound, seed: int, exclude: Sequence[Path]) -> list[Row]:
    """Return a share of the messages in each of some files, with all of their graded drafts."""
    rng, is_apart, rows = Random(seed), kept_apart(exclude), []
    for pattern, share in own.shares.items():
        found = list(read_data(pattern.removeprefix("large/"))) if pattern.startswith("large/") else _defaults(pattern)
        if not own.corrections and pattern.startswith("large/graded/"):
            found = [found[0], *(row for before, row in pairwise(found) if not corrects(row, before))]
        chosen = {message for message in dict.fromkeys(row.message for row in found) if rng.random() < share}
        rows += [row for row in found if row.message in chosen and row.grade is not None and is_apart(row)]
    return rows


def _defaults(pattern: str) -> list[Row]:
    return [
        Row("", source, Cue(MEANING if tag == LITERAL else SARCASM), draft, grade)
        for source, tag, draft, grade in data.graded(pattern)
    ]


def masked_loss(outputs: Any, labels: Tensor, **_: Any) -> Tensor:
    """Sum each head's cross-entropy, and average over the batch. ``labels`` (batch, heads) is NaN where unknown."""
    losses = binary_cross_entropy_with_logits(outputs.logits.float(), labels.nan_to_num(), reduction="none")
    return (losses * ~labels.isnan()).sum(1).mean()


def train(rows: Sequence[Row], recipe: Critic, own: CriticRound, earlier: Path | None, folder: Path) -> None:
    set_seed(recipe.seed)
    tokenizer = AutoTokenizer.from_pretrained(recipe.base, revision=recipe.revision)
    base = AutoModelForSequenceClassification.from_pretrained(
        recipe.base,
        revision=recipe.revision,
        id2label=dict(enumerate(map(str, HEADS))),
        label2id={str(head): number for number, head in enumerate(HEADS)},
        ignore_mismatched_sizes=True,
        dtype=torch.float32,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    modules = r"roberta\.encoder\..*\.(query|key|value|dense)"
    lora = LoraConfig(task_type="SEQ_CLS", r=recipe.rank, lora_alpha=2 * recipe.rank, target_modules=modules)
    model = PeftModel.from_pretrained(base, earlier, is_trainable=True) if earlier else get_peft_model(base, lora)
    dataset = [
        {
            "input_ids": tokenizer.encode(row.message, row.target, truncation=True, max_length=MAX_TOKENS),
            "labels": [
                float((row.grade or 0) >= least) if style == row.cue.style else math.nan for style, least in HEADS
            ],
        }
        for row in rows
    ]
    arguments = {
        "learning_rate": own.learning_rate,
        "num_train_epochs": own.passes,
        "per_device_train_batch_size": recipe.batch_size,
        "train_sampling_strategy": "group_by_length",
        "seed": recipe.seed,
        "save_steps": 100,
    }
    tune(
        model, dataset, masked_loss, arguments, folder, Pin.of(recipe.base, recipe.revision), processing_class=tokenizer
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m onmt_sarcasm.training.large.critic", description=__doc__)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--exclude", type=Path, nargs="*", default=[], help="more files whose texts are kept apart")
    args = parser.parse_args()
    recipe = load_recipe(Recipe, args.recipe).critic
    folders = [args.folder / f"critic{number}" for number in range(1, len(recipe.rounds) + 1)]
    rows = [graded_rows(own, recipe.seed + place, args.exclude) for place, own in enumerate(recipe.rounds)]
    for folder, own in zip(folders, rows, strict=True):
        store(folder / EXAMPLES, list(map(json.dumps, own)))
    in_rounds(
        folders,
        lambda place, earlier: train(rows[place], recipe, recipe.rounds[place], earlier, folders[place]),
        args.folder / "model" / "critic",
    )


if __name__ == "__main__":
    sys.exit(run_command(main))
