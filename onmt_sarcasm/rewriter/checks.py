"""The hard checks: a draft keeps the names, numbers and protected spans, and adds none of them and no swearing."""

import re

from onmt_sarcasm.engines.embedded.vocabulary import POINTER
from onmt_sarcasm.rewriter.passage import Passage
from onmt_sarcasm.text import english
from onmt_sarcasm.text.normalise import fold
from onmt_sarcasm.text.offensive import offensive_words

_NUMBER = re.compile(r"(?<!\w)[-+]?[$£€¥₹]?(?=[^\W\d]{0,20}\d)\w+(?:[.,:/-]\d\w*)*%?")
_NUMBER_WORDS = """
    two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
    nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion dozen twice
    third fourth fifth sixth seventh eighth ninth tenth
"""
_SPELT = frozenset(_NUMBER_WORDS.split())
_WORD = re.compile(r"(?<![\w#])([^\W\d_]\w*)(?:'\w+)*")
_FIRST_PERSON = ("I", "Im", "Ive", "Id", "Ill")
_HASHTAG = re.compile(r"(?<!\w)#\w+")


def numbers(text: str) -> set[str]:
    """Return each number with its sign, currency and unit, and each one that is spelt out."""
    return {*_NUMBER.findall(text.lower()), *_SPELT.intersection(english.words(text))}


def _words(text: str) -> set[str]:
    return {match[1].lower() for match in _WORD.finditer(text)}


def names(text: str) -> set[str]:
    """Return the capitalised words in lower case, but for ordinary ones that start a sentence or are stressed."""
    found, before = set(), ""
    for match in _WORD.finditer(text):
        word = match[1]
        forms = {word.lower(), fold(match[0])}
        ordinary = any(english.is_known(form) and english.spelling(form).islower() for form in forms)
        inside = before.islower() and text[max(0, match.start() - 2) : match.start()] == f"{before[-1]} "
        if word not in _FIRST_PERSON and word[0].isupper() and (not ordinary or (inside and not word.isupper())):
            found.add(word.lower())
        before = word
    return found


def passes(passage: Passage, draft: str, keep_hashtags: bool = True) -> bool:
    """Say whether a draft changes the passage, and is sound."""
    source, output = passage.text, passage.expand(draft)
    pointers = POINTER.findall(draft)
    given, written = (set(_HASHTAG.findall(text.lower())) for text in (source, output))
    return (
        pointers == sorted(set(pointers))
        and english.words(output) not in ([], english.words(source))
        and passage.shield.counts(output) == passage.shield.counts(source)
        and (written == given or not keep_hashtags)
        and numbers(output) == numbers(source)
        and names(source) <= _words(output)
        and names(output) <= _words(source) | set(english.words(source))
        and offensive_words(output) <= offensive_words(source)
    )
