"""The sentences that the judges learn from: none is a test sentence, and no generator learns from any."""

import random
import zlib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from eval.judges.pretrained import plain
from onmt_sarcasm.io.files import read_utf8_lines
from onmt_sarcasm.training.corpora import datasets
from onmt_sarcasm.training.corpora.cleaning import clean_tweet
from onmt_sarcasm.training.corpora.overlap import OverlapFilter, evaluation_texts
from onmt_sarcasm.training.rewriter import data as rewriter_data

SENTENCES = Path(__file__).with_name("sentences")
TESTS = Path(__file__).parents[1] / "data"
MIN_WORDS, MAX_WORDS = 2, 32


def split_of(text: str) -> str:
    """Assign a text to "train" (70%), "valid" or "test" (15% each) by its words alone."""
    share = zlib.crc32(plain(text).encode()) % 100
    return "train" if share < 70 else "valid" if share < 85 else "test"


def some(texts: list[str], count: int, rng: random.Random) -> list[str]:
    return rng.sample(texts, min(count, len(texts)))


@dataclass(frozen=True)
class Public:
    """The public data, in ``plain`` form. ``readings`` maps a sarcastic text to its literal versions."""

    readings: dict[str, list[str]]
    sarcastic: list[str]
    sincere: list[str]
    positive: list[str]
    negative: list[str]
    cola: list[tuple[str, bool]]


def _untweet(text: str) -> str:
    return plain(clean_tweet(text.replace("ToUser", " ")))


def public(corpora: Path) -> Public:
    """Read the judge-only files, and the test splits of P and N less near copies of the other splits."""
    tested = OverlapFilter(evaluation_texts())
    seen = OverlapFilter(line for path in sorted(corpora.glob("?.train.txt")) for line in read_utf8_lines(path))

    def usable(text: str) -> bool:
        return MIN_WORDS <= len(text.split()) <= MAX_WORDS and text not in tested

    def unseen(name: str) -> list[str]:
        lines = read_utf8_lines(corpora / f"{name}.test.txt")
        return [line for line in lines if usable(line) and line not in seen and is_apart(line)]

    isarcasm = datasets.isarcasm()
    readings = defaultdict(list)
    for pair in datasets.verbal_irony() + [(tweet, literal) for tweet, label, literal in isarcasm if label]:
        sarcastic, literal = map(_untweet, pair)
        if sarcastic != literal and usable(sarcastic) and usable(literal):
            readings[sarcastic].append(literal)
    tweets = datasets.ghosh_veale("test") + datasets.semeval("train")
    tweets += [(tweet, False) for tweet, label, _ in isarcasm if not label]
    labels = {text: label for tweet, label in tweets if usable(text := _untweet(tweet)) and text not in readings}
    return Public(
        readings=dict(readings),
        sarcastic=[text for text, label in labels.items() if label],
        sincere=[text for text, label in labels.items() if not label],
        positive=unseen("P"),
        negative=unseen("N"),
        cola=[(plain(text), label) for text, label in datasets.cola("train") if usable(text)],
    )


def triples(split: str) -> list[tuple[str, str, str]]:
    """Return a split of the model-written (complaint, sarcastic, sincere) triples, in ``plain`` form."""
    rows = (map(plain, line.split("\t")) for line in read_utf8_lines(SENTENCES / "triples.tsv")[1:])
    found = [(complaint, sarcastic, sincere) for complaint, sarcastic, sincere in rows]
    return [row for row in found if split_of(row[0]) == split and is_apart(*row)]


def is_apart(*texts: str) -> bool:
    """Say whether none of the texts is, by chance, near a test sentence or one of the rewriter's."""
    return not _others().holds_any(*texts)


@cache
def _others() -> OverlapFilter:
    tests = [line for path in sorted(TESTS.glob("complaints_*.txt")) for line in read_utf8_lines(path)]
    # The rewriter's other files are filtered against the judges' instead, so that adding one changes no judge.
    pairs = rewriter_data.pairs("jokes/*") + rewriter_data.pairs("sentences/*")
    pairs += rewriter_data.readings("readings/everyday")
    return OverlapFilter(evaluation_texts() + tests + [text for pair in pairs for text in (pair.source, pair.target)])


def within(texts: list[str], split: str) -> list[str]:
    return [text for text in texts if split_of(text) == split]
