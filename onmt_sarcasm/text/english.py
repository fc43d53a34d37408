"""English words: which exist, how they are capitalised, and which are forms of one another."""

import re
from functools import cache, lru_cache
from pathlib import Path

import Stemmer

from onmt_sarcasm.text.normalise import fold

HEADER = "# version 1: a word, and its lemma if irregular. From WordNet and the training texts."

_TOKEN = re.compile(r"[$£€]?\d+(?:[.,:/]\d+)*[a-z%]*|[a-z][a-z\d]*")
_STEMMER = Stemmer.Stemmer("english", 0)


@cache
def _lexicon() -> dict[str, str]:
    lines = Path(__file__).with_name("english.txt").read_text(encoding="utf-8").splitlines()[1:]
    return {line.partition(" ")[0].lower(): line for line in lines}


def words(text: str) -> list[str]:
    """Return the words and numbers of ``text``, in lower case and without apostrophes."""
    return _TOKEN.findall(fold(text))


def is_known(word: str) -> bool:
    return word in _lexicon()


def spelling(word: str) -> str:
    """Return a lower-case word with the capitals that it always takes, if any."""
    return _lexicon().get(word, word).partition(" ")[0]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Return one key for all forms of a word: "took", "taken" and "taking" share theirs."""
    key: str = _STEMMER.stemWord(_lexicon().get(word, "").partition(" ")[2] or word)
    return key


def stems(text: str) -> list[str]:
    return list(map(stem, words(text)))
