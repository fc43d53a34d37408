"""Fine-tuning the cross-encoder's low-rank adapter on a file of examples. A stopped run resumes."""

import argparse
import hashlib
import json
import random
import shutil
import sys
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import Trainer, TrainingArguments, set_seed
from transformers.trainer_utils import get_last_checkpoint

from eval.judges.cross_encoder import ADAPTER_FILES, HEADS, MAX_TOKENS, load_base
from onmt_sarcasm.engines.allocator import keep_freed_memory
from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.recipes import Schema, load_recipe
from onmt_sarcasm.training.large.critic import masked_loss


class Stage(Schema):
    learning_rate: float
    shares: dict[str, float]


class Recipe(Schema):
    rank: int
    frozen_layers: int
    batch_size: int
    seed: int
    stages: list[Stage]


def _adapted(base: Any, recipe: Recipe, earlier: Path | None) -> Any:
    if earlier:
        return PeftModel.from_pretrained(base, earlier, is_trainable=True)
    lora = LoraConfig(
        task_type="SEQ_CLS",
        r=recipe.rank,
        lora_alpha=2 * recipe.rank,
        target_modules=["query_proj", "key_proj", "value_proj", "dense"],
        layers_to_transform=list(range(recipe.frozen_layers, base.config.num_hidden_layers)),
        modules_to_save=["pooler"],
    )
    return get_peft_model(base, lora)


def _train(rows: list[Any], recipe: Recipe, stage: Stage, earlier: Path | None, folder: Path) -> None:
    """Make one pass over ``rows``, from the adapter in ``earlier`` if there is one."""
    set_seed(recipe.seed)
    tokenizer, base = load_base()
    model = _adapted(base, recipe, earlier)
    tokens = tokenizer([(row["source"], row["output"]) for row in rows], truncation=True, max_length=MAX_TOKENS)
    dataset = [
        {"input_ids": ids, "labels": [float(row["labels"].get(head, "nan")) for head in HEADS]}
        for ids, row in zip(tokens["input_ids"], rows, strict=True)
    ]
    arguments = TrainingArguments(
        folder,
        num_train_epochs=1,
        per_device_train_batch_size=recipe.batch_size,
        learning_rate=stage.learning_rate,
        warmup_steps=0.06,
        weight_decay=0.01,
        train_sampling_strategy="group_by_length",
        use_cpu=not torch.cuda.is_available(),
        bf16=torch.cuda.is_available() or torch.cpu.get_capabilities().get("avx512_bf16", False),
        dataloader_pin_memory=False,
        seed=recipe.seed,
        logging_steps=50,
        save_steps=100,
        save_total_limit=1,
    )
    trainer = Trainer(
        model, arguments, train_dataset=dataset, processing_class=tokenizer, compute_loss_func=masked_loss
    )
    trainer.train(resume_from_checkpoint=get_last_checkpoint(folder))
    model.half().save_pretrained(folder, save_embedding_layers=False)


def finetune(examples: Path, folder: Path, recipe: Recipe) -> None:
    rows = [json.loads(line) for line in examples.read_text(encoding="utf-8").splitlines()]
    # Named after the examples and the recipe, so that a run never resumes from one that had others.
    identity = hashlib.sha256(examples.read_bytes() + repr(recipe).encode()).hexdigest()
    checkpoints, rng = folder / f"checkpoints-{identity[:8]}", random.Random(recipe.seed)
    stages = [checkpoints / f"stage{number}" for number in range(1, len(recipe.stages) + 1)]
    for stage, earlier, own in zip(recipe.stages, [None, *stages], stages, strict=False):
        chosen = [row for row in rows if rng.random() < stage.shares.get(row["kind"], 0)]
        if not all((own / name).exists() for name in ADAPTER_FILES):
            _train(chosen, recipe, stage, earlier, own)
    for name in ADAPTER_FILES:
        (stages[-1] / name).replace(folder / name)
    shutil.rmtree(checkpoints)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.training.second.finetune", description=__doc__)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("examples", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    keep_freed_memory()
    finetune(args.examples, args.folder, load_recipe(Recipe, args.recipe))


if __name__ == "__main__":
    sys.exit(run_command(main))
