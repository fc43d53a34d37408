"""Plain, correct wraps, for when no draft of the model passes the checks."""

import re
from random import Random

from onmt_sarcasm.rewriter.prose import as_prose

_DISLIKE = re.compile(
    r"^(?:I (?:really |just |absolutely )?)?"
    r"(?:hate|dislike|despise|detest|loathe|can'?t stand|(?:don'?t|do not) like)\b",
    re.IGNORECASE,
)
_LIKING = re.compile(r"^(?:I (?:really |just |absolutely )?|gotta |just )?(?:love|adore|enjoy)\b", re.IGNORECASE)
# Each opposite takes the same article as its word.
_OPPOSITES = {
    **dict.fromkeys(("great", "wonderful", "fantastic", "brilliant", "lovely", "perfect", "marvellous"), "terrible"),
    **dict.fromkeys(("awesome", "amazing", "excellent"), "awful"),
    **dict.fromkeys(("glad", "happy", "thrilled", "delighted"), "fed up"),
    "love": "hate",
    "funny": "tiresome",
    "exciting": "irritating",
    "best": "worst",
}
# A capital within a sentence marks a name, such as Great Western.
_PRAISE = re.compile(rf"\b(?:{'|'.join(_OPPOSITES)})\b|^(?i:{'|'.join(_OPPOSITES)})(?=[,.!]| [a-z])")
# After a space, only in lower case: "Gee" may be a name.
_WHOOP = re.compile(
    r"(?:^|,? (?-i:(?=[a-z])))"
    r"(?:y+a+y+|yippee|woo+(?:hoo+)?|whoopee|hooray|hurray|(?:ha){2,}h?|lol|lmao|yeah|yep|yup|wow|gee)"
    r"(?:,|(?=[.!]*$| ))",
    re.IGNORECASE,
)
_LOVING = re.compile(r"\bI (?:just |really |absolutely )?(?:love|adore)(?= (?:how|when|it when|that|the way|being)\b)")
_LIKINGS = ("I just love", "I absolutely adore", "Oh, how I love", "I do so enjoy")
_REMARKS = (
    "Just what I needed.",
    "How wonderful.",
    "What a treat.",
    "Lucky me.",
    "Best day ever.",
    "I could not be happier.",
    "Well, that's just perfect.",
    "Living the dream.",
)


def sarcastic_wraps(text: str, rng: Random) -> list[str]:
    sentence = as_prose(text)
    likings = _LIKINGS if _DISLIKE.match(sentence) else ()
    flipped = [_DISLIKE.sub(liking, sentence) for liking in rng.sample(likings, len(likings))]
    return flipped or [f"{sentence} {remark}" for remark in rng.sample(_REMARKS, len(_REMARKS))]


def soberly(reading: str) -> str:
    """Drop the whoops that a reading kept, and turn round any "I love how" that is left."""
    sober = _LOVING.sub("I hate", _WHOOP.sub("", reading)).strip()
    return as_prose(sober) if sober.strip(".!") else reading


def literal_wrap(text: str) -> str:
    """Turn the praise round, or say outright that it is not meant."""
    sentence = as_prose(text)
    turned = _PRAISE.sub(lambda match: _OPPOSITES[match[0].lower()], _LIKING.sub("I hate", sentence))
    return soberly(turned) if turned != sentence else f"I mean the opposite of this: {sentence}"
