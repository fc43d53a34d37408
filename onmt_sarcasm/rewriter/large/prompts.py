"""The text that the writer reads, in training and in use: a message, and then a cue for each thing to write about it.

Stored adapters depend on every character here.
"""

from collections.abc import Sequence
from typing import NamedTuple

from onmt_sarcasm.rewriter.passage import Passage

START, END = "<|im_start|>", "\n"
_TURN_CHARACTERS = 200
# A joke has a twist of its own. Plain sarcasm has none, and so goes wrong less often.
JOKE, SARCASM, REPLY, MEANING = "joke", "sarcasm", "reply", "meaning"
# A verdict is one token. It answers the question below or, in training, says after a draft whether that is sendable.
YES, NO = "Yes", "No"
IS_SARCASTIC = f"Is it sarcastic?{END}"


class Cue(NamedTuple):
    """What to write. MEANING has no tone or trope."""

    kind: str
    tone: str = ""
    trope: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, self))

    @property
    def style(self) -> str:
        """The critic's name for what this asks."""
        return {MEANING: "literal", REPLY: "reply"}.get(self.kind, "sarcastic")

    @property
    def prompt(self) -> str:
        return f"{self}:"


def as_read(text: str) -> Passage:
    """The writer can spell any word, and has no pointers."""
    return Passage(text, lambda _: True, whole=True)


def earlier_turns(turns: Sequence[tuple[str, str]]) -> str:
    """Return the last two (speaker, text) turns as a context, each cut to its end."""
    return " / ".join(f"{speaker}: {text[-_TURN_CHARACTERS:]}" for speaker, text in turns[-2:])


def message(text: str, context: str = "") -> str:
    """Return the part of the prompt that all cues share. ``context`` holds a dialogue's earlier turns, on one line."""
    return f"Earlier: {context}{END}" * bool(context) + f"Message: {text}{END}"
