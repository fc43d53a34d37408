"""Fine-tuning the cross-encoder's low-rank adapter on a file of examples. A stopped run resumes."""

import argparse
import hashlib
import json
import shutil
import sys
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import Trainer, TrainingArguments, set_seed
from transformers.trainer_utils import get_last_checkpoint

from eval.judges.cross_encoder import ADAPTER_FILES, HEADS, MAX_TOKENS, load_base
from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.recipes import Schema, load_recipe
from onmt_sarcasm.opennmt.allocator import keep_freed_memory


class Recipe(Schema):
    rank: int
    frozen_layers: int
    epochs: float
    batch_size: int
    learning_rate: float
    seed: int


def masked_loss(outputs: Any, labels: Tensor, **_: Any) -> Tensor:
    """Sum each head's cross-entropy, and average over the batch. ``labels`` (batch, heads) is NaN where unknown."""
    losses = binary_cross_entropy_with_logits(outputs.logits.float(), labels.nan_to_num(), reduction="none")
    return (losses * ~labels.isnan()).sum(1).mean()


def finetune(examples: Path, folder: Path, recipe: Recipe) -> None:
    set_seed(recipe.seed)
    tokenizer, base = load_base()
    lora = LoraConfig(
        task_type="SEQ_CLS",
        r=recipe.rank,
        lora_alpha=2 * recipe.rank,
        target_modules=["query_proj", "key_proj", "value_proj", "dense"],
        layers_to_transform=list(range(recipe.frozen_layers, base.config.num_hidden_layers)),
        modules_to_save=["pooler"],
    )
    model = get_peft_model(base, lora)
    rows = [json.loads(line) for line in examples.read_text(encoding="utf-8").splitlines()]
    tokens = tokenizer([(row["source"], row["output"]) for row in rows], truncation=True, max_length=MAX_TOKENS)
    dataset = [
        {"input_ids": ids, "labels": [float(row["labels"].get(head, "nan")) for head in HEADS]}
        for ids, row in zip(tokens["input_ids"], rows, strict=True)
    ]
    # Named after the examples and the recipe, so that a run never resumes from one that had others.
    identity = hashlib.sha256(examples.read_bytes() + repr(recipe).encode()).hexdigest()
    checkpoints = folder / f"checkpoints-{identity[:8]}"
    arguments = TrainingArguments(
        checkpoints,
        num_train_epochs=recipe.epochs,
        per_device_train_batch_size=recipe.batch_size,
        learning_rate=recipe.learning_rate,
        warmup_steps=0.06,
        weight_decay=0.01,
        train_sampling_strategy="group_by_length",
        bf16=torch.cuda.is_available(),
        dataloader_pin_memory=False,
        seed=recipe.seed,
        logging_steps=50,
        save_steps=100,
        save_total_limit=1,
    )
    trainer = Trainer(
        model, arguments, train_dataset=dataset, processing_class=tokenizer, compute_loss_func=masked_loss
    )
    trainer.train(resume_from_checkpoint=get_last_checkpoint(checkpoints))
    model.half().save_pretrained(checkpoints, save_embedding_layers=False)
    for name in ADAPTER_FILES:
        (checkpoints / name).replace(folder / name)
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
