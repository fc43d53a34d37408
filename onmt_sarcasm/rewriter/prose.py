"""Giving text that was typed in a hurry its normal case and punctuation."""

import re

from onmt_sarcasm.text import english
from onmt_sarcasm.text.restore import USUAL_SPELLINGS

_WORD = re.compile(r"(?<![\w'])[A-Za-z]+(?![\w]|\.\w)")
_START = re.compile(r"(?:^|(?<=[!?] )|(?<=\w\w\. )(?<!vs\. ))[a-z](?![a-z]*[A-Z\d])")


def quieten(text: str) -> str:
    """Lower-case a text that is all capitals, which would otherwise read as a row of names."""
    return _WORD.sub(lambda match: match[0].lower(), text) if text.isupper() and " " in text else text


def as_prose(text: str) -> str:
    """Capitalise sentences, "I" and words that always take capitals, and end with punctuation."""
    text = _WORD.sub(lambda m: USUAL_SPELLINGS.get(m[0]) or english.spelling(m[0]), text)
    text = _START.sub(lambda match: match[0].upper(), text).rstrip(" ,;:-")
    return text if re.search(r"""[.!?…]["')]?$""", text) else f"{text}."
