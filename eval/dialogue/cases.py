"""MUStARD's dialogues, and fixed samples of them."""

import hashlib
import json
from collections.abc import Sequence
from typing import NamedTuple

from onmt_sarcasm.dialogue.prompting import Example
from onmt_sarcasm.dialogue.replies import words
from onmt_sarcasm.dialogue.turns import Dialogue, parse, tidied
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.training.corpora.sources import fetch


class Case(NamedTuple):
    """``style`` is that of the last turn, by MUStARD's annotators."""

    id: str
    dialogue: Dialogue
    style: str


def mustard(examples: Sequence[Example], size: int | None = None) -> list[Case]:
    """Return every dialogue that is not an example, or ``size`` of them, half sarcastic.

    The order is that of the ids' hashes, so a sample is the start of every larger one.
    """
    shown = {_ending(example.dialogue) for example in examples}
    entries = json.loads(fetch("mustard").read_text(encoding="utf-8"))
    cases = [
        Case(key, tidied(parse(entries[key])), "sarcastic" if entries[key]["sarcasm"] else "literal")
        for key in sorted(entries, key=lambda key: hashlib.sha256(key.encode()).digest())
    ]
    cases = [case for case in cases if _ending(case.dialogue) not in shown]
    if size is None:
        return cases
    halves = ([case for case in cases if case.style == style] for style in ("sarcastic", "literal"))
    balanced = [case for pair in zip(*halves, strict=False) for case in pair]
    if size % 2 or not 0 < size <= len(balanced):
        raise SarcasmError(f"{size} dialogues cannot be half sarcastic. Choose an even number up to {len(balanced)}.")
    return balanced[:size]


def _ending(dialogue: Dialogue) -> tuple[str, ...]:
    return tuple(words(dialogue[-1].text))
