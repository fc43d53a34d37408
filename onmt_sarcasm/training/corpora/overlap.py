"""The one overlap filter, which keeps test and judge sentences out of all training data."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from onmt_sarcasm.io.files import read_utf8_lines
from onmt_sarcasm.text.normalise import normalise
from onmt_sarcasm.training.corpora import datasets
from onmt_sarcasm.training.corpora.cleaning import clean_tweet, unescape

JACCARD = 0.8
SHARED_RUN = 8

_NEGATED = re.compile(r"\b(do|does|did|is|are|was|were|has|have|had|would|could|should)nt\b")
_EXPANDED = {"im": "i am", "cant": "can not", "cannot": "can not", "wont": "will not", "its": "it is"}


def _readings(text: str) -> set[tuple[str, ...]]:
    """Return a text's words as different corpora spell them: hashtags kept or not, contractions open or not."""
    cleaned = normalise(clean_tweet(text))
    expanded = " ".join(_EXPANDED.get(word, word) for word in _NEGATED.sub(r"\1 not", cleaned).split())
    raw = unescape(text)
    forms = {cleaned, expanded, normalise(raw), normalise(raw.replace("'", " "))}
    return {tuple(form.split()) for form in forms if form}


def _runs(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [words[i : i + SHARED_RUN] for i in range(len(words) - SHARED_RUN + 1)]


class OverlapFilter:
    """Answers ``text in filter``: is it a near copy of a protected text?

    A near copy has a word-set Jaccard of 0.8 or more with one, or shares eight words running. Two sets that
    close must share one of their rarest words, so only those are indexed and a look-up stays cheap.
    """

    def __init__(self, protected: Iterable[str]) -> None:
        readings = {reading for text in set(protected) for reading in _readings(text)}
        self._runs = {run for reading in readings for run in _runs(reading)}
        sets = {frozenset(reading) for reading in readings}
        self._counts = Counter(word for words in sets for word in words)
        self._by_word_and_size: dict[tuple[str, int], list[frozenset[str]]] = defaultdict(list)
        for words in sets:
            for word in self._rarest(words):
                self._by_word_and_size[word, len(words)].append(words)

    def __contains__(self, text: str) -> bool:
        return self.holds_any(text)

    def holds_any(self, *texts: str) -> bool:
        return any(
            not self._runs.isdisjoint(_runs(reading)) or self._is_near(frozenset(reading))
            for reading in set().union(*map(_readings, texts))
        )

    def _rarest(self, words: frozenset[str]) -> list[str]:
        needed = len(words) - math.ceil(JACCARD * len(words) - 1e-9) + 1
        return sorted(words, key=lambda word: (self._counts[word], word))[:needed]

    def _is_near(self, words: frozenset[str]) -> bool:
        sizes = range(int(JACCARD * len(words)), math.ceil(len(words) / JACCARD) + 1)
        return any(
            (shared := len(words & other)) / (len(words) + size - shared) >= JACCARD
            for word in self._rarest(words)
            for size in sizes
            for other in self._by_word_and_size.get((word, size), ())
        )


def cells(paths: Iterable[Path]) -> list[str]:
    """Return every tab-separated cell of some files."""
    return [cell for path in paths for line in read_utf8_lines(path) for cell in line.split("\t")]


def evaluation_texts() -> list[str]:
    """Return every sentence of the public test and validation files, which no model may learn from."""
    return [
        *datasets.lines("benchmark.input"),
        *datasets.lines("benchmark.reference"),
        *(text for split in ("valid", "test") for pair in datasets.sign(split) for text in pair),
        *(text for text, _ in datasets.semeval("test") + datasets.cola("test")),
        *datasets.mustard_turns(),
        *(text for emotion in ("annoyed", "angry", "sad") for text in datasets.empathetic(emotion).values()),
        *datasets.airline_complaints().values(),
        *(text for row in datasets.flute("test") + datasets.pauli() for text in row[:2]),
        *(reply for reply, _ in datasets.csc()),
    ]


def judge_texts() -> list[str]:
    """Return every sentence of the files that only the evaluator's judges may learn from."""
    return [
        *(text for text, _ in datasets.ghosh_veale("test") + datasets.semeval("train") + datasets.cola("train")),
        *(text for pair in datasets.verbal_irony() for text in pair),
        *(text for tweet, _, rephrasing in datasets.isarcasm() for text in (tweet, rephrasing)),
        *(text for row in datasets.flute("train") for text in row[:2]),
    ]


@cache
def held_out() -> OverlapFilter:
    """Return the filter for the training data of generators and reward models."""
    return OverlapFilter(evaluation_texts() + judge_texts())
