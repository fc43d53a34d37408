"""SarcasmBot as a system: analyse the text, select a generator, and draw from its replies."""

import random
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from onmt_sarcasm.base import System
from onmt_sarcasm.baselines.sarcasmbot.analyser import Analyser
from onmt_sarcasm.baselines.sarcasmbot.selector import select
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.result import Result


class SarcasmBot(System):
    """Replies to a text as a chatbot would, and does not rewrite it."""

    name = "sarcasmbot"
    english_only = True

    def __init__(self, model: Path | None = None, decline: bool = True) -> None:
        super().__init__(model, decline)
        if model:
            raise SarcasmError("'sarcasmbot' has no weights to replace. Drop --model.")
        self._analyse = Analyser()

    def rewrite(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        return [self._reply(text, random.Random(f"{seed} {text}"), n) for text in texts]

    def _reply(self, text: str, rng: random.Random, n: int) -> Result:
        analysis = self._analyse(text)
        generator = rng.choice(select(analysis))
        replies = generator(analysis)
        rng.shuffle(replies)
        trace = {"generator": generator.__name__, **asdict(analysis), "names": ", ".join(analysis.names) or None}
        return Result(text, replies[0], self.name, alternatives=replies[1:n], trace=trace)
