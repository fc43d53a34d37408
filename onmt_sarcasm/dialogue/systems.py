"""The four methods as systems: a sentence is a dialogue of one turn."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from onmt_sarcasm.base import System
from onmt_sarcasm.dialogue.rewriter import DialogueRewriter
from onmt_sarcasm.io.result import Result

SPEAKER = "Speaker"


@lru_cache(maxsize=1)
def _shared(model: Path | None) -> DialogueRewriter:
    """One copy of the model serves all four. ``System`` has done the declining."""
    return DialogueRewriter(model and model.as_posix(), decline=False)


class _Chat(System):
    english_only = True

    def __init__(self, model: Path | None = None, decline: bool = True) -> None:
        super().__init__(model, decline)
        self._rewriter = _shared(model)

    def rewrite(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        return self._towards("sarcastic", texts, seed, n)

    def rewrite_literally(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        return self._towards("literal", texts, seed, n)

    def _towards(self, style: str, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        dialogues = [[{"speaker": SPEAKER, "text": text}] for text in texts]
        method = self.name.replace("_", "-")
        samples = [self._rewriter.rewrite(dialogues, style=style, method=method, seed=seed + k) for k in range(n)]
        results = []
        for own in zip(*samples, strict=True):
            good = [result for result in own if result.status == "ok"]
            outputs = list(dict.fromkeys(result.output for result in good))
            results.append(replace((good or own)[0], system=self.name, alternatives=outputs[1:]))
        return results


class ZeroShot(_Chat):
    name = "zero_shot"


class FewShot(_Chat):
    name = "few_shot"


class TwoHop(_Chat):
    name = "two_hop"


class TwoHopFewShot(_Chat):
    name = "two_hop_few_shot"
