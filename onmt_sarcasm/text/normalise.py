"""Bringing text to one form: ``tidy`` for what users type, ``normalise`` for the paper's models."""

import re
import unicodedata

_QUOTES = str.maketrans({"‘": "'", "’": "'", "‚": "'", "ʼ": "'", "“": '"', "”": '"', "„": '"'})
# Terminal colour codes, then single control and zero-width characters.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u200b\u2060\ufeff\ud800-\udfff]")
_WORD = re.compile(r"[a-z]+")
_WORD_OR_NUMBER = re.compile(r"[$£€]?\d+(?:[.,:/]\d+)*[a-z%]*|[a-z][a-z\d]*")

# Text that no cleaning would change, as most of P and N is.
BARE_WORDS = re.compile(r"[a-z]+(?: [a-z]+)*")
LINK = re.compile(r"(?:https?:|www\.)\S+", re.IGNORECASE)
MENTION = re.compile(r"(?<!\w)@\w+")


def tidy(text: str) -> str:
    """Straighten quotes, drop invisible characters and turn each run of white space into one space."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).translate(_QUOTES).split())


def is_shouted(text: str) -> bool:
    """Say whether a text of several words is mostly in capitals."""
    capitals = sum(word.isupper() and len(word) > 1 for word in text.split())
    return capitals >= (2 if text.isupper() else 3) and capitals * 2 > len(text.split())


def legible(text: str) -> str:
    """Return what a classifier reads of a text: no links, one name for every user, and no shouting."""
    text = tidy(LINK.sub(" ", text))
    return MENTION.sub("@user", text.lower() if is_shouted(text) else text)


def fold(text: str) -> str:
    """Lower-case, and drop accents and apostrophes."""
    text = tidy(text)
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return text.lower().replace("'", "")


def normalise(text: str, keep_numbers: bool = False) -> str:
    """Return lower-case words with no punctuation, digits or apostrophes: the form P and N come in.

    Generation keeps numbers, which the models copy as they do any unknown word.
    """
    if BARE_WORDS.fullmatch(text):
        return text
    pattern = _WORD_OR_NUMBER if keep_numbers else _WORD
    return " ".join(pattern.findall(fold(MENTION.sub(" ", LINK.sub(" ", text)))))
