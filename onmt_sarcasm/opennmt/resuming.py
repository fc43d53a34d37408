"""Finding the checkpoint that a run goes on from, alike in every process."""

import tempfile
from argparse import Namespace
from pathlib import Path
from typing import Any

from onmt.utils.logging import logger

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.opennmt.checkpoints import Checkpoint, read_checkpoint, saved_checkpoints
from onmt_sarcasm.opennmt.processes import ProcessGroup
from onmt_sarcasm.opennmt.stock_checkpoints import is_stock
from onmt_sarcasm.opennmt.trained import FORMS, check_exists, read_trained


def resume_point(opt: Namespace, settings: dict[str, Any], process_group: ProcessGroup) -> Checkpoint | None:
    """``settings`` holds all that affects the weights, which must not have changed since the checkpoint."""
    stops = {"early_stopping": opt.early_stopping}
    _check_alike(process_group, settings | {"train_steps": opt.train_steps, "report_every": opt.report_every} | stops)
    return _hand_on(process_group, _latest(opt, settings) if process_group.is_main else None)


def _check_alike(process_group: ProcessGroup, settings: dict[str, Any]) -> None:
    first, *others = process_group.gather(settings)
    if differing := sorted({key for own in others for key in first | own if own.get(key) != first.get(key)}):
        raise SarcasmError(
            f"the training processes differ in: {', '.join(differing)}. Give every machine the same recipe and data."
        )


def _hand_on(process_group: ProcessGroup, checkpoint: Checkpoint | None) -> Checkpoint | None:
    """Send the main process's checkpoint to the others, whose machines need not share its disk."""
    data = process_group.broadcast(checkpoint.path.read_bytes() if checkpoint and process_group.size > 1 else b"")
    if process_group.is_main or not data:
        return checkpoint
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "checkpoint.safetensors")).write_bytes(data)
        return read_checkpoint(path)


def _latest(opt: Namespace, settings: dict[str, Any]) -> Checkpoint | None:
    """Return the checkpoint to go on from: the run's own latest, or else the one in ``train_from``."""
    own = saved_checkpoints(Path(opt.save_model))
    named = [Path(opt.train_from)] if opt.train_from and opt.reset_optim == "none" else []
    for path in named:
        check_exists(path)
        if path.is_dir() or is_stock(path):
            read_trained(path)
            raise SarcasmError(
                f"the plugin can take only the weights of {path}. Set reset_optim: all to start from it."
            )
    if not own and not named:
        return None
    checkpoint = read_checkpoint(own[-1]) if own else read_checkpoint(named[0], FORMS)
    if named and own and named[0].resolve() != own[-1].resolve():
        logger.warning("Ignoring train_from, since save_model has its own checkpoint, %s.", checkpoint.path)
    changed = ", ".join(
        key for key in settings | checkpoint.settings if checkpoint.settings.get(key) != settings.get(key)
    )
    changed = changed.replace("accum_count", "accum_count times the number of processes")
    if (changed or checkpoint.step > opt.train_steps) and opt.overwrite and not named:
        logger.warning("Starting again, since these have changed: %s.", changed or "train_steps")
        for path in own:
            path.unlink()
        return None
    if changed:
        raise SarcasmError(
            f"resuming from {checkpoint.path} would ignore what has changed since: {changed}. "
            "Undo the change, pass -overwrite to start again, or set another save_model."
        )
    if checkpoint.step >= opt.train_steps:
        logger.warning(
            "Nothing to train: %s is at step %d, and train_steps is %d. Raise train_steps to go on.",
            *(checkpoint.path, checkpoint.step, opt.train_steps),
        )
    else:
        logger.info("Resuming from %s.", checkpoint.path)
    return checkpoint
