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
from onmt_sarcasm.rewriter.checks import passes
from onmt_sarcasm.rewriter.choosing import WRAP
from onmt_sarcasm.rewriter.large.prompts import MEANING, REPLY, Cue, as_read, earlier_turns
from onmt_sarcasm.rewriter.large.ranking import Ranker
from onmt_sarcasm.rewriter.large.writer import Writer, sarcastic_cues
from onmt_sarcasm.rewriter.passage import Passage
from onmt_sarcasm.rewriter.system import MOST_CHARACTERS, Rewriter, as_typed, fresh_tropes
from onmt_sarcasm.text import english, facts

DRAFTS, LITERAL_DRAFTS = 8, 5
# The writer's understatement is seldom sendable, so it is drafted only when asked for.
TROPES = tuple(trope for trope in DEVICES if trope != "understate")
REPLY_TROPES = ("praise", "question", "benefit", "hyperbole", "ideal")


def is_sound(read: Passage, draft: str, style: str, context: str = "") -> bool:
    if style != "reply":
        return passes(read, draft, keep_hashtags=style == "sarcastic")
    says_something = english.words(draft) not in ([], english.words(read.text))
    return says_something and facts.adds_none(f"{context} {read.text}", draft)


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

    def _after(self, turns: Sequence[tuple[str, str]]) -> Self:
        own = copy(self)
        own._context = earlier_turns(turns)
        return own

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
        found = self._contest(end, lambda: sarcastic_cues(REPLY_TROPES, style.tone, DRAFTS, rng, [REPLY]), [], rng, n)
        if not found:
            return Result(text, "", self.name, "failed", "no reply passed the checks; try another seed")
        best, *others = (draft.text for draft in found[:n])
        return Result(text, best, self.name, alternatives=others, trace={"device": found[0].tag})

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
