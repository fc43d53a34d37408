"""The local backend beside plain transformers, on the same prompts in one process."""

import gc
import resource
import sys
import time

from eval.dialogue.recipe import Recipe
from eval.tables.results import Grid
from eval.testsets import complaints
from onmt_sarcasm.dialogue.methods import Job, Methods
from onmt_sarcasm.dialogue.prompting import Prompts
from onmt_sarcasm.dialogue.systems import SPEAKER
from onmt_sarcasm.dialogue.turns import Turn
from onmt_sarcasm.engines.local.backend import Local
from onmt_sarcasm.engines.local.plain import BATCH
from onmt_sarcasm.errors import SarcasmError


def compare(recipe: Recipe) -> Grid:
    """Time one batch of three-shot sentences with no cache. Ours goes first, so that the peak of memory is its own."""
    settings, prompts = recipe.generator, Prompts(recipe.prompts)
    if settings.base_url is not None:
        raise SarcasmError("this recipe's generator is on a server. Choose one with a local model.")
    jobs = [Job((Turn(SPEAKER, text),), "sarcastic", "few-shot", 1) for text in complaints().sources[:BATCH]]
    seconds, rows = [], []
    for name, plainly in (("ours", False), ("plain transformers", True)):
        start = time.perf_counter()
        backend = Local(settings.model, settings.context, plainly)
        backend.engine or backend.model  # noqa: B018
        loaded = time.perf_counter()
        outcomes = Methods(backend, prompts, settings).run(jobs)
        seconds.append((time.perf_counter() - loaded) / len(jobs))
        written = sum(len(outcome.reply.text.split()) for outcome in outcomes)
        figures = (f"{value:.2f}" for value in (loaded - start, seconds[-1], _peak_gigabytes()))
        rows.append([name, backend.identity["numbers"], str(written), *figures])
        del backend
        gc.collect()
    header = ["backend", "numbers", "words written", "s to load", "s a sentence", "peak GB so far"]
    return Grid(f"{len(jobs)} few-shot rewrites: {seconds[1] / seconds[0]:.1f} times as fast", header, rows)


def _peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
