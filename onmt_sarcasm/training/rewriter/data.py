"""Reading the files in recipes/data, and choosing the most faithful of SIGN's pairs."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from onmt_sarcasm.engines.embedded.vocabulary import DEVICES, LITERAL
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io import checkout
from onmt_sarcasm.io.files import read_utf8_lines
from onmt_sarcasm.text.normalise import tidy
from onmt_sarcasm.text.offensive import offensive_words

DATA = checkout.RECIPES / "data"
PAIRS = ("literal", "device_a", "sarcastic_a", "device_b", "sarcastic_b")
GRADES = ("source", "tag", "draft", "grade")

_LOOSE_CLITIC = re.compile(r"(?<=\w) (s|t|ll|ve|re)\b|(?<=\bi) ([md])\b")


class Pair(NamedTuple):
    """``tag`` is the device of a sarcastic ``target``, or LITERAL. A graded draft has a ``grade`` from 0 to 2."""

    source: str
    tag: str
    target: str
    grade: int | None = None

    def reversed(self) -> "Pair":
        return Pair(self.target, LITERAL, self.source)


def is_drafted(source: str) -> bool:
    """Say whether a text is among the two in five whose drafts are graded, by a model that has not seen them."""
    return zlib.crc32(source.encode()) % 30 < 12


def is_aside(source: str) -> bool:
    """Say whether it is among the sixth of those that no pass learns from, and that the ranker is fitted on."""
    return zlib.crc32(source.encode()) % 30 < 2


def read_rows(path: Path, header: tuple[str, ...]) -> Iterator[list[str]]:
    rows = [line.split("\t") for line in read_utf8_lines(path)]
    if rows[:1] != [list(header)]:
        raise SarcasmError(f"{path} lacks its header. Start it with the tab-separated names {' '.join(header)}.")
    for number, row in enumerate(rows[1:], start=2):
        if len(row) != len(header) or not all(row) or (header == PAIRS and not {row[1], row[3]} <= set(DEVICES)):
            devices = f", with devices from {', '.join(DEVICES)}" * (header == PAIRS)
            raise SarcasmError(f"{path}, line {number}: give {len(header)} tab-separated fields{devices}.")
        yield list(map(tidy, row))


def _rows(pattern: str, header: tuple[str, ...]) -> list[list[str]]:
    return [row for path in sorted(DATA.glob(f"{pattern}.tsv")) for row in read_rows(path, header)]


def pairs(pattern: str) -> list[Pair]:
    return [Pair(row[0], row[i], row[i + 1]) for row in _rows(pattern, PAIRS) for i in (1, 3)]


def corrections(pattern: str) -> list[Pair]:
    return [Pair(source, tag, target) for source, tag, target in _rows(pattern, ("literal", "device", "sarcastic"))]


def readings(pattern: str = "readings/*") -> list[Pair]:
    return [Pair(sarcastic, LITERAL, literal) for sarcastic, literal in _rows(pattern, ("sarcastic", "literal"))]


def graded(pattern: str) -> list[Pair]:
    return [Pair(source, tag, draft, int(grade)) for source, tag, draft, grade in _rows(pattern, GRADES)]


def labelled(pattern: str) -> list[tuple[str, str]]:
    return [(label, text) for label, text in _rows(pattern, ("label", "text"))]


def _as_prose(tweet: str) -> str:
    """Give one of SIGN's lower-case, unpunctuated texts its capitals and a full stop."""
    text = _LOOSE_CLITIC.sub(r"'\1\2", tweet).replace(" ?", "?").replace(" !", "!").replace(" amp ", " and ")
    text = re.sub(r"\bi\b|^[a-z]|(?<=\? )[a-z]", lambda match: match[0].upper(), text)
    return text if text.endswith(("?", "!")) else f"{text}."


def best_of_sign(sign: Iterable[tuple[str, str]]) -> list[Pair]:
    """Keep, for each tweet, the closest reading that is clearly more negative than the tweet itself."""
    analyzer = SentimentIntensityAnalyzer()
    found = defaultdict(list)
    for tweet, reading in sign:
        sarcastic, literal = _as_prose(tweet), _as_prose(reading)
        before, after = (analyzer.polarity_scores(text)["compound"] for text in (sarcastic, literal))
        closeness = SequenceMatcher(None, sarcastic.lower().split(), literal.lower().split()).ratio()
        if closeness >= 0.5 and after <= min(0.0, before - 0.3) and not offensive_words(f"{tweet} {reading}"):
            # Among near ties the more negative reading wins, so "I hate" is preferred to "I don't love".
            found[tweet].append((closeness - 0.2 * after, literal))
    return [Pair(tweet, LITERAL, max(own)[1]) for tweet, own in found.items()]
