"""Splitting a text into sentences that a model can take whole, and joining their rewrites again."""

import math
import re
from collections.abc import Sequence

_BOUNDARY = re.compile(r"""(?:(?<=[.!?…])|(?<=[.!?…]["')\]]))\s+""")
_ABBREVIATION = re.compile(
    r"(?:^|\s)(?:mr|mrs|ms|dr|prof|st|mt|jr|sr|vs|approx|dept|e\.g|i\.e|u\.s|u\.k|(?-i:[A-HJ-Z]))\.$",
    re.IGNORECASE,
)
_CLOCK = re.compile(r"\b[ap]\.m\.$", re.IGNORECASE)
_JOINERS = frozenset({"and", "but", "because", "so", "then", "while", "when", "which"})


def split_sentences(text: str, max_words: int = 30) -> list[str]:
    """Split at sentence ends, and a longer sentence at its clauses. Every word is kept, in order."""
    sentences: list[list[str]] = []
    for piece in _BOUNDARY.split(text.strip()):
        if sentences and _continues(sentences[-1][-1], piece):
            sentences[-1].append(piece)
        elif piece:
            sentences.append([piece])
    return [part for pieces in sentences for part in _shorten(" ".join(pieces).split(), max_words)]


def split_passages(text: str, max_words: int = 64, max_sentences: int = 7) -> list[str]:
    """Group whole sentences into runs of at most that many words and sentences."""
    passages: list[list[str]] = []
    for sentence in split_sentences(text, max_words):
        grown = [*passages[-1], sentence] if passages else []
        if 0 < len(grown) <= max_sentences and len(" ".join(grown).split()) <= max_words:
            passages[-1] = grown
        else:
            passages.append([sentence])
    return [" ".join(passage) for passage in passages]


def join_choices(choices: Sequence[Sequence[str]], n: int) -> list[str]:
    """Return up to ``n`` different texts. The i-th has each sentence's i-th choice, or else its last."""
    versions = (" ".join(own[min(i, len(own) - 1)] for own in choices) for i in range(max(map(len, choices))))
    return list(dict.fromkeys(versions))[:n]


def _continues(before: str, piece: str) -> bool:
    end = max(0, len(before) - 10)
    return bool(_ABBREVIATION.search(before, end) or (_CLOCK.search(before, end) and piece[:1].islower()))


def _shorten(words: list[str], max_words: int) -> list[str]:
    parts, start = [], 0
    while (left := len(words) - start) > max_words:
        even, ahead = left / math.ceil(left / max_words), words[start : start + max_words + 1]
        cuts = range(max(1, max_words // 4), max_words + 1)
        clauses = [i for i in cuts if ahead[i - 1][-1] in ",;:" or ahead[i].lower() in _JOINERS]
        cut = min(clauses or cuts, key=lambda i: abs(i - even))
        parts.append(" ".join(ahead[:cut]))
        start += cut
    return [*parts, " ".join(words[start:])]
