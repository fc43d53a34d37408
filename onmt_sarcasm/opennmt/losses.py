"""What the trainer minimises: the ``Loss`` interface, and the two supervised losses."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from onmt_sarcasm.opennmt.classifier import Classifier
from onmt_sarcasm.opennmt.data import Example
from onmt_sarcasm.opennmt.seq2seq import Seq2Seq
from onmt_sarcasm.opennmt.vocab import PAD, Source


@dataclass(frozen=True)
class Outcome:
    """A batch's mean loss, with figures, sample outputs and a warning for the log."""

    loss: Tensor
    figures: dict[str, float] = field(default_factory=dict)
    samples: list[str] = field(default_factory=list)
    warning: str | None = None


class Loss(ABC):
    @abstractmethod
    def __call__(self, batch: Sequence[Example]) -> Outcome: ...

    @abstractmethod
    def validate(self, examples: Sequence[Example], batch_size: int) -> tuple[float, dict[str, float]]:
        """Return a score, higher for better weights, and the figures to report."""


class ClassifierLoss(Loss):
    def __init__(self, model: Classifier, valid_metric: str, smoothing: float = 0.0) -> None:
        self.model = model
        self.valid_metric = valid_metric
        self.smoothing = smoothing

    def __call__(self, batch: Sequence[Example]) -> Outcome:
        logits, _ = self.model([example.source for example in batch])
        labels = torch.tensor([example.label for example in batch], device=logits.device)
        loss = F.cross_entropy(logits, labels, label_smoothing=self.smoothing)
        return Outcome(loss, {"accuracy": float((logits.argmax(1) == labels).float().mean())})

    def validate(self, examples: Sequence[Example], batch_size: int) -> tuple[float, dict[str, float]]:
        predictions = self.model.predict([example.source for example in examples], batch_size)
        figures = classification_figures([example.label for example in examples], [p for p, _ in predictions])
        return figures[self.valid_metric], figures


def classification_figures(labels: Sequence[int], probabilities: Sequence[float]) -> dict[str, float]:
    """Computed with NumPy alone, since the plugin must run on what OpenNMT-py itself installs."""
    truth, scores = np.array(labels, dtype=bool), np.array(probabilities)
    right = (scores > 0.5) == truth
    negatives = np.sort(scores[~truth])
    beaten = (
        np.searchsorted(negatives, scores[truth], "left") + np.searchsorted(negatives, scores[truth], "right")
    ) / 2
    return {
        "accuracy": float(right.mean()),
        "balanced_accuracy": float(right[truth].mean() + right[~truth].mean()) / 2,
        "auc": float(beaten.mean() / len(negatives)),
        "majority_rate": float(max(truth.mean(), 1 - truth.mean())),
    }


class LikelihoodLoss(Loss):
    """Cross-entropy, summed over words and averaged over sentences. Validation is without label smoothing."""

    def __init__(self, model: Seq2Seq, smoothing: float = 0.0, with_accuracy: bool = False) -> None:
        self.model = model
        self.smoothing = smoothing
        self.with_accuracy = with_accuracy

    def __call__(self, batch: Sequence[Example]) -> Outcome:
        source, target = self._tensors(batch)
        total = self.model.cross_entropy(source, target, self.smoothing)
        return Outcome(total / len(batch), {"cross_entropy": total.item() / int((target != PAD).sum())})

    def validate(self, examples: Sequence[Example], batch_size: int) -> tuple[float, dict[str, float]]:
        ordered = sorted(examples, key=lambda example: len(example.target))
        parts = [self._tensors(ordered[i : i + batch_size]) for i in range(0, len(ordered), batch_size)]
        words = sum(len(example.target) + 1 for example in examples)
        entropy = sum(self.model.cross_entropy(*part).item() for part in parts) / words
        figures = {"cross_entropy": entropy, "perplexity": math.exp(min(entropy, 100))}
        if self.with_accuracy:
            figures["accuracy"] = sum(self._foreseen(*part) for part in parts) / words
        return -entropy, figures

    def _tensors(self, batch: Sequence[Example]) -> tuple[Source, Tensor]:
        source = self.model.vocab.source([example.source for example in batch], self.model.device)
        return source, self.model.vocab.target([example.target for example in batch], source)

    def _foreseen(self, source: Source, target: Tensor) -> int:
        """Return how many of the target's words are the likeliest after those before them."""
        model, right = self.model, 0
        memory, state = model.encode(source)
        for previous, words in pairwise(F.pad(target, (1, 0), value=model.start).unbind(1)):
            state = model.step(previous, memory, state)
            right += int((model.distribution(memory, state).argmax(1) == words).sum())
        return right
