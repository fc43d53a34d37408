"""Ranking drafts by logistic regression on the model's review and a few counts. `make rewriter` fits the weights."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from onmt_sarcasm.engines.embedded.model import Draft
from onmt_sarcasm.rewriter.passage import Passage
from onmt_sarcasm.text import english

# For model folders of versions 1 and 2, which store no weights and cannot review a literal reading.
UNFITTED = {
    "sarcastic": {"intercept": 3.0, "review": 0.75, "likelihood": 2.1, "lost": -3.0},
    "literal": {"intercept": 3.0, "likelihood": 1.0, "lost": -3.0},
}


def _lost(source: str, written: set[str]) -> int:
    """Count in letters, so that "the" matters less than "refund"."""
    return sum(len(stem) for stem in set(english.stems(source)) - written)


def features(passage: Passage, draft: Draft) -> dict[str, float]:
    """Return all that is known of a draft before the model has reviewed it."""
    output = passage.expand(draft.text)
    given, written = english.stems(passage.text), english.stems(output)
    pairs = Counter(pairwise(given))
    lost = _lost(passage.text, set(written)) / (_lost(passage.text, set()) or 1)
    return {
        "intercept": 1.0,
        "likelihood": draft.likelihood,
        "lost": lost,
        "added": _lost(output, set(given)) / 50,
        "misspelt": sum(
            not english.is_known(word) for word in {*english.words(output)} - {*english.words(passage.text)}
        ),
        "repeated": sum(count > max(1, pairs[pair]) for pair, count in Counter(pairwise(written)).items()),
    }


def merit(weights: Mapping[str, float], values: Mapping[str, float]) -> float:
    """Return the log-odds of a good grade, given the features so far."""
    return sum(weights.get(name, 0.0) * value for name, value in values.items())
