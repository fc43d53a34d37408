"""Monotone phrase-based decoding, by cube pruning."""

import heapq
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter, mul
from typing import Any, NamedTuple

from onmt_sarcasm.baselines.monoses.language_model import END, START, LanguageModel
from onmt_sarcasm.baselines.monoses.phrases import LONGEST_PHRASE, Option, Phrase, PhraseTable

# Moses' starting weights. The first four are those of an option's scores.
WEIGHTS = {
    "direct": 0.2,
    "inverse": 0.2,
    "direct_lexical": 0.2,
    "inverse_lexical": 0.2,
    "language_model": 0.5,
    "words": 1.0,
    "phrases": 0.2,
}
_FREE = (0.0, 0.0, 0.0, 0.0)
_score = itemgetter(0)

# A partial translation: its score, its text, the path that it extends, the choice added, and that choice's fluency.
_Path = tuple[float, str, Any, Any, float]
# The language model's states at one position of the source, best first, each with its best paths.
_Stack = list[tuple[Phrase, list[_Path]]]


class _Choice(NamedTuple):
    """An option under the decoder's weights. ``score`` lacks the language model, and ``estimate`` its context."""

    estimate: float
    score: float
    text: str
    source: Phrase
    option: Option


@dataclass(frozen=True)
class Translation:
    """``pairs`` holds each source phrase with its translation. ``features`` is in the order of ``WEIGHTS``."""

    pairs: list[tuple[Phrase, Phrase]]
    features: list[float]
    score: float

    @property
    def words(self) -> Phrase:
        return tuple(word for _, target in self.pairs for word in target)


class Decoder:
    """Tries ``beam_size`` extensions at each position of the source. A word that the table lacks is copied."""

    def __init__(
        self, table: PhraseTable, language_model: LanguageModel, weights: dict[str, float], beam_size: int
    ) -> None:
        self.table, self.language_model, self.weights, self.beam_size = table, language_model, weights, beam_size
        self._ranked: dict[Phrase, list[_Choice]] = {}

    def reweighted(self, weights: dict[str, float]) -> "Decoder":
        return Decoder(self.table, self.language_model, weights, self.beam_size)

    def translate(self, words: Phrase, n: int = 1) -> list[Translation]:
        """Return up to ``n`` different translations, best first."""
        stacks: deque[_Stack] = deque([[((START,), [(0.0, "", None, None, 0.0)])]], LONGEST_PHRASE)
        for end in range(1, len(words) + 1):
            spans = [(stack, self._choices(words[end - length : end])) for length, stack in enumerate(stacks, 1)]
            stacks.appendleft(self._extend([span for span in spans if span[1]], n))
        finished = []
        for state, paths in stacks[0]:
            ending, _ = self.language_model.score(state, (END,))
            finished += [(path[0] + self.weights["language_model"] * ending, path, ending) for path in paths]
        return [_unwind(*found) for found in heapq.nlargest(n, finished, key=_score)]

    def _extend(self, spans: Sequence[tuple[_Stack, list[_Choice]]], n: int) -> _Stack:
        reached: dict[Phrase, dict[str, _Path]] = defaultdict(dict)
        weight = self.weights["language_model"]
        for (state, paths), choice in self._most_promising(spans):
            fluency, state = self.language_model.score(state, choice.option.target)
            gain, rivals = choice.score + weight * fluency, reached[state]
            for path in paths:
                score, text = path[0] + gain, path[1] + choice.text
                if text not in rivals or score > rivals[text][0]:
                    rivals[text] = (score, text, path, choice, fluency)
        stack = [(state, sorted(paths.values(), key=_score, reverse=True)[:n]) for state, paths in reached.items()]
        return sorted(stack, key=lambda entry: -entry[1][0][0])

    def _most_promising(
        self, spans: Sequence[tuple[_Stack, list[_Choice]]]
    ) -> Iterator[tuple[tuple[Phrase, list[_Path]], _Choice]]:
        """Walk each span's grid of states by choices from its best corner, in order of estimated score."""

        def cell(span: int, row: int, column: int) -> tuple[float, int, int, int]:
            stack, choices = spans[span]
            return -stack[row][1][0][0] - choices[column].estimate, span, row, column

        frontier = sorted(cell(span, 0, 0) for span in range(len(spans)))
        for _ in range(self.beam_size):
            if not frontier:
                return
            _, span, row, column = heapq.heappop(frontier)
            stack, choices = spans[span]
            yield stack[row], choices[column]
            if column + 1 < len(choices):
                heapq.heappush(frontier, cell(span, row, column + 1))
            if column == 0 and row + 1 < len(stack):
                heapq.heappush(frontier, cell(span, row + 1, 0))

    def _choices(self, source: Phrase) -> list[_Choice]:
        if source not in self.table:
            return [self._weigh(source, Option(source, _FREE))] if len(source) == 1 else []
        if source not in self._ranked:
            choices = (self._weigh(source, option) for option in self.table[source])
            self._ranked[source] = sorted(choices, key=_score, reverse=True)
        return self._ranked[source]

    def _weigh(self, source: Phrase, option: Option) -> _Choice:
        score = sum(map(mul, self.weights.values(), _features(option, 0.0)))
        estimate = score + self.weights["language_model"] * self.language_model.score((), option.target)[0]
        return _Choice(estimate, score, " ".join(("", *option.target)), source, option)


def _features(option: Option, fluency: float) -> tuple[float, ...]:
    return (*option.scores, fluency, len(option.target), 1)


def _unwind(score: float, path: _Path, ending: float) -> Translation:
    pairs = []
    steps: list[tuple[float, ...]] = [(*_FREE, ending, 0, 0)]
    while path[2]:
        _, _, path, choice, fluency = path
        pairs.append((choice.source, choice.option.target))
        steps.append(_features(choice.option, fluency))
    return Translation(pairs[::-1], [sum(values) for values in zip(*steps, strict=True)], score)
