"""The names and numbers of a text, which a rewrite must keep exactly and may not add to."""

import re

from onmt_sarcasm.text import english
from onmt_sarcasm.text.normalise import fold

_NUMBER = re.compile(r"(?<!\w)[-+]?[$£€¥₹]?\w*\d+(?:[.,:/-]\d+)*\w*%?")
_NUMBER_WORDS = """
    two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
    nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion dozen twice
    third fourth fifth sixth seventh eighth ninth tenth
"""
_SPELT = frozenset(_NUMBER_WORDS.split())
_WORD = re.compile(r"[^\W\d_]\w*(?:'\w+)*")
_SENTENCE_START = re.compile(r"""(?:^|[.!?:"(])[\s"'(]*$""")
_LOOK_BACK = 6


def numbers(text: str) -> set[str]:
    """Return each number with its sign, currency and unit, and each one that is spelt out."""
    return {*_NUMBER.findall(text), *_SPELT.intersection(english.words(text))}


def names(text: str) -> set[str]:
    """Return the capitalised words, but for "I" and for common words that only start a sentence."""
    found = set()
    for match in _WORD.finditer(text):
        word = match[0].partition("'")[0]
        if word.islower() or word == "I":
            continue
        opens = _SENTENCE_START.search(text[max(0, match.start() - _LOOK_BACK) : match.start()])
        lower = fold(match[0]) if match[0].endswith("n't") else word.lower()
        if not (opens and word == word.capitalize() and english.is_known(lower) and english.spelling(lower) == lower):
            found.add(word)
    return found


def keeps_facts(source: str, output: str) -> bool:
    written = {word.partition("'")[0] for word in _WORD.findall(output)}
    given = {word.partition("'")[0].lower() for word in _WORD.findall(source)} | set(english.words(source))
    invented = {name for name in names(output) if name.lower() not in given}
    return numbers(source) == numbers(output) and names(source) <= written and not invented
