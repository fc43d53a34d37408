"""The `rewriter_large` system: the default's choice of passages, with the critic's choice among both models' drafts."""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

from onmt_sarcasm.base import Style
from onmt_sarcasm.engines.embedded.model import Draft
from onmt_sarcasm.rewriter.checks import passes
from onmt_sarcasm.rewriter.choosing import WRAP
from onmt_sarcasm.rewriter.large.adapters import SHIPPED
from onmt_sarcasm.rewriter.large.critic import Critic
from onmt_sarcasm.rewriter.large.prompts import MEANING, Cue, as_read
from onmt_sarcasm.rewriter.large.writer import Writer, sarcastic_cues
from onmt_sarcasm.rewriter.passage import Passage
from onmt_sarcasm.rewriter.system import MOST_CHARACTERS, Rewriter, as_typed, fresh_tropes

DRAFTS, LITERAL_DRAFTS = 6, 4


class LargeRewriter(Rewriter):
    name = "rewriter_large"
    batch_size = 2
    _has_tones = True

    def __init__(self, model: Path | None = None, decline: bool = True) -> None:
        super().__init__(None, decline)
        self.model = model
        self._large = Writer((model or SHIPPED) / "writer")
        self._critic = Critic((model or SHIPPED) / "critic")

    def _sarcastic(self, passage: Passage, style: Style, used: set[str], rng: Random, n: int) -> list[Draft]:
        default, tropes = super()._sarcastic(passage, style, used, rng, 1)[0], fresh_tropes(style, used)
        rivals = [] if style.tone or (style.tropes and default.tag == WRAP) else [default]
        found = self._contest(passage, lambda: sarcastic_cues(tropes, style.tone, DRAFTS, rng), rivals, rng, n)
        return found or [default]

    def _literal(self, passage: Passage, rng: Random, n: int) -> list[Draft]:
        default = super()._literal(passage, rng, 1)[0]
        rivals = [] if default.tag == WRAP else [default]
        return self._contest(passage, lambda: [Cue(MEANING)] * LITERAL_DRAFTS, rivals, rng, n) or [default]

    def _contest(
        self, passage: Passage, cues: Callable[[], list[Cue]], rivals: list[Draft], rng: Random, n: int
    ) -> list[Draft]:
        """Return the sound drafts, best first. Asking for more than one never changes the first."""
        read, asked = as_read(passage.original), cues()
        if len(read.text) > MOST_CHARACTERS:
            return []
        literal = asked[0].kind == MEANING

        def ranked(drafts: Sequence[Draft]) -> list[Draft]:
            distinct = {draft.text: draft for draft in drafts}
            merits = self._critic.merits(passage.original, list(distinct), literal) if distinct else []
            return [distinct[text] for _, text in sorted(zip(merits, distinct, strict=True), reverse=True)]

        def sound(own: list[Cue]) -> list[Draft]:
            drafts = [draft for _, draft in self._large.draft(read.text, own, rng)]
            return as_typed(read, [draft for draft in drafts if passes(read, draft.text, not literal)])

        found = ranked([*(sound(asked) or sound(cues())), *rivals])
        if n > max(1, len(found) // 2) and found:
            others = ranked([*found, *sound(cues())])
            found[1:] = [draft for draft in others if draft.text != found[0].text]
        return found
