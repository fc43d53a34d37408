"""The measures that need no chat model, and each method's figures over runs and dialogues."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from eval import resampling
from eval.dialogue.dialogrpt import dialogrpt
from eval.dialogue.lines import Line
from eval.judges.embedding import embedder
from eval.metrics.overlap import bleu, lowercase
from eval.scoring import panel
from onmt_sarcasm.dialogue.replies import words
from onmt_sarcasm.errors import SarcasmError


def add_scores(lines: Sequence[Line], ranker: str | None) -> dict[str, str]:
    """Score each line, a failed one as 0. Return the reason for each measure that could not be had."""

    def add(name: str, values: Iterable[float]) -> None:
        for line, value in zip(lines, values, strict=True):
            line.scores[name] = 0.0 if line.outcome.failure else float(value)

    outputs = [line.outcome.text for line in lines]
    originals = [line.case.dialogue[-1].text for line in lines]
    contexts = [tuple(turn.text for turn in line.case.dialogue[:-1]) for line in lines]
    judged = panel(2)(originals, outputs)
    sarcastic = judged["sarcasm"] >= panel(2).thresholds["sarcasm"]
    add("our_accuracy", sarcastic == np.array([line.style == "sarcastic" for line in lines]))
    add("our_meaning", judged["meaning"])
    add("sbert", embedder().cosines(list(map(" ".join, contexts)), outputs))
    add("unchanged", (words(output) == words(original) for output, original in zip(outputs, originals, strict=True)))
    for line in lines:
        line.scores["failed"] = float(line.outcome.failure is not None)
    if ranker is None:
        return {"dialogrpt": "the recipe leaves it out."}
    try:
        add("dialogrpt", dialogrpt(ranker, contexts, outputs))
    except SarcasmError as error:
        return {"dialogrpt": str(error)}
    return {}


@dataclass(frozen=True)
class Figure:
    """A measure in each run, and its mean over the runs on each resample of the dialogues."""

    runs: list[float]
    draws: np.ndarray

    @property
    def mean(self) -> float:
        return float(np.mean(self.runs))

    @property
    def deviation(self) -> float | None:
        return float(np.std(self.runs, ddof=1)) if len(self.runs) > 1 else None

    def record(self) -> dict[str, object]:
        interval = resampling.interval(self.draws)
        return {"mean": self.mean, "deviation": self.deviation, "interval": interval, "runs": self.runs}

    def against(self, other: "Figure") -> dict[str, object]:
        gap, drawn = self.mean - other.mean, self.draws - other.draws
        return {"difference": gap, "interval": resampling.interval(drawn), "p": resampling.p_value(gap, drawn)}


def figures(lines: Sequence[Line]) -> dict[str, Figure]:
    """Sum up one method's lines. A dialogue's lines are resampled together, alike in every run and method."""
    values: dict[str, list[float]] = {}
    draws: dict[str, list[np.ndarray]] = {}
    for run in sorted({line.run for line in lines}):
        own = [line for line in lines if line.run == run]
        references = [[lowercase(line.case.dialogue[-1].text)] for line in own]
        measures = {"bleu4": bleu([lowercase(line.outcome.text) for line in own], references)["bleu4"]}
        measures |= {name: resampling.mean_of([line.scores[name] for line in own]) for name in own[0].scores}
        for name, measure in measures.items():
            values.setdefault(name, []).append(measure.value())
            draws.setdefault(name, []).append(measure.draws([line.case.id for line in own]))
    return {name: Figure(values[name], np.mean(draws[name], 0)) for name in values}
