"""Growing negative situations and positive phrases from each other, starting from one seed word."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from gazetteer.patterns import POSITIVES, SITUATIONS, shape
from gazetteer.sensitive import is_sensitive
from onmt_sarcasm.progress import progress
from onmt_sarcasm.text.words import STOPWORDS, search_terms
from onmt_sarcasm.training.corpora.tagging import Tagged

LONGEST_SITUATION = 5
LONGEST_POSITIVE = 2
# "love it when X" and "love how X" introduce X as "love X" does.
_LINKS = ((), ("when",), ("how",), ("that",), ("for",), ("it", "when"))


@dataclass(frozen=True)
class Settings:
    seed: str = "love"
    threshold: float = 0.5
    min_count: int = 1
    # How many known situations a positive phrase must precede.
    min_situations: int = 2


@dataclass(frozen=True)
class Gazetteer:
    """``situations`` maps each phrase to its score and its count in S; ``rounds`` has what each round added."""

    situations: dict[str, tuple[float, int]]
    positives: list[str]
    rounds: list[dict[str, int]]


def bootstrap(
    sarcastic: Sequence[Tagged], positive: Sequence[str], negative: Sequence[str], settings: Settings
) -> Gazetteer:
    after: dict[str, set[str]] = defaultdict(set)
    before: dict[str, set[str]] = defaultdict(set)
    for sentence in progress(sarcastic, "candidates"):
        for phrase, situation in _adjacent(sentence, settings.seed):
            after[phrase].add(situation)
            before[situation].add(phrase)
    wanted = {*after, *before}
    in_s = _count(([word for word, _ in sentence] for sentence in sarcastic), wanted)
    in_p, in_n = (_count(map(str.split, corpus), wanted) for corpus in (positive, negative))

    def score(phrase: str) -> float:
        """Equation 2: the share of a phrase's uses that are in S."""
        return in_s[phrase] / (in_s[phrase] + in_p[phrase] + in_n[phrase])

    def is_situation(phrase: str) -> bool:
        common = score(phrase) > settings.threshold and in_s[phrase] >= settings.min_count
        return common and not is_sensitive(phrase)

    def is_positive(phrase: str) -> bool:
        """Praise is common in P, so equation 2 would reject it: it is set against N instead.

        It must be twice as frequent in P as in N, or "love" leads to "keep" and "stop" and then to everything.
        """
        exclusive = in_s[phrase] > settings.threshold * (in_s[phrase] + in_n[phrase])
        return exclusive and in_p[phrase] * len(negative) > 2 * in_n[phrase] * len(positive)

    situations: set[str] = set()
    positives, new_positives = {settings.seed}, {settings.seed}
    support: Counter[str] = Counter()
    rounds = []
    while new_positives:
        found = {s for phrase in new_positives for s in after[phrase] if s not in situations and is_situation(s)}
        situations |= found
        support.update(phrase for situation in found for phrase in before[situation])
        new_positives = {
            phrase
            for phrase, count in support.items()
            if phrase not in positives and count >= settings.min_situations and is_positive(phrase)
        }
        positives |= new_positives
        rounds.append({"situations": len(found), "positive_phrases": len(new_positives)})
    ranked = sorted(situations, key=lambda phrase: (-in_s[phrase], -score(phrase), phrase))
    return Gazetteer({phrase: (score(phrase), in_s[phrase]) for phrase in ranked}, sorted(positives), rounds)


def _adjacent(sentence: Tagged, seed: str) -> Iterator[tuple[str, str]]:
    """Yield each candidate positive phrase with each candidate situation that follows it."""
    words = [word for word, _ in sentence]
    letters = shape([tag for _, tag in sentence])
    for end in range(1, len(words)):
        spans = [slice(start, end) for start in range(max(0, end - LONGEST_POSITIVE), end)]
        phrases = [
            " ".join(words[span])
            for span in spans
            if words[span] == seed.split() or (letters[span] in POSITIVES and words[end - 1] not in STOPWORDS)
        ]
        starts = [end + len(link) for link in _LINKS if phrases and tuple(words[end : end + len(link)]) == link]
        for start in starts:
            for stop in range(start + 1, min(start + LONGEST_SITUATION, len(words)) + 1):
                if letters[start:stop] in SITUATIONS and words[stop - 1] not in STOPWORDS:
                    situation = " ".join(words[start:stop])
                    if search_terms(situation):
                        yield from ((phrase, situation) for phrase in phrases)


def _count(sentences: Iterable[list[str]], wanted: set[str]) -> Counter[str]:
    return Counter(
        phrase
        for words in sentences
        for length in range(1, LONGEST_SITUATION + 1)
        for start in range(len(words) - length + 1)
        if (phrase := " ".join(words[start : start + length])) in wanted
    )
