"""Removing what makes a tweet a tweet, and what gives its label away."""

import html
import re

from onmt_sarcasm.text.normalise import BARE_WORDS, LINK, MENTION, tidy

_UNICODE_ESCAPE = re.compile(r"\\+u([0-9a-fA-F]{4})")
_SPACE_ESCAPE = re.compile(r"\\+[nrt]")
_LABEL_TAG = re.compile(r"#\s?(?:\w*sarcas\w*|iron(?:y|ic)\w*|not|yeahright|jk|justkidding)\b", re.IGNORECASE)
_HASHTAG = re.compile(r"#\w+")
_RETWEET = re.compile(r"\bRT\b:?")
_SPLIT_CLITIC = re.compile(r"(?<=\w) (?=n't\b|'(?:s|m|d|ll|re|ve)\b)", re.IGNORECASE)


def unescape(text: str) -> str:
    """Resolve HTML entities and literal backslash escapes."""
    text = _UNICODE_ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    text = _SPACE_ESCAPE.sub(" ", text).replace("\\/", "/").replace("\\", "")
    return tidy(html.unescape(html.unescape(text)))


def clean_tweet(text: str) -> str:
    """Strip escapes, links, user names and label hashtags, and keep case and punctuation.

    Hashtags at either end are comments and go. One inside the sentence stands for its word.
    """
    if BARE_WORDS.fullmatch(text):
        return text
    text = unescape(text)
    for pattern in (LINK, MENTION, _LABEL_TAG, _RETWEET):
        text = pattern.sub(" ", text)
    words = _SPLIT_CLITIC.sub("", tidy(text)).split()
    plain = [i for i, word in enumerate(words) if any(c.isalpha() for c in _HASHTAG.sub("", word))]
    kept = (
        word.replace("#", "") if plain and plain[0] <= i <= plain[-1] else _HASHTAG.sub("", word)
        for i, word in enumerate(words)
    )
    return tidy(" ".join(kept))
