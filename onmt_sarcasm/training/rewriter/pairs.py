"""The training pairs: the model-written files, and the most faithful of SIGN's."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io import checkout
from onmt_sarcasm.io.files import read_utf8_lines
from onmt_sarcasm.rewriter.tags import DEVICES
from onmt_sarcasm.text.offensive import offensive_words
from onmt_sarcasm.training.corpora import datasets

DATA = checkout.RECIPES / "data"
FOLDER = DATA / "pairs"
HEADER = ["literal", "device_a", "sarcastic_a", "device_b", "sarcastic_b"]
SENDABLE = 2

_LOOSE_CLITIC = re.compile(r"(?<=\w) (s|t|ll|ve|re)\b|(?<=\bi) ([md])\b")


class Pair(NamedTuple):
    """``device`` is empty for a pair that is only fit to teach interpreting."""

    literal: str
    device: str
    sarcastic: str


class Review(NamedTuple):
    """A draft by the model after an earlier pass, model-labelled 0 (wrong), 1 (passable) or 2 (fit to send)."""

    pair: Pair
    grade: int


def read_pairs(path: Path) -> list[Pair]:
    rows = [line.split("\t") for line in read_utf8_lines(path)]
    if rows[:1] != [HEADER]:
        raise SarcasmError(f"{path} lacks its header. Start it with the tab-separated names {' '.join(HEADER)}.")
    pairs = []
    for number, row in enumerate(rows[1:], start=2):
        if len(row) != len(HEADER) or not all(row) or not {row[1], row[3]} <= set(DEVICES):
            raise SarcasmError(
                f"{path}, line {number}: give five tab-separated fields, with devices from {', '.join(DEVICES)}."
            )
        pairs += [Pair(row[0], row[1], row[2]), Pair(row[0], row[3], row[4])]
    return pairs


def _as_prose(tweet: str) -> str:
    """Give one of SIGN's lower-case, unpunctuated texts its capitals and a full stop."""
    text = _LOOSE_CLITIC.sub(r"'\1\2", tweet).replace(" ?", "?").replace(" !", "!").replace(" amp ", " and ")
    text = re.sub(r"\bi\b|^[a-z]|(?<=\? )[a-z]", lambda match: match[0].upper(), text)
    return text if text.endswith(("?", "!")) else f"{text}."


def best_of_sign(pairs: Iterable[tuple[str, str]]) -> list[Pair]:
    """Keep, for each tweet, the closest reading that is clearly more negative than the tweet itself."""
    analyzer = SentimentIntensityAnalyzer()
    readings = defaultdict(list)
    for tweet, reading in pairs:
        if offensive_words(f"{tweet} {reading}"):
            continue
        sarcastic, literal = _as_prose(tweet), _as_prose(reading)
        before, after = (analyzer.polarity_scores(text)["compound"] for text in (sarcastic, literal))
        closeness = SequenceMatcher(None, sarcastic.lower().split(), literal.lower().split()).ratio()
        if closeness >= 0.5 and after <= min(0.0, before - 0.3):
            # Among near ties the more negative reading wins, so "I hate" is preferred to "I don't love".
            readings[sarcastic].append((closeness - 0.2 * after, literal, before))
    best = []
    for sarcastic, found in readings.items():
        _, literal, cheer = max(found)
        sendable = cheer >= 0.3 and len(sarcastic.split()) <= 13
        best.append(Pair(literal, "flip" if sendable else "", sarcastic))
    return best


def load(name: str) -> list[Pair]:
    """Return the pairs of "sign", "readings" or "good drafts", or of the file of that name in ``pairs/``."""
    if name == "sign":
        return best_of_sign(datasets.sign("train"))
    if name == "readings":
        return [Pair(literal, "", sarcastic) for sarcastic, literal in _rows("readings")]
    if name == "good drafts":
        return [pair for pair, grade in reviews("reviews") if grade == SENDABLE]
    return read_pairs(FOLDER / f"{name}.tsv")


def _rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in read_utf8_lines(DATA / f"{name}.tsv")[1:]]


def reviews(name: str) -> list[Review]:
    return [Review(Pair(literal, device, draft), int(grade)) for literal, device, draft, grade in _rows(name)]


def subjects() -> list[tuple[str, str]]:
    """Return the model-written (label, text) rows of grave and harmless subjects."""
    return [(label, text) for label, text in _rows("subjects")]


def written() -> list[Pair]:
    """Return every model-written pair."""
    return [pair for path in sorted(FOLDER.glob("*.tsv")) for pair in read_pairs(path)] + load("readings")
