"""The plugin's two supervised tasks: `classifier` and `copy_likelihood`."""

from collections.abc import Callable
from typing import Any

from onmt_sarcasm.opennmt.classifier import Classifier
from onmt_sarcasm.opennmt.copy_model import CopyModel
from onmt_sarcasm.opennmt.data import Example, read_examples
from onmt_sarcasm.opennmt.losses import ClassifierLoss, LikelihoodLoss, Loss
from onmt_sarcasm.opennmt.network_task import NetworkTask
from onmt_sarcasm.opennmt.options import ARCHITECTURE, FIXED
from onmt_sarcasm.opennmt.recipe import Rule, tied_embeddings_fit


class ClassifierTask(NetworkTask):
    model = Classifier
    architecture = ARCHITECTURE
    honours = (*FIXED, "valid_metric")

    def examples(self) -> tuple[list[Example], list[Example]]:
        return read_examples(self.opt.data, labelled=True, paired=False)

    def loss(self, model: Classifier, steps_done: Callable[[], int], rebuild: Callable[[], Any]) -> Loss:
        return ClassifierLoss(model, self.opt.valid_metric)


class LikelihoodTask(NetworkTask):
    model = CopyModel
    architecture = ARCHITECTURE
    honours = tuple(FIXED)

    def rules(self) -> list[Rule]:
        return [*super().rules(), tied_embeddings_fit(self.opt)]

    def examples(self) -> tuple[list[Example], list[Example]]:
        return read_examples(self.opt.data, labelled=False, paired=True)

    def loss(self, model: CopyModel, steps_done: Callable[[], int], rebuild: Callable[[], Any]) -> Loss:
        return LikelihoodLoss(model)
