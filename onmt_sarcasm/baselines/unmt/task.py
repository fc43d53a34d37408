"""The `unmt` task: denoising and on-the-fly back-translation, in both styles."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import torch
from torch import Tensor

from onmt_sarcasm.baselines.transfer.decoding import greedy
from onmt_sarcasm.baselines.transfer.loss import StyleLoss, count_words
from onmt_sarcasm.baselines.transfer.model import LITERAL, Ids
from onmt_sarcasm.baselines.transfer.task import StyleTask
from onmt_sarcasm.baselines.unmt.embeddings import pretrain
from onmt_sarcasm.baselines.unmt.model import UnmtModel
from onmt_sarcasm.opennmt.data import Example
from onmt_sarcasm.opennmt.losses import Outcome
from onmt_sarcasm.opennmt.options import Option


def swap_words(ids: Sequence[int]) -> list[int]:
    """Return a sentence of N words after N/2 random swaps of neighbours."""
    noisy = list(ids)
    for i in torch.randint(max(1, len(ids) - 1), (len(ids) // 2,)).tolist():
        noisy[i], noisy[i + 1] = noisy[i + 1], noisy[i]
    return noisy


class UnmtLoss(StyleLoss):
    """Each sentence is recovered from a shuffled copy and, after the warm-up, from its own translation."""

    def __call__(self, batch: Sequence[Example]) -> Outcome:
        groups = self.by_style(batch)
        totals = {"denoising": self._recover(groups, {style: [*map(swap_words, own)] for style, own in groups.items()})}
        samples = []
        if self.warm:
            self.model.eval()
            translations = {style: greedy(self.model, own, style) for style, own in groups.items()}
            self.model.train()
            totals["back_translation"] = self._recover(groups, translations)
            if LITERAL in groups:
                pair = groups[LITERAL][0], translations[LITERAL][0]
                samples.append(" -> ".join(" ".join(self.model.vocab.decode(ids)) for ids in pair))
        figures = {name: total.item() / count_words(*groups.values()) for name, total in totals.items()}
        return Outcome(torch.stack([*totals.values()]).sum() / len(batch), figures, samples)

    def _recover(self, targets: Mapping[int, Ids], sources: Mapping[int, Ids]) -> Tensor:
        model = self.model
        totals = [model.teach(own, model.start(sources[s], s, s), s)[0] for s, own in targets.items()]
        return torch.stack(totals).sum()


class UnmtTask(StyleTask):
    options: ClassVar = {
        "autoencoder_steps": Option(0, "steps of denoising alone, before back-translation joins it."),
        "embedding_epochs": Option(10, "passes of skip-gram over the training corpora.", least=1),
    }
    architecture = ("layers", "hidden_size", "word_vec_size", "share_embeddings", "max_length")
    model = UnmtModel
    loss_class = UnmtLoss

    def initialise(self, model: UnmtModel, examples: Sequence[Example]) -> None:
        pretrain(model, self.opt, examples)
