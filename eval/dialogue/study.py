"""Generating, judging and scoring. Every call goes through the cache, so a stopped study resumes."""

import sys
from collections import Counter
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

from eval.dialogue.cases import Case, mustard
from eval.dialogue.judging import ModelJudge
from eval.dialogue.lines import DIRECTIONS, Line
from eval.dialogue.recipe import Recipe
from onmt_sarcasm.dialogue.failures import REASONS
from onmt_sarcasm.dialogue.methods import Job, Methods
from onmt_sarcasm.dialogue.prompting import Prompts
from onmt_sarcasm.dialogue.replies import is_complete
from onmt_sarcasm.dialogue.settings import METHODS, STYLES, Settings
from onmt_sarcasm.engines.cache import Cache
from onmt_sarcasm.engines.chat import Backend

VERSION = 1
OVERALL = "overall"
# Each two-hop method, and the one that differs from it only in lacking hop one.
CONTRASTS = {"two-hop": "zero-shot", "two-hop-few-shot": "few-shot"}


def run(recipe: Recipe, cache: Path) -> dict[str, Any]:
    """Return the study's record."""
    prompts, store = Prompts(recipe.prompts), Cache(cache)
    cases = mustard(prompts.examples, recipe.dialogues)
    generator = _open(recipe.generator, store)
    judge = generator if recipe.judge == recipe.generator else _open(recipe.judge, store)
    models = {"generator": generator.identity, "judge": judge.identity}
    lines = generate(Methods(generator, prompts, recipe.generator), cases, recipe.runs, recipe.one_way)
    del generator  # A local model's memory is needed for the next.
    _say("judging")
    verdicts = ModelJudge(judge, recipe.judge.max_tokens)
    verdicts.classify(lines, cases)
    verdicts.rate(lines)
    counts = dict(verdicts.counts)
    del judge, verdicts
    _say("scoring")
    from eval.dialogue.measures import add_scores, panel  # These take seconds to import.

    missing = add_scores(lines, recipe.dialogrpt)
    settings = {"temperature": recipe.generator.temperature, "max_tokens": recipe.generator.max_tokens}
    return {
        "version": VERSION,
        **models,
        "self_judged": recipe.self_judged,
        "our_judges": panel(2).name,
        "settings": {"dialogues": len(cases), "runs": recipe.runs, "one_way": recipe.one_way, **settings},
        "missing": missing,
        "judge_counts": counts,
        **summary(lines),
        "lines": [line.record() for line in lines],
    }


def generate(methods: Methods, cases: Sequence[Case], runs: int, one_way: bool) -> list[Line]:
    """Take one sample of each output in each run, whose number is the seed."""
    turns = {style: cycle(STYLES) for style in STYLES}
    targets = [(case, style) for case in cases for style in ([next(turns[case.style])] if one_way else STYLES)]
    plan, lines = [(*target, method) for target in targets for method in METHODS], []
    for number in range(1, runs + 1):
        _say(f"run {number} of {runs}: {len(plan):,} outputs")
        outcomes = methods.run([Job(case.dialogue, style, method, number) for case, style, method in plan])
        lines += [Line(*own, number, outcome) for own, outcome in zip(plan, outcomes, strict=True)]
    return lines


def summary(lines: Sequence[Line]) -> dict[str, Any]:
    from eval.dialogue.measures import figures

    scopes = {OVERALL: lines} | {name: [line for line in lines if line.direction == name] for name in DIRECTIONS}
    table = {
        scope: {method: figures([line for line in own if line.method == method]) for method in METHODS}
        for scope, own in scopes.items()
        if own
    }
    overall = table[OVERALL]
    analyses = {(line.case, line.run): line.outcome.analysis for line in lines if line.method in CONTRASTS}
    complete = sum(is_complete(notes or "", case.dialogue) for (case, _), notes in analyses.items())
    return {
        "figures": {
            scope: {method: {name: figure.record() for name, figure in row.items()} for method, row in rows.items()}
            for scope, rows in table.items()
        },
        "contrasts": {
            f"{two} − {one}": {name: figure.against(overall[one][name]) for name, figure in overall[two].items()}
            for two, one in CONTRASTS.items()
        },
        "failures": {method: {style: _failures(lines, method, style) for style in STYLES} for method in METHODS},
        "analyses": {"all": len(analyses), "complete": complete},
        "shortened": sum(line.outcome.dropped > 0 for line in lines),
    }


def _failures(lines: Sequence[Line], method: str, style: str) -> dict[str, list[int]]:
    """Return the count of each kind in each run."""
    counts = Counter((line.outcome.failure, line.run) for line in lines if (line.method, line.style) == (method, style))
    runs = sorted({line.run for line in lines})
    return {kind: [counts[kind, number] for number in runs] for kind in REASONS}


def _open(settings: Settings, cache: Cache) -> Backend:
    backend = settings.backend()
    backend.cache = cache
    return backend


def _say(message: str) -> None:
    print(f"study: {message}", file=sys.stderr, flush=True)
