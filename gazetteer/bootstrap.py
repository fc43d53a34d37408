"""Growing negative situations and positive phrases from each other, starting from one seed word."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

from gazetteer.patterns import POSITIVES, is_situation_shape, shape
from gazetteer.sensitive import harmless
from onmt_sarcasm.progress import progress
from onmt_sarcasm.text.english import stem
from onmt_sarcasm.text.words import STOPWORDS, keywords, search_terms
from onmt_sarcasm.training.corpora.tagging import Tagged

LONGEST_SITUATION = 5
LONGEST_POSITIVE = 2
# "love it when X" and "love how X" introduce X as "love X" does.
_LINKS = ((), ("when",), ("how",), ("that",), ("for",), ("to",), ("than",), ("it", "when"), ("you", "for"))


@dataclass(frozen=True)
class Settings:
    seed: str = "love"
    threshold: float = 0.5
    min_count: int = 1
    # How many known situations a positive phrase must stand directly before.
    min_situations: int = 1


@dataclass(frozen=True)
class Gazetteer:
    """``situations`` has each phrase's score and its mentions in S and N; ``rounds`` has what each round added."""

    situations: dict[str, tuple[float, int]]
    positives: list[str]
    rounds: list[dict[str, int]]


def bootstrap(
    sarcastic: Sequence[Tagged],
    positive: Sequence[str],
    negative: Sequence[str],
    settings: Settings,
    choose: Callable[[list[str]], list[str]] = harmless,
) -> Gazetteer:
    """``choose`` has the last word on each round's situations."""
    # A positive phrase leads to the other situations of its sentences, and a situation to the phrases right before it.
    beside: dict[str, list[list[str]]] = defaultdict(list)
    before: dict[str, set[str]] = defaultdict(set)
    wanted: set[str] = set()
    for sentence in progress(sarcastic, "candidates"):
        words, letters = [word for word, _ in sentence], shape([tag for _, tag in sentence])
        spans = list(_situations(words, letters))
        for phrase, own in _positives(words, letters, settings.seed):
            beside[phrase].append([text for text, span in spans if span.start >= own.stop or span.stop <= own.start])
            for text, span in spans:
                if span.start >= own.stop and tuple(words[own.stop : span.start]) in _LINKS:
                    before[text].add(phrase)
        wanted.update(text for text, _ in spans)
    wanted.update(beside)
    in_s = _count(([word for word, _ in sentence] for sentence in sarcastic), wanted)
    in_p, in_n = (_count(map(str.split, corpus), wanted) for corpus in (positive, negative))

    mentions = cache(_Mentions(chain(([word for word, _ in s] for s in sarcastic), map(str.split, negative))))

    def score(phrase: str) -> float:
        """Equation 2: the share of a phrase's uses that are in S."""
        return in_s[phrase] / (in_s[phrase] + in_p[phrase] + in_n[phrase])

    def is_candidate(phrase: str) -> bool:
        return score(phrase) > settings.threshold and mentions(phrase) >= settings.min_count

    def is_positive(phrase: str) -> bool:
        """Praise is common in P, so equation 2 would reject it: it is set against N instead.

        It must be twice as frequent in P as in N, or "love" leads to "keep" and "stop" and then to everything.
        """
        exclusive = in_s[phrase] > settings.threshold * (in_s[phrase] + in_n[phrase])
        return exclusive and in_p[phrase] * len(negative) > 2 * in_n[phrase] * len(positive)

    situations: set[str] = set()
    positives, new_positives = {settings.seed}, {settings.seed}
    support: Counter[str] = Counter()
    tried: set[str] = set()
    rounds = []
    while new_positives:
        fresh = {situation for phrase in new_positives for found in beside[phrase] for situation in found} - tried
        tried |= fresh
        found = set(choose(sorted(filter(is_candidate, fresh))))
        situations |= found
        support.update(phrase for situation in found for phrase in before[situation])
        new_positives = {
            phrase
            for phrase, count in support.items()
            if phrase not in positives and count >= settings.min_situations and is_positive(phrase)
        }
        positives |= new_positives
        rounds.append({"situations": len(found), "positive_phrases": len(new_positives)})
    ranked = sorted(situations, key=lambda phrase: (-mentions(phrase), -score(phrase), phrase))
    return Gazetteer({phrase: (score(phrase), mentions(phrase)) for phrase in ranked}, sorted(positives), rounds)


class _Mentions:
    """Counts the sentences that hold all of a phrase's keywords, in any form: people seldom word a situation alike."""

    def __init__(self, sentences: Iterable[list[str]]) -> None:
        self._holding: dict[str, set[int]] = defaultdict(set)
        for number, words in enumerate(sentences):
            for word in words:
                self._holding[stem(word)].add(number)

    def __call__(self, phrase: str) -> int:
        holding = [self._holding[stem(word)] for word in keywords(phrase.split())]
        return len(set.intersection(*sorted(holding, key=len)))


def _positives(words: list[str], letters: str, seed: str) -> Iterator[tuple[str, slice]]:
    for stop in range(1, len(words) + 1):
        for span in (slice(start, stop) for start in range(max(0, stop - LONGEST_POSITIVE), stop)):
            phrase = " ".join(words[span])
            if phrase == seed or (letters[span] in POSITIVES and words[stop - 1] not in STOPWORDS):
                yield phrase, span


def _situations(words: list[str], letters: str) -> Iterator[tuple[str, slice]]:
    for start in range(len(words)):
        for stop in range(start + 1, min(start + LONGEST_SITUATION, len(words)) + 1):
            around = letters[start - 1] if start else "-", letters[start:stop], letters[stop : stop + 1]
            if is_situation_shape(*around) and words[stop - 1] not in STOPWORDS:
                situation = " ".join(words[start:stop])
                if search_terms(situation):
                    yield situation, slice(start, stop)


def _count(sentences: Iterable[list[str]], wanted: set[str]) -> Counter[str]:
    return Counter(
        phrase
        for words in sentences
        for length in range(1, LONGEST_SITUATION + 1)
        for start in range(len(words) - length + 1)
        if (phrase := " ".join(words[start : start + length])) in wanted
    )
