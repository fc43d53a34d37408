"""The talker: a writer for replies and dialogue turns, which also says whether a turn is sarcastic."""

import math
from collections.abc import Callable
from random import Random

from onmt_sarcasm.engines.embedded.model import Draft
from onmt_sarcasm.rewriter.large.checks import is_sound
from onmt_sarcasm.rewriter.large.prompts import IS_SARCASTIC, NO, YES, Cue, as_read
from onmt_sarcasm.rewriter.large.writer import Writer
from onmt_sarcasm.rewriter.system import as_typed


class Talker(Writer):
    temperature = 0.3

    def ranked(self, text: str, cues: Callable[[], list[Cue]], rng: Random, n: int, context: str = "") -> list[Draft]:
        """Return the distinct sound drafts, likeliest first. Asking for more than one never changes the first."""
        read = as_read(text)

        def sound() -> list[Draft]:
            written = self.draft(read.text, cues(), rng, context)
            drafts = [draft for cue, draft in written if is_sound(read, draft.text, cue.style, context)]
            return sorted(as_typed(read, drafts), key=lambda draft: -draft.likelihood)

        def distinct(drafts: list[Draft]) -> list[Draft]:
            return list({draft.text: draft for draft in drafts}.values())

        found = distinct(sound() or sound())
        return distinct(found + sound()) if 0 < len(found) < n else found

    def chance_of_sarcasm(self, text: str, context: str) -> float:
        """Yes and no share nearly all the probability, so the likelier gives the other's too."""
        question = [self._encode(IS_SARCASTIC)]
        [([token], [log_prob])] = self._model.write(
            self._prompt(text, context), question, ends=[self._start], limit=1, temperature=0, top_k=1, seed=0
        )
        chance = math.exp(log_prob)
        return {YES: chance, NO: 1 - chance}.get(self._tokenizer.decode([token]), 0.5)
