"""The `rewriter_large` system: the default's choice of passages, with the best of both models' drafts."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from pathlib import Path
from random import Random
from typing import Self

from onmt_sarcasm.base import Rewrite, Style
from onmt_sarcasm.engines.embedded.model import Draft
from onmt_sarcasm.engines.embedded.vocabulary import DEVICES
from onmt_sarcasm.engines.local.adapters import SHIPPED
from onmt_sarcasm.engines.local.critic import Critic
from onmt_sarcasm.engines.threads import side_by_side
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.rewriter.choosing import WRAP
from onmt_sarcasm.rewriter.large.conversation import Conversation
from onmt_sarcasm.rewriter.large.prompts import Cue, as_read, earlier_turns
from onmt_sarcasm.rewriter.large.ranking import Ranker
from onmt_sarcasm.rewriter.large.writer import DRAFTS, Writer, literal_cues, sarcastic_cues
from onmt_sarcasm.rewriter.passage import Passage
from onmt_sarcasm.rewriter.system import MOST_CHARACTERS, Rewriter, fresh_tropes

# The writer's understatement is seldom sendable, so it is drafted only when asked for.
TROPES = tuple(trope for trope in DEVICES if trope != "understate")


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
        self._conversation = Conversation(self.name, (model or SHIPPED) / "talker", self._large)

    def _after(self, turns: Sequence[tuple[str, str]]) -> Self:
        own = copy(self)
        own._context = earlier_turns(turns)
        return own

    def _mock(self, style: Style, text: str, seed: int, n: int) -> Result:
        turn = self._conversation.sarcastic_turn(text, self._context, style.tone, seed, n)
        return turn or super()._mock(style, text, seed, n)

    def _interpret(self, text: str, seed: int, n: int) -> Result:
        return self._conversation.literal_turn(text, self._context, seed, n) or super()._interpret(text, seed, n)

    def _reply_in(self, style: Style) -> Rewrite:
        reply = partial(self._conversation.reply, context=self._context, tone=style.tone)
        return lambda texts, seed, n: side_by_side(partial(reply, seed=seed, n=n), texts)

    def _sarcastic(self, passage: Passage, style: Style, used: set[str], rng: Random, n: int) -> list[Draft]:
        default = super()._sarcastic(passage, style, used, rng, 1)[0]
        tropes = fresh_tropes(style if style.tropes else Style(tropes=TROPES), used)
        rivals = [] if style.tone or (style.tropes and default.tag == WRAP) else [default]
        cues = partial(sarcastic_cues, tropes, style.tone, DRAFTS, rng)
        return self._contest(passage.original, "sarcastic", cues, rivals, rng, n) or [default]

    def _literal(self, passage: Passage, rng: Random, n: int) -> list[Draft]:
        default = super()._literal(passage, rng, 1)[0]
        rivals = [] if default.tag == WRAP else [default]
        return self._contest(passage.original, "literal", literal_cues, rivals, rng, n) or [default]

    def _contest(
        self, text: str, style: str, cues: Callable[[], list[Cue]], rivals: list[Draft], rng: Random, n: int
    ) -> list[Draft]:
        if len(as_read(text).text) > MOST_CHARACTERS:
            return []
        rank = partial(self._ranker.ranked, text, rivals=rivals, style=style)
        return self._large.contest(text, cues, rng, n, self._context, rank, rivals)
