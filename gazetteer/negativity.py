"""Telling unpleasant situations from the other phrases that stand beside praise, which are seven in eight.

Equation 2 cannot: it finds what is typical of S, such as the names of games and parties. So a phrase keeps the label
that it has in labelled.tsv, and a logistic regression on those labels judges any other.
"""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from gazetteer.sensitive import is_sensitive
from onmt_sarcasm.io.files import read_utf8_lines
from onmt_sarcasm.text.english import stem
from onmt_sarcasm.text.words import phrases

LABELLED = Path(__file__).with_name("labelled.tsv")
_LEAST = 0.5
_SMOOTHING = 1e-4


def read_labels() -> dict[str, bool]:
    rows = (line.split("\t") for line in read_utf8_lines(LABELLED)[1:])
    return {phrase: label == "1" for phrase, label in rows}


class Negativity:
    def __init__(self, labels: dict[str, bool], positive: Sequence[str], negative: Sequence[str]) -> None:
        self._labels = labels
        self._counts = [Counter(stem(word) for text in own for word in text.split()) for own in (positive, negative)]
        self._sizes = len(positive), len(negative)
        self._model = make_pipeline(DictVectorizer(), LogisticRegression(max_iter=1000))
        self._model.fit(list(map(self._features, labels)), list(labels.values()))

    def __call__(self, texts: Sequence[str]) -> list[str]:
        """Return those that are negative situations, and not sensitive. No sensitive phrase is labelled as one."""
        likely = (text for text, own in zip(texts, self.probabilities(texts), strict=True) if own > _LEAST)
        return [text for text in likely if text in self._labels or not is_sensitive(text)]

    def probabilities(self, texts: Sequence[str]) -> list[float]:
        guessed = self._model.predict_proba(list(map(self._features, texts)))[:, 1] if texts else ()
        return [float(self._labels.get(text, guess)) for text, guess in zip(texts, guessed, strict=True)]

    def _leaning(self, word: str) -> float:
        """Return the log of how much commoner a stem is in N than in P."""
        in_p, in_n = (counts[word] / size + _SMOOTHING for counts, size in zip(self._counts, self._sizes, strict=True))
        return math.log(in_n / in_p)

    def _features(self, text: str) -> dict[str, float]:
        stems = list(map(stem, text.split()))
        leanings = list(map(self._leaning, stems))
        features = dict.fromkeys([*stems, *map(" ".join, phrases(f"^ {text} $", 2))], 1.0)
        features[f"{len(stems)} words, the first in -{text.split()[0][-3:]}"] = 1.0
        return features | {"<most>": max(leanings), "<least>": min(leanings), "<sum>": sum(leanings)}
