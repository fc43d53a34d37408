"""Ways to spoil a sentence, which give the judges their negative examples."""

import random
from collections.abc import Sequence
from itertools import pairwise

from lemminflect import getLemma

from eval.training.data import some
from onmt_sarcasm.text.words import STOPWORDS

_NEGATED = "is are was were do does did has have had would could should"
_OPPOSITES = {f"{verb}nt": verb for verb in _NEGATED.split()} | {"cant": "can", "wont": "will", "without": "with"}


def shuffled(text: str, rng: random.Random) -> str:
    """Return the words in another order, if they have one."""
    words = text.split()
    mixed = list(words)
    while mixed == words and len(set(words)) > 1:
        rng.shuffle(mixed)
    return " ".join(mixed)


def garbled(text: str, others: Sequence[str], rng: random.Random) -> str:
    """Return the text with one kind of fault that weak generators make. ``others`` lends stray words."""
    words = text.split()
    strays = [word for other in rng.sample(others, 4) for word in other.split()]
    content = [word for word in strays if word not in STOPWORDS] or strays
    small = [word for word in strays if word in STOPWORDS] or strays
    at = rng.randrange(1, len(words))
    faults = [
        shuffled(text, rng).split(),
        shuffled(text, rng).split(),
        [*words[: at - 1], *shuffled(" ".join(words[at - 1 : at + 3]), rng).split(), *words[at + 3 :]],
        [*words[:at], *words[max(0, at - 3) : at] * rng.randint(1, 2), *words[at:]],
        [*words[:at], *some(content, 2, rng), *words[at:], rng.choice(small)],
        [rng.choice(strays) if rng.random() < 0.35 else word for word in words],
        [rng.choice(small) if word in STOPWORDS else word for word in words],
        [part for word in words if word not in STOPWORDS for part in [*some(small, rng.randrange(2), rng), word]],
    ]
    return " ".join(rng.choice([fault for fault in faults if fault and fault != words]))


def half_replaced(text: str, other: str, rng: random.Random) -> str:
    """Return the text with half of its content words taken from ``other``, which changes what happened."""
    words = text.split()
    places = [i for i, word in enumerate(words) if word not in STOPWORDS]
    strays = [word for word in other.split() if word not in STOPWORDS] or other.split()
    for place in rng.sample(places, (len(places) + 1) // 2):
        words[place] = rng.choice(strays)
    return " ".join(words)


def other_number(source: str, output: str, rng: random.Random) -> str | None:
    """Return the output with one of the source's numbers changed, if it has kept any."""
    words = output.split()
    places = [i for i, word in enumerate(words) if word.isdecimal() and int(word) > 2 and word in source.split()]
    if not places:
        return None
    place = rng.choice(places)
    words[place] = str(int(words[place]) + rng.choice([-2, -1, 1, 3, 10, 25]))
    return " ".join(words)


def negated(source: str, output: str, rng: random.Random) -> str | None:
    """Return the output with a negation dropped, or with one added before a verb that the source has too."""
    words, given = output.split(), source.split()
    edits = {i: _OPPOSITES.get(word, "") for i, word in enumerate(words) if word in (*_OPPOSITES, "not", "never")}
    edits = {i: edit for i, edit in edits.items() if words[i] in given}
    if not edits and not any(word in (*_OPPOSITES, "not", "never", "no") for word in words):
        for i, (before, word) in enumerate(pairwise(words), start=1):
            if word in STOPWORDS or not any(other[:4] == word[:4] for other in given):
                continue
            if before in _NEGATED.split() or (word.endswith("ing") and before in ("for", "love", "job", "like")):
                edits[i] = f"not {word}"
            elif word.endswith("ed") or (word.endswith("s") and before in ("he", "she", "it", "someone", "people")):
                stem = min(getLemma(word, "VERB"), default=word)
                edits[i] = rng.choice([f"never {word}", f"{'did' if word.endswith('ed') else 'does'} not {stem}"])
    if not edits:
        return None
    place = rng.choice(sorted(edits))
    return " ".join(filter(None, [*words[:place], edits[place], *words[place + 1 :]]))
