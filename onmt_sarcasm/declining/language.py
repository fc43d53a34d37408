"""Telling English, however terse or misspelt, from other languages."""

import re
from functools import cache
from threading import Lock
from typing import Any

from onmt_sarcasm.text import english
from onmt_sarcasm.text.normalise import LINK, MENTION, fold
from onmt_sarcasm.text.words import NEGATIONS, STOPWORDS

NOT_ENGLISH = "it does not seem to be English, the only language that the models know (--no-decline overrides this)"

# Common words of other languages that English tweets also hold, and so the lexicon does too.
_FOREIGN_WORDS = """
    el la le les las los de del des du un una une uno en es est et que mi mon ma se si su por para con sin pas je
    il di da das der den ein ist und ich bin mit im het een er na ne ya sa ko ka ang ng ni di ada nu och
"""
_FOREIGN = frozenset(_FOREIGN_WORDS.split()) - STOPWORDS
_PLAINLY_ENGLISH = (STOPWORDS | NEGATIONS) - {
    "a",
    "i",
    "me",
    "no",
    "do",
    "to",
    "in",
    "on",
    "so",
    "am",
    "u",
    "im",
}
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_LAST_LATIN = "\u024f"
_LATIN_EXTENDED = ("\u1e00", "\u1eff")
_DOUBTFUL_SHARE = 0.34
_LEAST_PROBABILITY = 0.02
_identifying = Lock()


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # Slow to load, and seldom needed.

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _is_latin(letter: str) -> bool:
    return letter <= _LAST_LATIN or _LATIN_EXTENDED[0] <= letter <= _LATIN_EXTENDED[1]


def _is_strange(word: str) -> bool:
    folded = fold(word)
    unstretched = {re.sub(r"(.)\1{2,}", repeat, folded) for repeat in (r"\1", r"\1\1")}
    return folded in _FOREIGN or not any(map(english.is_known, {fold(word.partition("'")[0]), *unstretched}))


def is_english(text: str) -> bool:
    """Go by the script, then by the words, and ask a language identifier only when many of those are strange.

    Identifiers alone misjudge short texts: this one takes "wifi down" for Hausa.
    """
    text = MENTION.sub(" ", LINK.sub(" ", text))
    found = _WORD.findall(text.replace("’", "'"))
    letters = [letter for word in found for letter in word]
    plain = sum(fold(word) in _PLAINLY_ENGLISH for word in found)
    if sum(map(_is_latin, letters)) < len(letters) * (0.4 if plain else 0.7):
        return False
    # Once two plainly English words show, capitalised ones are taken for names, which belong to any language.
    judged = [word for word in found if plain < 2 or not word[0].isupper()]
    strange = sum(map(_is_strange, judged))
    only_a_name = strange == 1 and len(judged) > 1 and _is_strange(judged[0]) and "".join(found).isascii()
    if only_a_name or strange <= _DOUBTFUL_SHARE * len(judged) or plain >= max(2, strange):
        return True
    with _identifying:
        return bool(dict(_identifier().rank(text))["en"] >= _LEAST_PROBABILITY)
