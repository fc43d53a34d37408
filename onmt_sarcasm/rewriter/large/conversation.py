"""Replies and dialogue turns: by the talker or, where there is none, by the writer."""

import sys
from functools import cache, partial
from pathlib import Path
from random import Random
from threading import Lock

from onmt_sarcasm.engines.embedded.model import Draft
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.result import SEEMS_SINCERE, Result
from onmt_sarcasm.rewriter.large.prompts import REPLY, SARCASM, as_read
from onmt_sarcasm.rewriter.large.talker import Talker, talker_cues
from onmt_sarcasm.rewriter.large.writer import DRAFTS, Writer, literal_cues, sarcastic_cues
from onmt_sarcasm.rewriter.system import MOST_CHARACTERS, without_markers

_WRITERS_REPLY_TROPES = ("praise", "question", "benefit", "hyperbole", "ideal")
# A longer turn is a message of several passages, which the writer takes one at a time.
_TURN_CHARACTERS = 400
# The chances of sarcasm at which a turn is in the style asked for already, chosen on validation dialogues.
_SARCASTIC_FROM, _SINCERE_UP_TO = 0.3, 0.7
_SEEMS_SARCASTIC = "the turn seems sarcastic already, so it is unchanged; give a tone to have it rewritten"


def _load(folder: Path) -> Talker | None:
    """An older model has none, and one that was readied before it had one may now be offline."""
    try:
        return Talker(folder) if folder.is_dir() else None
    except SarcasmError as error:
        print(f"warning: using the weaker writer, since the talker cannot load: {error}", file=sys.stderr)
        return None


class Conversation:
    """A turn gets None if the talker cannot write it. The critic has seen too little talk to rank these drafts."""

    def __init__(self, system: str, folder: Path, writer: Writer) -> None:
        self._system, self._writer = system, writer
        self._load, self._loading = cache(partial(_load, folder)), Lock()

    @property
    def talker(self) -> Talker | None:
        """It is as large as the writer, so it loads with the first reply or turn."""
        with self._loading:
            return self._load()

    def reply(self, text: str, context: str, tone: str | None, seed: int, n: int) -> Result:
        """A long message is answered by its end."""
        rng, end = Random(f"{seed} {text}"), text[-MOST_CHARACTERS // 2 :]
        end = text if end == text else end.partition(" ")[2] or end
        if talker := self.talker:
            found = talker.contest(end, partial(talker_cues, REPLY, tone, rng), rng, n, context)
        else:
            cues = partial(sarcastic_cues, _WRITERS_REPLY_TROPES, tone, DRAFTS, rng, [REPLY])
            found = self._writer.contest(end, cues, rng, n, context)
        failed = Result(text, "", self._system, "failed", "no reply passed the checks; try another seed")
        return self._best(text, found[:n]) or failed

    def sarcastic_turn(self, text: str, context: str, tone: str | None, seed: int, n: int) -> Result | None:
        if not (talker := self._talker_for(text, context)):
            return None
        if not tone and talker.chance_of_sarcasm(as_read(text).text, context) >= _SARCASTIC_FROM:
            return Result(text, text, self._system, trace={"notice": _SEEMS_SARCASTIC})
        rng = Random(f"{seed} {text}")
        return self._best(text, talker.contest(text, partial(talker_cues, SARCASM, tone, rng), rng, n, context)[:n])

    def literal_turn(self, text: str, context: str, seed: int, n: int) -> Result | None:
        unmarked = without_markers(text)
        if not (talker := self._talker_for(unmarked, context)):
            return None
        if unmarked == text and talker.chance_of_sarcasm(as_read(text).text, context) <= _SINCERE_UP_TO:
            return Result(text, text, self._system, trace={"notice": SEEMS_SINCERE})
        return self._best(text, talker.contest(unmarked, literal_cues, Random(f"{seed} {text}"), n, context)[:n])

    def _talker_for(self, text: str, context: str) -> Talker | None:
        return self.talker if context and 0 < len(text) <= _TURN_CHARACTERS else None

    def _best(self, text: str, found: list[Draft]) -> Result | None:
        if not found:
            return None
        best, *others = (draft.text for draft in found)
        return Result(text, best, self._system, alternatives=others, trace={"device": found[0].tag})
