"""Ranking drafts by the critic, the writer's own likelihood, and what the default model knows of a draft."""

from collections.abc import Collection, Sequence

from onmt_sarcasm.engines.embedded.model import Draft, Model
from onmt_sarcasm.engines.embedded.vocabulary import LITERAL_REVIEW, REVIEW
from onmt_sarcasm.engines.local.critic import Critic
from onmt_sarcasm.rewriter.passage import Passage
from onmt_sarcasm.rewriter.ranker import features, merit

# From logistic regression on pairs of one input's drafts, in a blind reading of validation drafts. A copy of the input
# is likely and seldom sendable, so at one likelihood the draft that changes more words is the better.
_WEIGHTS = {"critic": 0.8, "review": 0.13, "likelihood": 3.3, "lost": 1.2, "added": 2.0, "rival": -1.3}
# "I love it when" would win a quarter of the time. This halves that, and costs one point of sendable.
_WEIGHTS["flip"] = -0.4


class Ranker:
    def __init__(self, critic: Critic, default: Model) -> None:
        self._critic, self._default = critic, default

    def ranked(self, text: str, drafts: Sequence[Draft], rivals: Collection[Draft], style: str) -> list[Draft]:
        """Return the distinct drafts, best first. The ``rivals`` among them are the default's."""
        distinct = list({draft.text: draft for draft in drafts}.values())
        if len(distinct) < 2:
            return distinct
        passage = Passage(text, self._default.vocabulary.can_spell)
        worths = self._critic.merits(text, [draft.text for draft in distinct], style)
        merits = [
            merit(_WEIGHTS, self._features(passage, draft, draft in rivals, style) | {"critic": worth})
            for draft, worth in zip(distinct, worths, strict=True)
        ]
        return [draft for _, draft in sorted(zip(merits, distinct, strict=True), reverse=True)]

    def _features(self, passage: Passage, draft: Draft, rival: bool, style: str) -> dict[str, float]:
        """A rival's likelihood is another model's, and so does not count."""
        short = Draft(passage.abridge(draft.text), draft.tag, 0.0 if rival else draft.likelihood)
        question = LITERAL_REVIEW if style == "literal" else REVIEW
        review = self._default.log_odds(passage.under_review(short.text), question)
        return features(passage, short) | {"review": review, "rival": rival, "flip": draft.tag == "flip"}
