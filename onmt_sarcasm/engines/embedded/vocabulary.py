"""The model's word pieces, the tags that tell it what to write, and the pointers that copy part of its source."""

import re
from collections.abc import Sequence
from itertools import groupby

from sentencepiece import SentencePieceProcessor

START, END, UNKNOWN = 0, 1, 2

# A tag starts the decoder's output, so one encoding of a source serves every device and question.
DEVICES = ("praise", "thanks", "understate", "hyperbole", "benefit", "question", "ideal", "flip")
LITERAL = "literal"
# After these the model writes one word: the name of a subject, or else YES or NO.
SUBJECT, REVIEW, LITERAL_REVIEW, SARCASM, COMPLAINT = "subject", "review", "literal review", "sarcasm", "complaint"
YES, NO = "yes", "no"
HARMLESS = "none"
GRAVE = {"bereavement": "death", "self_harm": "suicide", "abuse": "abuse", "illness": "illness", "identity": "race"}

# In a string, a pointer is a private-use character.
POINTERS = tuple(chr(0xE000 + i) for i in range(8))
POINTER = re.compile(f"([{''.join(POINTERS)}])")
# The vocabulary is the word pieces and then these. Stored models depend on the order, and older ones end at REVIEW.
TAGS = (LITERAL, *DEVICES, SUBJECT, REVIEW, LITERAL_REVIEW, SARCASM, COMPLAINT)
SPECIAL = (*TAGS, *POINTERS)


class Vocabulary:
    def __init__(self, pieces: bytes) -> None:
        self.pieces = pieces
        self._tokenizer = SentencePieceProcessor(model_proto=pieces)
        self.words = range(UNKNOWN + 1, len(self._tokenizer))
        self.ids = {token: self.words.stop + i for i, token in enumerate(SPECIAL)}

    def encode(self, text: str) -> list[int]:
        runs = ([self.ids[run]] if run in POINTERS else self._tokenizer.encode(run) for run in POINTER.split(text))
        return [piece for run in runs for piece in run]

    def decode(self, pieces: Sequence[int]) -> str:
        runs = (
            [self._tokenizer.decode(list(run))] if plain else [SPECIAL[piece - self.words.stop] for piece in run]
            for plain, run in groupby(pieces, self.words.__contains__)
        )
        return " ".join(" ".join(text for run in runs for text in run).split())

    def can_spell(self, word: str) -> bool:
        return bool(self._tokenizer.decode(self._tokenizer.encode(word)) == word)
