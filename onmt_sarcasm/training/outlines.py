"""What the synthesizer reads for a sentence of S, found by its part-of-speech tags."""

from itertools import dropwhile, pairwise

from onmt_sarcasm.text.words import NEGATIONS, PRAISE, STOPWORDS, keywords, outline
from onmt_sarcasm.training.corpora.tagging import Tagged

_CONTENT_TAGS = ("NN", "VB", "JJ", "RB", "RP")
_OPENING = 4
# What joins praise to its situation. The synthesizer must choose these itself.
_LINKS = frozenset({"it", "when", "how", "that", "for", "to", "thing", "about"})


def tagged_keywords(sentence: Tagged) -> list[str]:
    """Return the nouns, verbs, adjectives, adverbs, particles and negations, less stopwords and repeats."""
    return keywords(word for word, tag in sentence if tag.startswith(_CONTENT_TAGS) or word in NEGATIONS)


def tagged_outline(sentence: Tagged) -> list[str]:
    """Return those keywords with the small words of an outline. Interjections are left for the synthesizer to add."""
    wanted = STOPWORDS.union(tagged_keywords(sentence))
    return outline(word for word, _ in sentence if word in wanted)


def after_praise(sentence: Tagged) -> list[str]:
    """Return the situation's outline if a sentence opens with praise of one, as "so glad my bus is late" does."""
    for place, ((word, _), (following, tag)) in enumerate(pairwise(sentence[: _OPENING + 1]), start=1):
        if word in PRAISE and (following in STOPWORDS or tag == "VBG" or following == "thing"):
            found = list(dropwhile(_LINKS.__contains__, tagged_outline(sentence[place:])))
            return found if len(keywords(found)) > 1 else []
    return []
