"""Situations that stay out of the gazetteer, since retrieval would paste them into anyone's sentence."""

import re

from onmt_sarcasm.declining.grave import grave_subject
from onmt_sarcasm.declining.grave_words import MINORITY
from onmt_sarcasm.text.offensive import offensive_words

# A phrase has too little context to tell a figure of speech from the real thing, so these words always count.
_WORDS = re.compile(
    rf"\b(?:{MINORITY}|die[sd]?|dying|dead|death|kill\w*|porn\w*|sex\w*|nudes?|naked|boobs?|nazis?|slaves?)\b"
)


def is_sensitive(situation: str) -> bool:
    return bool(_WORDS.search(situation) or offensive_words(situation) or grave_subject(situation))
