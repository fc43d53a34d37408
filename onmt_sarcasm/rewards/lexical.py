"""Rewards that only count words. Each runs from 0 to 1, and higher is better."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from onmt_sarcasm.rewards import Reward
from onmt_sarcasm.text.english import stem
from onmt_sarcasm.text.words import OPINIONS, STOPWORDS, added_phrases, phrases


def keywords_kept(ignore: Sequence[str] = (), ignore_opinions: bool = False, stopwords: bool = False) -> Reward:
    """The share of the input's words that the output has. Stopwords count only if asked for."""
    free = (set() if stopwords else STOPWORDS) | set(ignore) | (OPINIONS if ignore_opinions else set())

    def kept(source: str, output: str) -> float:
        wanted = set(source.split()) - free
        return len(wanted.intersection(output.split())) / len(wanted) if wanted else 1.0

    return lambda inputs, outputs: list(map(kept, inputs, outputs))


def additions(allow: Sequence[str] = (), forbid: Sequence[str] = ()) -> Reward:
    """1 for an output that adds no content word but opinions and those in ``allow``, halved by each other one.

    A word in ``forbid`` counts even if the input has it.
    """
    free = STOPWORDS | OPINIONS | set(allow)

    def score(source: str, output: str) -> float:
        added = {stem(word) for word in output.split() if word not in free}
        return 0.5 ** len(added - set(map(stem, source.split()))) / 2 ** len(set(forbid).intersection(output.split()))

    return lambda inputs, outputs: list(map(score, inputs, outputs))


def repetition() -> Reward:
    """1 for an output that repeats no content word and no pair of words, halved by each repeat or <unk>."""

    def score(output: str) -> float:
        words = output.split()
        units = [*(word for word in words if word not in STOPWORDS), *phrases(output, 2)]
        return 0.5 ** (len(units) - len(set(units)) + words.count("<unk>"))

    return lambda inputs, outputs: list(map(score, outputs))


def variety(length: int = 2) -> Reward:
    """1 less the share of the other inputs' outputs that add this output's most widely added phrase."""

    def reward(inputs: Sequence[str], outputs: Sequence[str]) -> list[float]:
        added = [added_phrases(source, output, length) for source, output in zip(inputs, outputs, strict=True)]
        overall = Counter(phrase for own in added for phrase in own)
        by_input: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for source, own in zip(inputs, added, strict=True):
            by_input[source].update(own)
        others = {source: max(1, len(inputs) - count) for source, count in Counter(inputs).items()}
        return [
            1 - max((overall[phrase] - by_input[source][phrase] for phrase in own), default=0) / others[source]
            for source, own in zip(inputs, added, strict=True)
        ]

    return reward
