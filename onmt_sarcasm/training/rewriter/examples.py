"""Turning pairs into one pass's examples, in both directions."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from onmt_sarcasm.rewriter.tags import FIT, GRAVE, HARMLESS, LITERAL, REVIEW, SUBJECT, UNFIT, under_review
from onmt_sarcasm.training.rewriter.pairs import Pair, Review

_CASUAL_SHARE = 0.25
_ASKED_SUBJECT_SHARE = 0.2
_PUNCTUATION = re.compile(r'[.,!:;"](?!\d)')


class Example(NamedTuple):
    """A source, and the (tag, text) of everything that is to be written from it, or ranked if there are grades."""

    source: str
    targets: list[tuple[str, str]]
    grades: tuple[int, ...] = ()


def _as_typed(text: str, rng: random.Random) -> str:
    """Now and then drop the capitals and punctuation, as people do in a hurry."""
    return _PUNCTUATION.sub("", text.lower()) if rng.random() < _CASUAL_SHARE else text


def _as_sentence(text: str) -> str:
    text = re.sub(r"\bi\b|^[a-z]", lambda match: match[0].upper(), text)
    return text if text.endswith((".", "!", "?", '"')) else f"{text}."


def examples(pairs: Iterable[Pair], reverse_share: float, rng: random.Random) -> list[Example]:
    """Return every pair from literal to sarcastic, and a random share of them the other way."""
    rewrites = defaultdict(list)
    reverse = []
    for literal, device, sarcastic in pairs:
        if device:
            rewrites[literal].append((device, sarcastic))
        if rng.random() < reverse_share:
            reverse.append(Example(_as_typed(sarcastic, rng), [(LITERAL, _as_sentence(literal))]))
    for targets in rewrites.values():
        if rng.random() < _ASKED_SUBJECT_SHARE:
            targets.append((SUBJECT, HARMLESS))
    return [Example(_as_typed(literal, rng), targets) for literal, targets in rewrites.items()] + reverse


def subject_examples(labelled: Iterable[tuple[str, str]], rng: random.Random) -> list[Example]:
    """Teach the model to name a text's grave subject, or to say that it has none."""
    return [Example(_as_typed(text, rng), [(SUBJECT, GRAVE.get(label, HARMLESS))]) for label, text in labelled]


def review_examples(reviews: Iterable[Review]) -> list[Example]:
    """Teach the model to tell its good drafts from its bad. Each gets two answers, so a middling one gets both."""
    return [
        Example(under_review(pair.literal, pair.sarcastic), [(REVIEW, FIT if grade > bar else UNFIT) for bar in (0, 1)])
        for pair, grade in reviews
    ]


def ranking_examples(reviews: Iterable[Review]) -> list[Example]:
    """Teach the model to find a complaint's better drafts likelier than its worse ones."""
    drafts = defaultdict(list)
    for pair, grade in reviews:
        drafts[pair.literal].append(((pair.device, pair.sarcastic), grade))
    return [
        Example(literal, [target for target, _ in own], tuple(grade for _, grade in own))
        for literal, own in drafts.items()
    ]
