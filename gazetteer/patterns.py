"""Part-of-speech patterns for situations and positive phrases, after Riloff et al. 2013.

Mishra et al. use 30 situation patterns and list none. These 30 are ours: verb phrases, to-infinitives, short
clauses and noun phrases, the commonest shapes after "love" in corpus S that describe a situation.
"""

import re
from collections.abc import Sequence
from functools import cache

# G: -ing verb, V: other verb, N: noun, A: adjective, R: adverb or particle, D: determiner or possessive,
# P: preposition, T: "to", O: pronoun. In a situation, N is a whole noun phrase or a pronoun.
SITUATIONS = frozenset(
    {"G", "GV", "GN", "GA", "GR", "GPN", "GVR", "GNR", "GRR", "GRN", "GNV", "GVN", "GRPN", "GVPN", "GNPN"}
    | {"TVN", "TVPN"}
    | {"NV", "NG", "NVN", "NVR", "NVA", "NVV", "NVG", "NRV", "NVPN", "NVNR", "NVVN"}
    | {"N", "NPN"}
)
POSITIVES = frozenset({"V", "G", "A", "N", "RV", "RA", "VG", "GR"})

_PREFIXES = {"VBG": "G", "VB": "V", "NN": "N", "JJ": "A", "RB": "R", "RP": "R", "DT": "D", "PRP$": "D"}
_PREFIXES |= {"IN": "P", "TO": "T", "PRP": "O"}
_NOUN_PHRASE = re.compile("D?A*N+|O")
_BARE_NOUNS = frozenset({"N", "DN", "O"})
# What follows a whole phrase: the sentence's end, or the start of another phrase.
_ENDS = frozenset({"", "P", "R", "O", "T", "V", "G", "-"})


@cache
def _letter(tag: str) -> str:
    return next((_PREFIXES[prefix] for prefix in _PREFIXES if tag.startswith(prefix)), "-")


def shape(tags: Sequence[str]) -> str:
    """Return one letter for each Penn Treebank tag, and "-" for a tag that no pattern uses."""
    return "".join(map(_letter, tags))


@cache
def is_situation_shape(preceding: str, letters: str, following: str) -> bool:
    """Say whether a span fits a pattern, and cuts through no phrase at either end. An adverb may precede a G."""
    if following not in _ENDS or (preceding in "DAN" and letters[0] in "AN"):
        return False
    chunks = _NOUN_PHRASE.sub("N", letters).replace("TN", "PN")
    return (chunks[1:] if chunks.startswith("RG") else chunks) in SITUATIONS and letters not in _BARE_NOUNS
