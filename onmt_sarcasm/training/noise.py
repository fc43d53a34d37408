"""Training inputs with the faults that the stages before a model really leave in them."""

from collections.abc import Collection, Sequence
from random import Random

from onmt_sarcasm.text.words import keywords as bare

_SHARES = {"clean": 0.4, "missing": 0.2, "moved": 0.22, "stray": 0.08, "appended": 0.1}
# The neutralizer and the inducer work on the word that carries the sentiment, so it is the one most often hit.
_MARKED_SHARE = 0.7
_NEGATED_SHARE = 0.2
# So that it can also write from the paper's keywords, which have no stopwords.
_BARE_SHARE = 0.2
# What the inducer puts before a complaint that has no opinion to replace, and about how often. Sometimes it is nothing.
_INDUCED = {"love": 6, "good": 5, "best": 3, "great": 3, "happy": 2, "": 4}
_INDUCED |= dict.fromkeys(("loving", "more", "awesome", "favorite", "better", "enjoying", "nice", "beautiful"), 1)


def noisy(keywords: Sequence[str], marked: Collection[str], other: Sequence[str], rng: Random) -> list[str]:
    """Return ``keywords`` with one missing, one out of place, strays from the keywords ``other``, or no fault."""
    words = (rng.random() < _BARE_SHARE and bare(keywords)) or list(keywords)
    [fault] = rng.choices(list(_SHARES), list(_SHARES.values()))
    strays = [word for word in bare(other) if word not in words]
    if fault in ("missing", "moved") and len(words) > 1:
        likely = [word for word in words if word in marked]
        words.remove(word := rng.choice(likely if likely and rng.random() < _MARKED_SHARE else words))
        if fault == "moved":
            words.insert(rng.choice((0, len(words), rng.randint(0, len(words)))), word)
    elif fault == "stray" and strays:
        words.insert(rng.randint(0, len(words)), rng.choice(strays))
    elif fault == "appended":  # A situation that does not fit.
        words += strays[-rng.randint(1, 2) :]
    return words


def with_other_praise(situation: Sequence[str], rng: Random) -> list[str]:
    """Put the inducer's kind of praise, which knows nothing of what follows, before a situation's keywords."""
    [praise] = rng.choices(list(_INDUCED), list(_INDUCED.values()))
    return [*praise.split(), *(bare(situation) if rng.random() < _BARE_SHARE else situation)]


def with_negation(neutral: Sequence[str], whole: Sequence[str], rng: Random) -> list[str]:
    """Now and then leave a negation where a word was dropped, as neutralizing "i dont like it" does."""
    gap = next((i for i, (kept, word) in enumerate(zip(neutral, whole, strict=False)) if kept != word), len(neutral))
    if len(neutral) == len(whole) or not gap or rng.random() >= _NEGATED_SHARE:
        return list(neutral)
    return [*neutral[:gap], "dont" if whole[gap - 1] in ("i", "really", "just") else "not", *neutral[gap:]]
