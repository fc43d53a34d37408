"""The four methods as systems: a sentence is a dialogue of one turn."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock
from typing import Any

from onmt_sarcasm.base import Rewrite, Style, System
from onmt_sarcasm.dialogue.methods import Job
from onmt_sarcasm.dialogue.results import as_result
from onmt_sarcasm.dialogue.sampling import Sample, Sampler, Standing
from onmt_sarcasm.dialogue.settings import REPLY
from onmt_sarcasm.dialogue.turns import Turn
from onmt_sarcasm.io.result import Result

SPEAKER = "Speaker"
_sharing = Lock()
# One copy of a local model serves all four.
_shared: Callable[..., Sampler] = lru_cache(maxsize=1)(Sampler)


class Chat(System):
    english_only = True
    _thread_safe = True

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        decline: bool = True,
        samples: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__(None if model is None else Path(model), decline)
        self.method, self.samples = self.name.replace("_", "-"), samples
        with _sharing:
            self.sampler = (Sampler if options.get("base_url") or options.get("cache") else _shared)(model, **options)

    def rewrite(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        return self._towards("sarcastic", None, texts, seed, n)

    def rewrite_literally(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        return self._towards("literal", None, texts, seed, n)

    def _rewrite_in(self, style: Style) -> Rewrite:
        if style.tropes:
            return super()._rewrite_in(Style(style.tropes))
        return partial(self._towards, "sarcastic", style.tone)

    def _reply_in(self, style: Style) -> Rewrite:
        return partial(self._towards, REPLY, style.tone)

    def _towards(self, style: str, tone: str | None, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        jobs = [Job((Turn(SPEAKER, text),), style, self.method, seed, tone) for text in texts]
        return [
            self._result(job, own[:n]) for job, own in zip(jobs, self.sampler.run(jobs, self.samples, n), strict=True)
        ]

    def _result(self, job: Job, samples: Sequence[Sample]) -> Result:
        """As with our own models, only a draft that passes the hard checks is an output."""
        result = replace(as_result(job, samples[0]), system=self.name)
        if samples[0].standing in (Standing.ALTERED, Standing.UNCHANGED):
            reason = f"{result.trace['notice']}; try another seed or a larger model"
            return replace(result, output="", status="failed", reason=reason)
        return replace(result, alternatives=[sample.outcome.text for sample in samples[1:] if not sample.standing])


class ZeroShot(Chat):
    name = "zero_shot"


class FewShot(Chat):
    name = "few_shot"


class TwoHop(Chat):
    name = "two_hop"


class TwoHopFewShot(Chat):
    name = "two_hop_few_shot"
