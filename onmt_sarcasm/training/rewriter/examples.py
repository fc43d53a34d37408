"""Turning texts into what the model reads and writes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from onmt_sarcasm.engines.embedded.model import LONGEST_SOURCE
from onmt_sarcasm.engines.embedded.vocabulary import END, LITERAL, LITERAL_REVIEW, NO, REVIEW, UNKNOWN, YES, Vocabulary
from onmt_sarcasm.rewriter.checks import passes
from onmt_sarcasm.rewriter.passage import Passage
from onmt_sarcasm.text.normalise import legible

SENDABLE = 2
# An answer is one piece among the many of the rewrites, and would be drowned out.
_ANSWER_WEIGHT = 4.0
# A good draft counts for less than a written target, since it only confirms the model's habits.
_DRAFT_WEIGHT = 0.4


class Target(NamedTuple):
    """``weight`` is that of each piece in the loss."""

    tag: str
    pieces: list[int]
    weight: float = 1.0


class Example(NamedTuple):
    """A source, and everything that is to be written from it. With ``grades``, the targets are also to be ranked."""

    source: list[int]
    targets: list[Target]
    grades: tuple[int, ...] = ()


class Rewrite(NamedTuple):
    """``text`` is as the model writes it, with stand-ins and pointers."""

    passage: Passage
    tag: str
    text: str
    grade: int | None = None


class Examples:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._passages: dict[str, Passage] = {}

    def sound(self, pairs: Iterable[tuple[str, str, str, int | None]], checked: bool = True) -> Iterator[Rewrite]:
        """Yield the (source, tag, target, grade) rows that the model can spell, if they pass the hard checks."""
        for source, tag, target, grade in pairs:
            if source not in self._passages:
                self._passages[source] = Passage(source, self._vocabulary.can_spell)
            passage = self._passages[source]
            text = passage.abridge(target)
            pieces = self._vocabulary.encode(passage.under_review(text))
            spelt = UNKNOWN not in pieces and len(pieces) <= LONGEST_SOURCE
            if spelt and (not checked or passes(passage, text, tag != LITERAL)):
                yield Rewrite(passage, tag, text, grade)

    def writing(self, rewrites: Iterable[Rewrite]) -> list[Example]:
        """Teach the model to write these. Of graded drafts, it learns to write the good and to find them likelier."""
        by_source = defaultdict(list)
        for rewrite in rewrites:
            by_source[rewrite.passage.source].append(rewrite)
        return [
            Example(
                self._ended(source), list(map(self._target, own)), tuple(r.grade for r in own if r.grade is not None)
            )
            for source, own in by_source.items()
        ]

    def review(self, rewrite: Rewrite) -> Example:
        """A middling draft is half fit to send."""
        tag = LITERAL_REVIEW if rewrite.tag == LITERAL else REVIEW
        fit = (rewrite.grade or 0) / SENDABLE
        return self._answer(rewrite.passage.under_review(rewrite.text), tag, {YES: fit, NO: 1 - fit})

    def classification(self, text: str, tag: str, word: str) -> Example:
        return self._answer(legible(text), tag, {word: 1.0})

    def _ended(self, text: str) -> list[int]:
        return [*self._vocabulary.encode(text)[:LONGEST_SOURCE], END]

    def _target(self, rewrite: Rewrite) -> Target:
        weight = 1.0 if rewrite.grade is None else _DRAFT_WEIGHT * (rewrite.grade == SENDABLE)
        return Target(rewrite.tag, self._ended(rewrite.text), weight)

    def _answer(self, source: str, tag: str, shares: dict[str, float]) -> Example:
        words = ((self._vocabulary.encode(word)[:1], _ANSWER_WEIGHT * share) for word, share in shares.items())
        return Example(self._ended(source), [Target(tag, *word) for word in words])
