"""What both baselines' tasks share: corpora of two styles, labelled 0 and 1, and a loss that knows the step."""

from collections.abc import Callable
from typing import Any, ClassVar

from onmt_sarcasm.baselines.transfer.loss import StyleLoss
from onmt_sarcasm.baselines.transfer.model import StyleModel
from onmt_sarcasm.opennmt.data import Example, read_examples
from onmt_sarcasm.opennmt.network_task import NetworkTask


class StyleTask(NetworkTask):
    loss_class: ClassVar[type[StyleLoss]]

    def examples(self) -> tuple[list[Example], list[Example]]:
        return read_examples(self.opt.data, labelled=True, paired=False, max_length=self.opt.max_length)

    def loss(self, model: StyleModel, steps_done: Callable[[], int], rebuild: Callable[[], Any]) -> StyleLoss:
        return self.loss_class(model, self.opt, steps_done)
