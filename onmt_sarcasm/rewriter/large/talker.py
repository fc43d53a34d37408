"""The talker: a writer for replies and dialogue turns, which also says whether a turn is sarcastic."""

import math
from random import Random

from onmt_sarcasm.rewriter.large.prompts import IS_SARCASTIC, NO, REPLY, SARCASM, YES, Cue
from onmt_sarcasm.rewriter.large.writer import Writer, sarcastic_cues

_DRAFTS = 6
# It learnt `understate` and `flip` as a few idioms, which go wrong far less often than its own inventions.
_TROPES = {REPLY: ("understate", "question", "praise"), SARCASM: ("understate", "flip")}


def talker_cues(kind: str, tone: str | None, rng: Random, count: int = _DRAFTS) -> list[Cue]:
    return sarcastic_cues(_TROPES[kind], tone, count, rng, [kind])


class Talker(Writer):
    temperature = 0.3

    def chance_of_sarcasm(self, text: str, context: str) -> float:
        """Yes and no share nearly all the probability, so the likelier gives the other's too."""
        question = [self._encode(IS_SARCASTIC)]
        [([token], [log_prob])] = self._model.write(
            self._prompt(text, context), question, ends=[self._start], limit=1, temperature=0, top_k=1, seed=0
        )
        chance = math.exp(log_prob)
        return {YES: chance, NO: 1 - chance}.get(self._tokenizer.decode([token]), 0.5)
