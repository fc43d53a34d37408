"""Training logs with the time left, and TensorBoard curves."""

import time
from collections import defaultdict
from datetime import timedelta
from statistics import fmean

from onmt.utils.logging import logger

from onmt_sarcasm.opennmt.losses import Outcome
from onmt_sarcasm.opennmt.processes import ProcessGroup


class Reporter:
    def __init__(
        self, every: int, first_step: int, process_group: ProcessGroup, tensorboard_dir: str | None = None
    ) -> None:
        self.every = every
        self._first_step = first_step
        self._team = process_group
        self._started = time.monotonic()
        self._figures: dict[str, list[float]] = defaultdict(list)
        self._samples: list[str] = []
        self._warnings: list[str | None] = []
        self._writer = None
        if tensorboard_dir:
            from torch.utils.tensorboard import SummaryWriter

            # Purging hides the steps that a killed run logged after its last checkpoint.
            self._writer = SummaryWriter(tensorboard_dir, purge_step=first_step)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def add(self, outcome: Outcome) -> None:
        for name, value in ({"loss": outcome.loss.item()} | outcome.figures).items():
            self._figures[name].append(value)
        self._samples = outcome.samples
        self._warnings.append(outcome.warning)

    def training(self, step: int, last_step: int, learning_rate: float) -> None:
        """Every so often, log the means since the last report, over all processes."""
        if step % self.every and step != last_step:
            return
        left = timedelta(seconds=round(self.seconds / (step - self._first_step + 1) * (last_step - step)))
        figures: dict[str, list[float]] = defaultdict(list)
        for own in self._team.gather(self._figures):
            for name, values in own.items():
                figures[name] += values
        means = {name: fmean(values) for name, values in figures.items()} | {"lr": learning_rate}
        self._log(f"Step {step}/{last_step}, {left} left", "train", step, means)
        for sample in self._samples:
            logger.info("  %s", sample)
        if self._writer and self._samples:
            # Indented, so that TensorBoard shows the samples as they are and not as Markdown.
            self._writer.add_text("samples", "\n".join(f"    {sample}" for sample in self._samples), step)
        warnings = [warning for warning in self._warnings if warning]
        if 2 * len(warnings) > len(self._warnings):
            logger.warning(warnings[-1])
        self._figures.clear()
        self._warnings.clear()

    def validation(self, step: int, figures: dict[str, float]) -> None:
        self._log(f"Validation at step {step}", "valid", step, figures)

    def close(self) -> None:
        if self._writer:
            self._writer.close()

    def _log(self, title: str, group: str, step: int, figures: dict[str, float]) -> None:
        logger.info("%s: %s", title, "; ".join(f"{name} {value:.4g}" for name, value in figures.items()))
        if self._writer:
            for name, value in figures.items():
                self._writer.add_scalar(f"{group}/{name}", value, step)
