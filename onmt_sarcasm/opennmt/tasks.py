"""The tasks that take any of OpenNMT's networks, and the two of them that learn by likelihood."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, ClassVar

import torch

from onmt_sarcasm.opennmt import options
from onmt_sarcasm.opennmt.classifier import Classifier
from onmt_sarcasm.opennmt.data import Corpora, Example
from onmt_sarcasm.opennmt.fast.choosing import fastest
from onmt_sarcasm.opennmt.initialising import glorot, load_embeddings
from onmt_sarcasm.opennmt.losses import ClassifierLoss, LikelihoodLoss, Loss
from onmt_sarcasm.opennmt.metrics import WithMetrics
from onmt_sarcasm.opennmt.network_task import NetworkTask
from onmt_sarcasm.opennmt.rules import Rule, data_rules, decoder_rules, encoder_rules, needs, target_rules
from onmt_sarcasm.opennmt.seq2seq import Seq2Seq
from onmt_sarcasm.opennmt.storage import Model, ModelConfig
from onmt_sarcasm.opennmt.transforms import Transforms, with_both_sides


class GeneralTask(NetworkTask):
    architecture = options.ARCHITECTURE

    def rules(self) -> Iterator[Rule]:
        yield from super().rules()
        yield from data_rules(self.opt)

    def corpora(self, model_config: ModelConfig) -> Corpora:
        """A recipe that names no tokenizer takes that of the model that it starts from."""
        settings = with_both_sides(self.opt, options.GENERAL) | model_config.tokenizer
        inherited = [] if self.tokenizer() else model_config.tokenizer.get("transforms", [])

        @cache
        def named(*names: str) -> Transforms | None:
            return Transforms(settings, names) if names else None

        def of_corpus(corpus: dict[str, Any]) -> Transforms | None:
            return named(*inherited, *corpus.get("transforms", self.opt.transforms))

        return Corpora(self.opt.data, of_corpus, self.opt.corpus_weights == "shares")

    def initialise(self, model: Any, examples: Sequence[Example]) -> None:
        if not self.opt.param_init:
            glorot(model)
        load_embeddings(model, self.opt)


class ClassifierTask(GeneralTask):
    model = Classifier
    variable_architecture = options.ENCODER
    honours = (*options.GENERAL, "label_smoothing")
    recorded = ("valid_metric",)

    def model_rules(self, model: Namespace) -> Iterator[Rule]:
        yield from encoder_rules(self.opt, model, decodes=False)
        yield from needs(self.opt, options.PAPERS.keys() - set(options.ENCODER), False, "a decoder")

    def examples(self, corpora: Corpora) -> tuple[list[Example], list[Example]]:
        return corpora.read(labelled=True, paired=False)

    def loss(self, model: Classifier, steps_done: Callable[[], int], rebuild: Callable[[], Any]) -> Loss:
        return ClassifierLoss(model, self.opt.valid_metric, self.opt.label_smoothing)


class WritingTask(GeneralTask):
    """``criteria`` are the figures of its loss that ``early_stopping_criteria`` may name."""

    model = Seq2Seq
    variable_architecture = (*options.ENCODER, *options.DECODER)
    criteria: ClassVar[tuple[str, ...]] = ()

    def rules(self) -> Iterator[Rule]:
        yield from super().rules()
        yield from target_rules(self.opt, self.criteria)

    def model_rules(self, model: Namespace) -> Iterator[Rule]:
        yield from encoder_rules(self.opt, model, decodes=True)
        yield from decoder_rules(self.opt, model)

    def model_class(self, model_config: ModelConfig, device: torch.device) -> type[Model]:
        plainly = self.opt.kernels == "never" or self.opt.label_smoothing or self.opt.model_dtype != "fp32"
        return Seq2Seq if plainly else fastest(model_config.architecture, device)

    def with_metrics(self, loss: Loss, model: Seq2Seq) -> Loss:
        criterion = next(iter(self.opt.early_stopping_criteria or ()), None)
        return WithMetrics(loss, model, model.tokenizer, self.opt.valid_metrics, criterion)


class LikelihoodTask(WritingTask):
    honours = (*options.GENERAL, *options.WRITING, "label_smoothing", "normalization")
    criteria = ("ppl", "accuracy")

    def examples(self, corpora: Corpora) -> tuple[list[Example], list[Example]]:
        return corpora.read(labelled=False, paired=True)

    def loss(self, model: Seq2Seq, steps_done: Callable[[], int], rebuild: Callable[[], Any]) -> Loss:
        accuracy = self.opt.early_stopping_criteria == ["accuracy"]
        return self.with_metrics(LikelihoodLoss(model, self.opt.label_smoothing, accuracy), model)
