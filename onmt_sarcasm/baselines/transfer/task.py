"""What both baselines' tasks share: corpora of two styles, labelled 0 and 1, and a loss that knows the step."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar

from onmt_sarcasm.baselines.transfer.decoding import beam_search, spell
from onmt_sarcasm.baselines.transfer.loss import StyleLoss
from onmt_sarcasm.baselines.transfer.model import StyleModel
from onmt_sarcasm.opennmt.data import Corpora, Example
from onmt_sarcasm.opennmt.network_task import NetworkTask
from onmt_sarcasm.opennmt.storage import load_model
from onmt_sarcasm.opennmt.task import Hypothesis, Search
from onmt_sarcasm.progress import progress


class StyleTask(NetworkTask):
    loss_class: ClassVar[type[StyleLoss]]

    def examples(self, corpora: Corpora) -> tuple[list[Example], list[Example]]:
        return corpora.read(labelled=True, paired=False, max_length=self.opt.max_length)

    def loss(self, model: StyleModel, steps_done: Callable[[], int], rebuild: Callable[[], Any]) -> StyleLoss:
        return self.loss_class(model, self.opt, steps_done)

    @classmethod
    def translate(cls, folder: Path, sentences: Sequence[Sequence[str]], search: Search) -> list[list[Hypothesis]]:
        """From literal to sarcastic. A score is the output's log-probability."""
        model = load_model(folder, cls.model).to(search.device)

        def best(words: Sequence[str]) -> list[Hypothesis]:
            found = beam_search(model, model.vocab.encode(words), search.beam_size, max_length=search.max_length)
            return [Hypothesis(spell(model, ids, words), score) for score, ids in found]

        return list(map(best, progress(sentences, "decoding")))
