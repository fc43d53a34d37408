"""Situations that stay out of the gazetteer, since retrieval would paste them into anyone's sentence."""

import re

from onmt_sarcasm.declining.grave import grave_subject
from onmt_sarcasm.text.offensive import offensive_words

# A phrase has too little context to tell a figure of speech from the real thing, so these words always count.
_PATTERNS = r"""
    black brown asian african arab hispanic latin[oax] mexican indigenous aboriginal roma gypsy muslim jewish hindu sikh
    christian catholic mormon buddhist atheist religious gay lesbian bisexual queer trans transgender nonbinary lgbtq?
    disabled autistic deaf blind handicapped immigrant foreign racis[tm] die[sd]? dying dead death kill\w* murder\w*
    suicide rape cancer funeral porn\w* sex\w* nudes? naked boobs? nazis? slaves?
"""
_WORDS = re.compile(rf"\b(?:{'|'.join(_PATTERNS.split())})\b")


def is_sensitive(situation: str) -> bool:
    return bool(_WORDS.search(situation) or offensive_words(situation) or grave_subject(situation))


def harmless(situations: list[str]) -> list[str]:
    return [situation for situation in situations if not is_sensitive(situation)]
