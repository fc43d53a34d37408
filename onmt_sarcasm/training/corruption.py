"""Negatives for the fluency reward: real sentences broken in the ways that a synthesizer breaks them."""

from random import Random

from onmt_sarcasm.text.words import STOPWORDS, keywords

_TRIES = 20


def corrupt(words: list[str], other: list[str], rng: Random) -> list[str]:
    """Return ``words`` with one fault, which may take stray words from the sentence ``other``."""
    for _ in range(_TRIES):
        broken = _break(words, other, rng)
        if broken and broken != words:
            return broken
    return words + words


def _break(words: list[str], other: list[str], rng: Random) -> list[str]:
    at = rng.randrange(len(words))
    strays = keywords(other)[-rng.randint(1, 3) :]
    joints = [i for i, word in enumerate(words) if word in STOPWORDS]
    match rng.randrange(7):
        case 0:  # Keywords with little between them.
            return [word for word in words if word not in STOPWORDS or rng.random() < 0.25]
        case 1:  # A few words out of order.
            window = words[at : at + 4]
            return [*words[:at], *rng.sample(window, len(window)), *words[at + 4 :]]
        case 2:  # Leftover keywords at the end.
            return words + strays
        case 3:  # Two sentences spliced.
            return words[: at + 1] + other[len(other) // 2 :]
        case 4:  # The wrong small words.
            wrong = [word for word in other + words if word in STOPWORDS]
            return [rng.choice(wrong) if w in STOPWORDS and rng.random() < 0.6 else w for w in words]
        case 5:  # Stopping short.
            return words[: rng.choice(joints) + 1] if joints else words
        case _:  # An opening that does not fit what follows.
            return other[: rng.randint(2, 4)] + words[at:]
