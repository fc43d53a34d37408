"""Drafting rewrites of one passage, and ordering those that pass the checks."""

from collections.abc import Sequence
from random import Random

from onmt_sarcasm.engines.embedded.model import Draft, Model
from onmt_sarcasm.engines.embedded.vocabulary import LITERAL, LITERAL_REVIEW, REVIEW
from onmt_sarcasm.rewriter.checks import passes
from onmt_sarcasm.rewriter.passage import Passage
from onmt_sarcasm.rewriter.ranker import UNFITTED, features, merit

# The tag of a draft that is the passage with a stock remark after it.
WRAP = "wrap"
# These settings were chosen by a blind reading of validation drafts. A merit is in log-odds.
GOOD_ENOUGH, BETTER_THAN_A_WRAP = 1.0, 0.4
# Devices that have one main frame would otherwise win too often, and the last two are seldom sendable.
_DRAW_WEIGHTS = {"flip": 0.3, "thanks": 0.6, "ideal": 0.6, "question": 0.6, "benefit": 0.4, "understate": 0.3}
_TAGS_A_SEARCH, _RUNS_A_SEARCH, _REVIEWS_A_SEARCH = 3, 6, 3
_REMARKS = ("Just what I needed.", "How wonderful.", "Just great.", "Lucky me.", "Just perfect.", "Fantastic.")


def wraps(passage: Passage, rng: Random) -> list[Draft]:
    """Return the passage with each stock remark after it."""
    ended = passage.original + "." * passage.lacks_a_stop(passage.text)
    return [Draft(passage.abridge(f"{ended} {remark}"), WRAP) for remark in rng.sample(_REMARKS, len(_REMARKS))]


class Contest:
    """The sound drafts of one passage under some tags, and the merit of each that has been reviewed."""

    def __init__(self, model: Model, passage: Passage, tags: Sequence[str], rng: Random) -> None:
        self._model, self._passage, self._rng = model, passage, rng
        # A weighted draw without replacement (Efraimidis and Spirakis 2006).
        self._tags = sorted(tags, key=lambda tag: -(rng.random() ** (1 / _DRAW_WEIGHTS.get(tag, 1))))
        self._literal = LITERAL in tags
        self._weights = model.manifest.get("ranker", UNFITTED)["literal" if self._literal else "sarcastic"]
        self._seen: set[str] = set()
        self._waiting: dict[Draft, float] = {}
        self._merits: dict[Draft, float] = {}

    def run(self, wanted: int, fallback: Draft | None = None) -> list[Draft]:
        """Return drafts, best first. The ``fallback`` leads if none is likely to be better.

        Asking for more never changes the first. Each tag's best then comes before any tag's second best.
        """
        first, rest = self._tags[:_TAGS_A_SEARCH], self._tags[_TAGS_A_SEARCH:]
        if self._search(first, _RUNS_A_SEARCH) < GOOD_ENOUGH:
            best = self._search(rest[:_TAGS_A_SEARCH] or first, _RUNS_A_SEARCH * (1 if rest else 2))
            if fallback and best < BETTER_THAN_A_WRAP:
                self._merits[fallback] = BETTER_THAN_A_WRAP
        settled = self._ranked()[:1]
        if wanted > 1:
            self._search(self._tags, 4 * _RUNS_A_SEARCH, reviews=None)
        ranked = list(dict.fromkeys(settled + self._ranked()))
        leaders = {draft.tag: draft for draft in reversed(ranked)}.values()
        return sorted(ranked, key=lambda draft: draft not in leaders)

    def _search(self, tags: Sequence[str], runs: int, reviews: int | None = _REVIEWS_A_SEARCH) -> float:
        """Share the runs among the tags, review the most promising drafts, and return the best merit so far."""
        for draft in self._model.draft(self._passage.source, tags, runs // len(tags) - 1, self._rng):
            if draft.text not in self._seen and passes(self._passage, draft.text, not self._literal):
                self._waiting[draft] = merit(self._weights, features(self._passage, draft))
            self._seen.add(draft.text)
        for draft in sorted(self._waiting, key=lambda draft: -self._waiting[draft])[:reviews]:
            self._merits[draft] = self._waiting.pop(draft)
            if "review" in self._weights:
                text, question = self._passage.under_review(draft.text), LITERAL_REVIEW if self._literal else REVIEW
                self._merits[draft] += self._weights["review"] * self._model.log_odds(text, question)
        return max(self._merits.values(), default=0.0)

    def _ranked(self) -> list[Draft]:
        return sorted(self._merits, key=lambda draft: -self._merits[draft])
