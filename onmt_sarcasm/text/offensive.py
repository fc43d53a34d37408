"""Slurs, which no training sentence may hold, and swear words, which no system may add."""

import re

from onmt_sarcasm.text.normalise import fold

_SLUR = re.compile(
    r"\b(?:n+i+gg+(?:a+|e+r+|uh|ah|let)|nig|nicca|negro(?:e)?|coon|darkie|wigg(?:a|er)|chink|gook|jap|paki|spic"
    r"|wetback|beaner|kike|yid|raghead|towelhead|redskin|injun|gypp?o|pikey|honk(?:y|ie)|fa+g+(?:g?[oei]t+(?:ry)?|gy)?"
    r"|dyke|homo|lesbo|poof(?:ter)|trann(?:y|ie)|shemale|(?:re|lib|fuck)?tard(?:ed|ation)?|spaz|spastic|mongoloid"
    r"|midget|slut(?:ty)?|whore|hoe|thot|skank|cunt)[sz]?\b"
)
_SWEARING = re.compile(
    r"\b(?:\w*(?:fuck|shit|bitch)\w*|fu?c?kin[g]?|fck\w*|fuk\w*|(?:god)?dam[mn](?:ed|n?it)?|(?:dumb|jack|smart|bad)?ass(?:es)?"
    r"|a(?:ss|rse)holes?|arse|bastards?|bollocks|crap(?:py)?|dick(?:head)?s?|cocks?|piss\w*|pricks?|puss(?:y|ies)"
    r"|twats?|wank\w*|tits|douche\w*|wtf|stfu|fml|lmf?ao+|af)\b"
)


def has_slur(text: str) -> bool:
    return bool(slurs(text))


def slurs(text: str) -> list[str]:
    return _SLUR.findall(fold(text))


def offensive_words(text: str) -> set[str]:
    """Return the slurs and swear words in ``text``, in lower case."""
    folded = fold(text)
    return {*_SLUR.findall(folded), *_SWEARING.findall(folded)}
