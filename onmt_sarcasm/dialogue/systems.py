"""The four methods as systems: a sentence is a dialogue of one turn."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock

from onmt_sarcasm.base import Rewrite, Style, System
from onmt_sarcasm.dialogue.methods import Job
from onmt_sarcasm.dialogue.results import as_result
from onmt_sarcasm.dialogue.sampling import Sample, Sampler, Standing
from onmt_sarcasm.dialogue.settings import REPLY, Settings
from onmt_sarcasm.dialogue.turns import Turn
from onmt_sarcasm.io.result import Result

SPEAKER = "Speaker"
_sharing = Lock()


@lru_cache(maxsize=1)
def _local(model: str, cache: Path | None) -> Sampler:
    """One copy of a local model serves all four."""
    return Sampler(Settings(model), cache=cache)


class Chat(System):
    english_only = True
    _thread_safe = True

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        decline: bool = True,
        *,
        base_url: str | None = None,
        cache: str | os.PathLike[str] | None = None,
        thinking: bool = True,
    ) -> None:
        super().__init__(None if model is None else Path(model), decline)
        settings = Settings.of(model.as_posix() if isinstance(model, Path) else model, base_url, thinking=thinking)
        store, self.method = None if cache is None else Path(cache).absolute(), self.name.replace("_", "-")
        with _sharing:
            self.sampler = _local(settings.model, store) if base_url is None else Sampler(settings, cache=store)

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
        return [self._result(job, own[:n]) for job, own in zip(jobs, self.sampler.run(jobs, n=n), strict=True)]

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
