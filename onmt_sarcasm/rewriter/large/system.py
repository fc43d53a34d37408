"""The `rewriter_large` system: the default's choice of passages, with the best of both models' drafts."""

import sys
from collections.abc import Callable, Sequence
from copy import copy
from functools import cache, partial
from pathlib import Path
from random import Random
from threading import Lock
from typing import Self

from onmt_sarcasm.base import Rewrite, Style
from onmt_sarcasm.engines.embedded.model import Draft
from onmt_sarcasm.engines.embedded.vocabulary import DEVICES
from onmt_sarcasm.engines.local.adapters import SHIPPED
from onmt_sarcasm.engines.local.critic import Critic
from onmt_sarcasm.engines.threads import side_by_side
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.rewriter.choosing import WRAP
from onmt_sarcasm.rewriter.large.checks import is_sound
from onmt_sarcasm.rewriter.large.prompts import MEANING, REPLY, SARCASM, Cue, as_read, earlier_turns
from onmt_sarcasm.rewriter.large.ranking import Ranker
from onmt_sarcasm.rewriter.large.talker import Talker
from onmt_sarcasm.rewriter.large.writer import Writer, sarcastic_cues
from onmt_sarcasm.rewriter.passage import Passage
from onmt_sarcasm.rewriter.system import MOST_CHARACTERS, Rewriter, as_typed, fresh_tropes, without_markers

DRAFTS, LITERAL_DRAFTS = 8, 5
# The writer's understatement is seldom sendable, so it is drafted only when asked for.
TROPES = tuple(trope for trope in DEVICES if trope != "understate")
REPLY_TROPES = ("praise", "question", "benefit", "hyperbole", "ideal")
# The talker learnt `understate` and `flip` as a few idioms, which go wrong far less often than its own inventions.
_TALKER_DRAFTS = 6
_TALKER_TROPES = {REPLY: ("understate", "question", "praise"), SARCASM: ("understate", "flip")}
# A longer turn is a message of several passages, which the writer takes one at a time.
_TURN_CHARACTERS = 400
# For each style: the chances of sarcasm at which a turn is in that style already, chosen on validation dialogues.
_ALREADY = {
    "sarcastic": (0.3, 1.0, "the turn seems sarcastic already, so it is unchanged; give a tone to have it rewritten"),
    "literal": (0.0, 0.7, "the turn does not seem sarcastic, so it is unchanged"),
}


def talker_cues(kind: str, tone: str | None, rng: Random, count: int = _TALKER_DRAFTS) -> list[Cue]:
    return sarcastic_cues(_TALKER_TROPES[kind], tone, count, rng, [kind])


def _talker(folder: Path) -> Talker | None:
    """An older model has none, and one that was readied before it had one may now be offline."""
    try:
        return Talker(folder) if folder.is_dir() else None
    except SarcasmError as error:
        print(f"warning: using the weaker writer, since the talker cannot load: {error}", file=sys.stderr)
        return None


class LargeRewriter(Rewriter):
    name = "rewriter_large"
    batch_size = 2
    _has_tones = True
    _context = ""

    def __init__(self, model: Path | None = None, decline: bool = True) -> None:
        super().__init__(None, decline)
        self.model = model
        self._large = Writer((model or SHIPPED) / "writer")
        self._ranker = Ranker(Critic((model or SHIPPED) / "critic"), self._writer)
        self._load_talker, self._loading = cache(partial(_talker, (model or SHIPPED) / "talker")), Lock()

    @property
    def _talker(self) -> Talker | None:
        """It is as large as the writer, so it loads with the first reply or turn."""
        with self._loading:
            return self._load_talker()

    def _after(self, turns: Sequence[tuple[str, str]]) -> Self:
        own = copy(self)
        own._context = earlier_turns(turns)
        return own

    def _mock(self, style: Style, text: str, seed: int, n: int) -> Result:
        rng = Random(f"{seed} {text}")
        cues = partial(talker_cues, SARCASM, style.tone, rng)
        turn = self._turn(text, cues, rng, n, unless_already=None if style.tone else "sarcastic")
        return turn or super()._mock(style, text, seed, n)

    def _interpret(self, text: str, seed: int, n: int) -> Result:
        rng, unmarked = Random(f"{seed} {text}"), without_markers(text)
        turn = self._turn(
            unmarked, lambda: [Cue(MEANING)] * LITERAL_DRAFTS, rng, n, "literal" if unmarked == text else None
        )
        return turn or super()._interpret(text, seed, n)

    def _turn(
        self, text: str, cues: Callable[[], list[Cue]], rng: Random, n: int, unless_already: str | None
    ) -> Result | None:
        """Return the talker's version of a dialogue's turn, if this is one and it can make one."""
        if not (self._context and 0 < len(text) <= _TURN_CHARACTERS and (talker := self._talker)):
            return None
        if unless_already:
            least, most, notice = _ALREADY[unless_already]
            if least <= talker.chance_of_sarcasm(as_read(text).text, self._context) <= most:
                return Result(text, text, self.name, trace={"notice": notice})
        return self._best(text, talker.ranked(text, cues, rng, n, self._context)[:n])

    def _best(self, text: str, found: Sequence[Draft]) -> Result | None:
        if not found:
            return None
        best, *others = (draft.text for draft in found)
        return Result(text, best, self.name, alternatives=others, trace={"device": found[0].tag})

    def _sarcastic(self, passage: Passage, style: Style, used: set[str], rng: Random, n: int) -> list[Draft]:
        default = super()._sarcastic(passage, style, used, rng, 1)[0]
        tropes = fresh_tropes(style if style.tropes else Style(tropes=TROPES), used)
        rivals = [] if style.tone or (style.tropes and default.tag == WRAP) else [default]
        found = self._contest(passage.original, lambda: sarcastic_cues(tropes, style.tone, DRAFTS, rng), rivals, rng, n)
        return found or [default]

    def _literal(self, passage: Passage, rng: Random, n: int) -> list[Draft]:
        default = super()._literal(passage, rng, 1)[0]
        rivals = [] if default.tag == WRAP else [default]
        return self._contest(passage.original, lambda: [Cue(MEANING)] * LITERAL_DRAFTS, rivals, rng, n) or [default]

    def _reply_in(self, style: Style) -> Rewrite:
        return lambda texts, seed, n: side_by_side(partial(self._reply, style, seed=seed, n=n), texts)

    def _reply(self, style: Style, text: str, seed: int, n: int) -> Result:
        """A long message is answered by its end."""
        rng, end = Random(f"{seed} {text}"), text[-MOST_CHARACTERS // 2 :]
        end = text if end == text else end.partition(" ")[2] or end
        if talker := self._talker:
            found = talker.ranked(end, partial(talker_cues, REPLY, style.tone, rng), rng, n, self._context)
        else:
            found = self._contest(
                end, lambda: sarcastic_cues(REPLY_TROPES, style.tone, DRAFTS, rng, [REPLY]), [], rng, n
            )
        failed = Result(text, "", self.name, "failed", "no reply passed the checks; try another seed")
        return self._best(text, found[:n]) or failed

    def _contest(
        self, text: str, cues: Callable[[], list[Cue]], rivals: list[Draft], rng: Random, n: int
    ) -> list[Draft]:
        """Return the sound drafts, best first. Asking for more than one never changes the first."""
        read, asked = as_read(text), cues()
        if len(read.text) > MOST_CHARACTERS:
            return []
        style = asked[0].style

        def sound(own: list[Cue]) -> list[Draft]:
            drafts = [draft for _, draft in self._large.draft(read.text, own, rng, self._context)]
            return as_typed(read, [draft for draft in drafts if is_sound(read, draft.text, style, self._context)])

        found = self._ranker.ranked(text, [*(sound(asked) or sound(cues())), *rivals], rivals, style)
        if n > max(1, len(found) // 2) and found:
            others = self._ranker.ranked(text, [*found, *sound(cues())], rivals, style)
            found[1:] = [draft for draft in others if draft.text != found[0].text]
        return found
