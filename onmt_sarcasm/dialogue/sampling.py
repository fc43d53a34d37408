"""For users, several samples of a turn: checked, drawn again while none is sound, and ranked by the critic."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from onmt_sarcasm.dialogue.methods import Job, Methods, Outcome
from onmt_sarcasm.dialogue.prompting import Prompts
from onmt_sarcasm.dialogue.replies import words
from onmt_sarcasm.dialogue.settings import REPLY, Settings
from onmt_sarcasm.engines.cache import Cache
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.systems import ENGINE
from onmt_sarcasm.text import facts

if TYPE_CHECKING:
    from onmt_sarcasm.engines.local.critic import Critic

SAMPLES, _REDRAWS = 3, 2
# Servers take a seed as a 32-bit number, and some take a negative one as "any".
_SEEDS, _STRIDE = 2**31, 1_000_003


class Standing(IntEnum):
    SOUND = 0
    ALTERED = 1
    UNCHANGED = 2
    FAILED = 3


class Sample(NamedTuple):
    outcome: Outcome
    standing: Standing


@cache
def critic() -> "Critic | None":
    """Return the large rewriter's critic, if its extra is installed and its base can be had."""
    if not all(map(find_spec, ENGINE)):
        return None
    from onmt_sarcasm.engines.local.critic import Critic

    try:
        return Critic()
    except SarcasmError as error:
        print(f"warning: samples are checked but not ranked, since the critic cannot load: {error}", file=sys.stderr)
        return None


def unchanged(job: Job, outcome: Outcome) -> bool:
    return not outcome.failure and words(outcome.text) == words(job.dialogue[-1].text)


def _standing(job: Job, outcome: Outcome) -> Standing:
    if outcome.failure:
        return Standing.FAILED
    if job.style != "literal" and unchanged(job, outcome):
        return Standing.UNCHANGED
    source, output = job.dialogue[-1].text, outcome.text
    context = " ".join([*(turn.speaker for turn in job.dialogue), *(turn.text for turn in job.dialogue[:-1])])
    if job.style == REPLY:
        kept = facts.adds_none(f"{context} {source}", output)
    else:
        kept = facts.keeps_all(source, output, job.style == "sarcastic", context) and facts.keeps_spans(source, output)
    return Standing.SOUND if kept and facts.adds_no_span(f"{context} {source}", output) else Standing.ALTERED


def _worth_another(pool: Sequence[Sample]) -> bool:
    last = pool[-1].outcome
    return all(sample.standing for sample in pool) and last.reply.answered and last.failure != "refusal"


def _ranked(job: Job, pool: Sequence[Sample]) -> list[Sample]:
    """Return the distinct samples, best first. The critic chooses among those that stand best."""
    distinct = {sample.outcome.text: sample for sample in reversed(pool)}
    ordered = sorted(distinct.values(), key=lambda sample: (sample.standing, pool.index(sample)))
    best = [sample.outcome.text for sample in ordered if sample.standing == ordered[0].standing]
    if len(best) > 1 and (chooser := critic()):
        ordered[: len(best)] = [distinct[text] for text in chooser.ranked(job.dialogue[-1].text, best, job.style)]
    return ordered


class Sampler:
    """The arguments are those of ``DialogueRewriter``."""

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        base_url: str | None = None,
        prompts: str | os.PathLike[str] | None = None,
        cache: str | os.PathLike[str] | None = None,
        **others: Any,
    ) -> None:
        if model is None and base_url is not None:
            raise SarcasmError("a base URL was given but no model. Name one that the server has.")
        name = model.as_posix() if isinstance(model, Path) else Settings.model if model is None else os.fspath(model)
        settings = Settings(name, base_url, **others)
        texts, store = (
            Prompts(None if prompts is None else Path(prompts)),
            None if cache is None else Cache(Path(cache)),
        )
        backend = settings.backend()
        backend.cache = store
        self._methods = Methods(backend, texts, settings, former=store is not None)
        self._varies = bool(settings.temperature)

    def run(self, jobs: Sequence[Job], samples: int | None = None, n: int = 1) -> list[list[Sample]]:
        """Return each job's distinct samples, best first. By default it draws several if a critic can choose.

        It then draws more towards ``n`` sound ones, which never changes the first.
        """
        if samples is not None and samples < 1:
            raise SarcasmError(f"samples is {samples}. Ask for at least one.")
        pools: list[list[Sample]] = [[] for _ in jobs]
        if not self._varies:
            self._draw(jobs, pools, [1] * len(jobs))
            return pools
        self._draw(jobs, pools, [samples or (SAMPLES if jobs and critic() else 1)] * len(jobs))
        for _ in range(_REDRAWS):
            self._draw(jobs, pools, [int(_worth_another(pool)) for pool in pools])
        found = list(map(_ranked, jobs, pools))
        for _ in range(_REDRAWS):
            sound = [len({own.outcome.text for own in pool if not own.standing}) for pool in pools]
            self._draw(jobs, pools, [count and max(0, n - count) for count in sound])
        if n > 1:
            for job, pool, own in zip(jobs, pools, found, strict=True):
                own[1:] = [sample for sample in _ranked(job, pool) if sample.outcome.text != own[0].outcome.text]
        return found

    def _draw(self, jobs: Sequence[Job], pools: Sequence[list[Sample]], counts: Sequence[int]) -> None:
        """Add so many samples to each pool. Those drawn together share hop one."""
        drawn = []
        for job, pool, count in zip(jobs, pools, counts, strict=True):
            numbers = (divmod(number, SAMPLES) for number in range(len(pool), len(pool) + count))
            seeds = [(job.seed * SAMPLES + place + lap * _STRIDE) % _SEEDS for lap, place in numbers]
            drawn += [(replace(job, seed=seed, first_seed=seeds[0]), pool) for seed in seeds]
        for (job, pool), outcome in zip(drawn, self._methods.run([job for job, _ in drawn]), strict=True):
            pool.append(Sample(outcome, _standing(job, outcome)))
