"""Running transformers' trainer on an adapter, so that a stopped run resumes, and storing the result."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import Trainer, TrainingArguments
from transformers.trainer_utils import get_last_checkpoint

from onmt_sarcasm.engines.allocator import keep_freed_memory
from onmt_sarcasm.engines.local.adapters import MANIFEST, describe
from onmt_sarcasm.engines.local.hub import Pin
from onmt_sarcasm.engines.local.weights import ADAPTER_FILES
from onmt_sarcasm.io.files import atomic_folder

EXAMPLES = "examples.jsonl"


def in_rounds(folders: Sequence[Path], train: Callable[[int, Path | None], None], model: Path) -> None:
    """Train each round whose examples or start are newer than its adapter, and copy the last adapter to ``model``.

    ``train`` gets a round's place and the folder of the one before.
    """
    for place, folder in enumerate(folders):
        earlier = folders[place - 1] if place else None
        made, needed = folder / MANIFEST, [folder / EXAMPLES, *([earlier / MANIFEST] if earlier else [])]
        if not made.exists() or made.stat().st_mtime < max(path.stat().st_mtime for path in needed):
            train(place, earlier)
    with atomic_folder(model) as staged:
        for name in (*ADAPTER_FILES, MANIFEST):
            shutil.copyfile(folders[-1] / name, staged / name)


def tune(
    model: Any,
    dataset: Sequence[Any],
    loss: Callable[..., torch.Tensor],
    arguments: dict[str, Any],
    folder: Path,
    base: Pin,
    **batching: Any,
) -> None:
    """``arguments`` go to TrainingArguments, and ``batching`` to the Trainer."""
    # Named after the work, so that a run never resumes from one that had other examples, settings or starting weights.
    work = hashlib.sha256(repr((dataset, arguments, base)).encode())
    for parameter in filter(lambda own: own.requires_grad, model.parameters()):
        work.update(parameter.detach().float().numpy().tobytes())
    checkpoints = folder / f"checkpoints-{work.hexdigest()[:8]}"
    settings = TrainingArguments(
        checkpoints,
        warmup_steps=0.03,
        adam_beta2=0.98,
        use_cpu=not torch.cuda.is_available(),
        dataloader_pin_memory=False,
        remove_unused_columns=False,
        logging_steps=10,
        save_total_limit=1,
        **arguments,
    )
    keep_freed_memory()
    trainer = Trainer(model, settings, train_dataset=dataset, compute_loss_func=loss, **batching)
    trainer.train(resume_from_checkpoint=get_last_checkpoint(checkpoints))
    model.half().save_pretrained(checkpoints, save_embedding_layers=False)
    for name in ADAPTER_FILES:
        (checkpoints / name).replace(folder / name)
    describe(folder, base)
    shutil.rmtree(checkpoints)
