"""OpenNMT's ``valid_metrics``, and the choice of the figure that picks the best weights."""

from collections.abc import Sequence

from onmt.scorers import AVAILABLE_SCORERS

from onmt_sarcasm.opennmt.data import Example
from onmt_sarcasm.opennmt.decoding import beam_search
from onmt_sarcasm.opennmt.losses import Loss, Outcome
from onmt_sarcasm.opennmt.seq2seq import Seq2Seq
from onmt_sarcasm.opennmt.transforms import Transforms

# Each criterion's figure, and whether more of it is better.
_CRITERIA = {"ppl": ("cross_entropy", False), "TER": ("TER", False)}


class WithMetrics(Loss):
    """Adds scores of greedy, detokenised outputs to a loss's validation."""

    def __init__(
        self, loss: Loss, model: Seq2Seq, tokenizer: Transforms, metrics: Sequence[str], criterion: str | None
    ) -> None:
        self._loss, self._model, self._tokenizer = loss, model, tokenizer
        self._scorers = {name: AVAILABLE_SCORERS[name](None) for name in metrics}
        self._criterion = criterion

    def __call__(self, batch: Sequence[Example]) -> Outcome:
        return self._loss(batch)

    def validate(self, examples: Sequence[Example], batch_size: int) -> tuple[float, dict[str, float]]:
        score, figures = self._loss.validate(examples, batch_size)
        if self._scorers:
            paired = [example for example in examples if example.target]
            sources, longest = [own.source for own in paired], 2 * max(len(own.target) for own in paired)
            found = beam_search(self._model, sources, 1, batch_size=batch_size, plain=True, max_length=longest)
            outputs = [self._tokenizer.detokenize(best) for (best,) in found]
            references = [example.target_text for example in paired]
            figures |= {name: scorer.compute_score(outputs, references) for name, scorer in self._scorers.items()}
        if self._criterion:
            name, rising = _CRITERIA.get(self._criterion, (self._criterion, True))
            score = figures[name] if rising else -figures[name]
        return score, figures
