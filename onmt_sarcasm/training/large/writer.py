"""Tuning the writer's low-rank adapter, a round at a time. A stopped run resumes."""

import argparse
import random
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from torch import Tensor
from torch.nn.functional import cross_entropy, softplus
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed

from onmt_sarcasm.engines.local.hub import Pin
from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.recipes import load_recipe
from onmt_sarcasm.rewriter.large.prompts import END, NO, START, YES
from onmt_sarcasm.training.large.examples import Example, read_examples
from onmt_sarcasm.training.large.int8 import freeze_in_int8
from onmt_sarcasm.training.large.packing import Tree, packs, tensors
from onmt_sarcasm.training.large.recipe import Recipe, Round, Writer
from onmt_sarcasm.training.large.tuning import EXAMPLES, in_rounds, tune

_BETA = 2.0


def _trees(examples: Sequence[Example], tokenizer: Any) -> list[Tree]:
    def encode(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True))

    start = tokenizer.convert_tokens_to_ids([START])
    trees = []
    for message, targets, rejected, judged in examples:
        cues = {draft: cue for cue, draft, _ in judged}
        texts = [*map(tuple, targets), *((cues.get(worse, targets[place][0]), worse) for place, worse in rejected)]
        branches = [(encode(cue), encode(f" {target}{END}")) for cue, target in texts]
        worse_than = {own: place for own, (place, _) in enumerate(rejected, len(targets))}
        verdicts = {}
        for cue, draft, percentage in judged:
            if (cue, draft) in texts:
                place = texts.index((cue, draft))
            else:
                place = len(branches)
                branches.append((encode(cue) + (encode(f" {draft}{END}") if draft else []), []))
            branches[place][1].extend(encode(YES))
            verdicts[place] = percentage
        trees.append(Tree(start + encode(message), branches, worse_than, verdicts))
    return trees


def _adapted(recipe: Writer, earlier: Path | None) -> Any:
    base = AutoModelForCausalLM.from_pretrained(recipe.base, revision=recipe.revision, dtype=torch.bfloat16)
    base.config.use_cache = False
    if earlier:
        model = PeftModel.from_pretrained(base, earlier, is_trainable=True)
    else:
        layers = list(range(recipe.frozen_layers, base.config.num_hidden_layers))
        modules = [f"{name}_proj" for name in ("q", "k", "v", "o", "gate", "up", "down")]
        lora = LoraConfig(r=recipe.rank, lora_alpha=recipe.alpha, target_modules=modules, layers_to_transform=layers)
        model = get_peft_model(base, lora)
    if torch.cuda.is_available():
        return model
    freeze_in_int8(base.model.layers)
    return model.float()


def preference_loss(logits: Tensor, labels: Tensor, weight: float) -> Tensor:
    """The targets' cross-entropy, and SimPO's loss (Meng et al. 2024) on each rejected draft and a better one."""
    tokens, branches, better = labels
    losses, rejected = cross_entropy(logits, tokens, reduction="none"), better >= 0
    lengths = branches.bincount()
    means = losses.new_zeros(len(lengths)).index_add(0, branches, losses) / lengths.clamp(min=1)
    worse, corrections = torch.stack([branches, better])[:, rejected].unique(dim=1) if rejected.any() else ([], [])
    preference = softplus(_BETA * (means[corrections] - means[worse])).sum() / (lengths.count_nonzero() - len(worse))
    return losses[~rejected].mean() + weight * preference


def verdict_loss(logits: Tensor, chances: Tensor, yes: int, no: int) -> Tensor:
    """The cross-entropy of (verdicts, vocabulary) logits against each verdict's chance of yes."""
    log_probs = logits.log_softmax(-1)
    return -(chances * log_probs[:, yes] + (1 - chances) * log_probs[:, no]).mean()


def _loss(outputs: Any, labels: Tensor, recipe: Writer, answers: Sequence[int], **_: Any) -> Tensor:
    logits, is_verdict = outputs.logits[0].float(), labels[3] >= 0
    loss = logits.new_zeros(())
    if not is_verdict.all():
        loss += preference_loss(logits[~is_verdict], labels[:3, ~is_verdict], recipe.preference_weight)
    if is_verdict.any():
        loss += recipe.verdict_weight * verdict_loss(logits[is_verdict], labels[3, is_verdict] / 100, *answers)
    return loss


def train_round(examples: Sequence[Example], recipe: Writer, own: Round, earlier: Path | None, folder: Path) -> None:
    """Make one pass over the examples, from the adapter in ``earlier`` if there is one."""
    set_seed(recipe.seed)
    tokenizer = AutoTokenizer.from_pretrained(recipe.base, revision=recipe.revision)
    trees = _trees(examples, tokenizer)
    random.Random(recipe.seed).shuffle(trees)
    arguments = {
        "learning_rate": own.learning_rate,
        "num_train_epochs": 1,
        "per_device_train_batch_size": 1,
        "seed": recipe.seed,
        "save_steps": 10,
    }
    dataset, base = list(packs(trees, recipe.tokens_a_step)), Pin.of(recipe.base, recipe.revision)
    loss = partial(_loss, recipe=recipe, answers=tokenizer.convert_tokens_to_ids([YES, NO]))
    model = _adapted(recipe, earlier)
    # Products in bfloat16, where the processor has it, take a fifth off a step.
    with torch.backends.mkldnn.flags(enabled=True, allow_tf32=None, fp32_precision="bf16"):
        tune(model, dataset, loss, arguments, folder, base, data_collator=lambda batch: tensors(*batch))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m onmt_sarcasm.training.large.writer", description=__doc__)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("folder", type=Path, help="has a folder of examples for each round, which gets its adapter")
    args = parser.parse_args()
    recipe = load_recipe(Recipe, args.recipe).writer
    folders = [args.folder / f"round{number}" for number in range(1, len(recipe.all_rounds) + 1)]

    def train(place: int, earlier: Path | None) -> None:
        train_round(read_examples(folders[place] / EXAMPLES), recipe, recipe.all_rounds[place], earlier, folders[place])

    in_rounds(folders[: len(recipe.rounds)], train, args.folder / "model" / "writer")
    if recipe.talker_rounds:
        in_rounds(folders, train, args.folder / "model" / "talker")


if __name__ == "__main__":
    sys.exit(run_command(main))
