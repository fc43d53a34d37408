"""What a rewrite must keep and may not invent: names, numbers, links and hashtags. Nor may it add swearing."""

import re

from onmt_sarcasm.text import english
from onmt_sarcasm.text.normalise import fold
from onmt_sarcasm.text.offensive import offensive_words
from onmt_sarcasm.text.shield import protected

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


def names(text: str, gaps: tuple[str, ...] = (" ",)) -> set[str]:
    """Return the capitalised words in lower case, but for ordinary ones that start a sentence or are stressed.

    A word is inside a sentence if one of the ``gaps`` parts it from a word in lower case.
    """
    found, before = set(), ""
    for match in _WORD.finditer(text):
        word = match[1]
        forms = {word.lower(), fold(match[0])}
        ordinary = any(english.is_known(form) and english.spelling(form).islower() for form in forms)
        inside = before.islower() and text.endswith(tuple(before[-1] + gap for gap in gaps), 0, match.start())
        if word not in _FIRST_PERSON and word[0].isupper() and (not ordinary or (inside and not word.isupper())):
            found.add(word.lower())
        before = word
    return found


def hashtags(text: str) -> set[str]:
    return set(_HASHTAG.findall(text.lower()))


def _spans(text: str, *kinds: str) -> list[str]:
    return [text[start:end] for start, end, kind in protected(text, lambda _: True) if kind in kinds]


def adds_none(source: str, output: str) -> bool:
    """Say whether an output has no name or swear word that its source lacks."""
    known = _words(source) | set(english.words(source))
    return names(output) <= known and offensive_words(output) <= offensive_words(source)


def keeps_all(source: str, output: str, keep_hashtags: bool = True, context: str = "") -> bool:
    """Say whether a rewrite has just its source's facts. It may also take some from the ``context``."""
    known = f"{context} {source}".strip()
    return (
        numbers(source) <= numbers(output) <= numbers(known)
        and names(source) <= _words(output)
        and (hashtags(output) == hashtags(source) or not keep_hashtags)
        and adds_none(known, output)
    )


def keeps_spans(source: str, output: str) -> bool:
    """Say whether the links, mentions, emoji and people addressed are there, from a model that read them bare."""
    kept = all(span in output for span in _spans(source, "code", "mention", "emoji"))
    return kept and names(source, (", ",)) <= _words(output)


def adds_no_span(source: str, output: str) -> bool:
    known = all(span in source for span in _spans(output, "code", "mention"))
    return known and names(output, (", ",)) <= _words(source) | set(english.words(source))
