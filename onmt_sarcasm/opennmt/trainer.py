"""The one trainer: OpenNMT's loop, with a pluggable loss and steps that can be replayed exactly."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from itertools import islice
from types import SimpleNamespace

import numpy as np
import torch
from onmt.trainer import Trainer
from onmt.utils.optimizers import Optimizer

from onmt_sarcasm.opennmt.checkpoints import Best, Checkpoint, Saver, diverged
from onmt_sarcasm.opennmt.data import Example, batches
from onmt_sarcasm.opennmt.losses import Loss
from onmt_sarcasm.opennmt.processes import ProcessGroup
from onmt_sarcasm.opennmt.reporting import Reporter
from onmt_sarcasm.opennmt.storage import Model, weights_of

Batch = list[Example]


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
            if self.steps_done < opt.train_steps:
                order = batches(train, opt.batch_size, opt.seed, self.steps_done * self.accum_count)
                self.train(order, opt.train_steps, opt.save_checkpoint_steps, valid, opt.valid_steps)
            if self.best is None or self.steps_done % opt.valid_steps:
                return self.validate(valid)
            return self.best
        finally:
            self.reporter.close()

    @torch.no_grad()
    def validate(self, valid_iter: Sequence[Example], moving_average: None = None) -> Best:
        self.model.eval()
        score, figures = self.valid_loss.validate(valid_iter, self.opt.valid_batch_size)
        self.model.train()
        self.reporter.validation(self.steps_done, figures)
        if self.best is None or score > self.best.score:
            self.best = Best(self.steps_done, score, figures, weights_of(self.model))
        return self.best

    def _accum_batches(self, iterator: Iterator[Batch]) -> Iterator[tuple[list[Batch], int]]:
        while True:
            group = list(islice(iterator, self.accum_count))
            yield group, sum(map(len, group))

    def _gradient_accumulation(self, true_batches: list[Batch], normalization: int, *_: object) -> None:
        step = self.optim.training_step
        self.optim.zero_grad()
        for index, batch in list(enumerate(true_batches))[self.process_group.rank :: self.process_group.size]:
            # A batch's random numbers do not depend on which process takes it.
            torch.manual_seed(int(np.random.SeedSequence([self.opt.seed, step, index]).generate_state(1)[0]))
            outcome = self.train_loss(batch)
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
