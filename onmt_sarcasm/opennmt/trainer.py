"""The one trainer: OpenNMT's loop, with a pluggable loss and steps that can be replayed exactly."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from types import SimpleNamespace

import numpy as np
import torch
from onmt.trainer import Trainer
from onmt.utils.logging import logger
from onmt.utils.optimizers import Optimizer

from onmt_sarcasm.opennmt.batching import batches, tokens_in
from onmt_sarcasm.opennmt.checkpoints import Best, Checkpoint, Saver, diverged
from onmt_sarcasm.opennmt.data import Example, with_noise
from onmt_sarcasm.opennmt.losses import Loss
from onmt_sarcasm.opennmt.processes import ProcessGroup
from onmt_sarcasm.opennmt.reporting import Reporter
from onmt_sarcasm.opennmt.storage import Model, weights_of

Batch = list[Example]
_HALVES = {"fp16": torch.float16, "bf16": torch.bfloat16}


class PluginTrainer(Trainer):
    """Runs ``onmt.Trainer.train``, and replaces the parts of it that assume a decoder and its own batches.

    Each process takes ``accum_count`` of a step's batches. All validate, so that none waits for another.
    """

    def __init__(
        self,
        opt: Namespace,
        model: Model,
        loss: Loss,
        saver: Saver,
        resumed: Checkpoint | None,
        process_group: ProcessGroup,
    ) -> None:
        optim = Optimizer.from_opt(model, opt)
        if opt.optim == "adam":
            # OpenNMT has no switch for torch's fused Adam, which is several times faster on a CPU.
            optim._optimizer.param_groups[0]["fused"] = True
        if resumed:
            resumed.restore(model, optim)
        process_group.copy_weights(model)
        super().__init__(
            model,
            train_loss=loss,
            valid_loss=loss,
            scoring_preparator=SimpleNamespace(transforms=[]),
            valid_scorers={},
            optim=optim,
            accum_count=[opt.accum_count[0] * process_group.size],
            gpu_rank=0,
            model_saver=SimpleNamespace(save=self._save),
            dropout_steps=[],
            earlystopper=_Patience(self),
        )
        self.opt = opt
        self.saver = saver
        self.process_group = process_group
        self.best = resumed.best if resumed else None
        self._saved_step = resumed.step if resumed else 0
        self._earlier_seconds = resumed.seconds if resumed else 0.0
        curves = opt.tensorboard_log_dir if opt.tensorboard and process_group.is_main else None
        self.reporter = Reporter(opt.report_every, optim.training_step, process_group, curves)

    @property
    def steps_done(self) -> int:
        return self.optim.training_step - 1

    @property
    def seconds(self) -> float:
        return self._earlier_seconds + self.reporter.seconds

    def fit(self, train: Sequence[Example], valid: Sequence[Example]) -> Best:
        """Train up to ``train_steps``, and return the weights that validated best."""
        opt = self.opt
        try:
            if self.steps_done < opt.train_steps and not self.earlystopper.has_stopped():
                start, pool = (
                    self.steps_done * self.accum_count,
                    opt.bucket_size if "bucket_size" in opt.stated else None,
                )
                order = batches(train, opt.batch_size, opt.seed, start, opt.batch_type == "tokens", pool)
                self.train(order, opt.train_steps, opt.save_checkpoint_steps, valid, opt.valid_steps)
            if self.best is None or self.steps_done % opt.valid_steps:
                return self.validate(valid)
            return self.best
        finally:
            self.reporter.close()

    @torch.no_grad()
    def validate(self, valid_iter: Sequence[Example], moving_average: None = None) -> Best:
        self.model.eval()
        size = self.opt.valid_batch_size
        if self.opt.batch_type == "tokens" and "valid_batch_size" in self.opt.stated:
            size = max(1, size // max(map(tokens_in, valid_iter)))
        score, figures = self.valid_loss.validate(valid_iter, size)
        self.model.train()
        self.reporter.validation(self.steps_done, figures)
        if self.best is None or score > self.best.score:
            self.best = Best(self.steps_done, score, figures, weights_of(self.model))
        return self.best

    def _accum_batches(self, iterator: Iterator[Batch]) -> Iterator[tuple[list[Batch], int]]:
        while True:
            group = list(islice(iterator, self.accum_count))
            by_tokens = self.opt.normalization == "tokens"
            yield group, sum(len(example.target) + 1 if by_tokens else 1 for batch in group for example in batch)

    def _gradient_accumulation(self, true_batches: list[Batch], normalization: int, *_: object) -> None:
        step = self.optim.training_step
        self.optim.zero_grad()
        for index, batch in list(enumerate(true_batches))[self.process_group.rank :: self.process_group.size]:
            # A batch's random numbers do not depend on which process takes it.
            torch.manual_seed(seed := int(np.random.SeedSequence([self.opt.seed, step, index]).generate_state(1)[0]))
            with _precision(self.opt.model_dtype, self.process_group.device):
                outcome = self.train_loss(with_noise(batch, seed))
            if not outcome.loss.isfinite():
                raise diverged(step, "the loss is")
            self.optim.backward(outcome.loss * len(batch) / normalization)
            self.reporter.add(outcome)
        self.process_group.sum_gradients(
            [parameter for parameter in self.model.parameters() if parameter.requires_grad]
        )
        self.optim.step()

    def _maybe_report_training(self, step: int, num_steps: int, learning_rate: float, report_stats: object) -> None:
        self.reporter.training(step, num_steps, learning_rate)

    def _save(self, step: int, moving_average: None = None) -> None:
        if step != self._saved_step and self.process_group.is_main:
            self.saver.write(step, self.seconds, self.model, self.optim, self.best)
            self._saved_step = step


def _precision(name: str, device: torch.device) -> ExitStack:
    stack = ExitStack()
    if name in _HALVES:
        stack.enter_context(torch.autocast(device.type, _HALVES[name]))
        if device.type == "cpu":  # Torch hands an LSTM to oneDNN even on a processor where that has no bfloat16.
            usable = torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
            stack.enter_context(torch.backends.mkldnn.flags(usable, allow_tf32=None, fp32_precision=None))
    return stack


class _Patience:
    """Early stopping that follows from the best step alone, so that a checkpoint needs nothing more for it."""

    def __init__(self, trainer: PluginTrainer) -> None:
        self._trainer = trainer

    def __call__(self, *_: object) -> None:
        """OpenNMT's loop calls this after each validation."""

    def has_stopped(self) -> bool:
        opt, best = self._trainer.opt, self._trainer.best
        stopped = best and 0 < opt.early_stopping <= (self._trainer.steps_done - best.step) // opt.valid_steps
        if best and stopped:
            logger.info("Stopping early: no validation since step %d has been better.", best.step)
        return bool(stopped)
