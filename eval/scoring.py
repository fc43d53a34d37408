"""Scoring one system's outputs: every metric, with intervals, paired tests and a signature."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from eval import resampling
from eval.judges.embedding import similarity
from eval.judges.panel import SHIPPED, Panel
from eval.judges.pretrained import plain
from eval.metrics.overlap import NO_JAVA, References, overlap_measures
from eval.metrics.surface import distinct, surface_measures
from eval.resampling import Measure, mean_of

# Raise this with any change to a metric's code that can change a score, and rescore every table.
VERSION = 1
JUDGED = ("sarcasm", "meaning", "fluency")


@dataclass(frozen=True)
class Scores:
    corpus: dict[str, float | None]
    lines: list[dict[str, Any]]
    draws: dict[str, np.ndarray]
    empty: int
    signature: str
    unreferenced: int = 0

    def __getitem__(self, metric: str) -> float:
        value = self.corpus[metric]
        return float("nan") if value is None else value

    def against(self, other: "Scores") -> dict[str, dict[str, float]]:
        """Test each metric against that of other outputs for the same inputs."""
        differences = {name: self[name] - other[name] for name in self.draws}
        return {
            name: {"difference": gap, "p": resampling.p_value(gap, self.draws[name] - other.draws[name])}
            for name, gap in differences.items()
        }

    def record(self) -> dict[str, Any]:
        unreferenced = {"no_reference": self.unreferenced} if self.unreferenced else {}
        return {
            "version": VERSION,
            "corpus": self.corpus,
            "intervals": {name: resampling.interval(draws) for name, draws in self.draws.items()},
            "counts": {"lines": len(self.lines), "empty": self.empty} | unreferenced,
            "missing": {name: NO_JAVA for name, value in self.corpus.items() if value is None},
            "signature": self.signature,
            "lines": self.lines,
        }


@cache
def panel(judges: int) -> Panel:
    """Return the committed first or second judges, loaded once."""
    if judges == 1:
        from eval.judges.first import FirstPanel

        return FirstPanel(SHIPPED)
    from eval.judges.second import SecondPanel

    return SecondPanel(SHIPPED / "second")


def line_scores(
    sources: Sequence[str], outputs: Sequence[str], direction: str = "sarcastic", judges: int = 2
) -> dict[str, list[float]]:
    """Return each line's scores by the judges, and its similarity."""
    scores = panel(judges)(sources, outputs, direction) | {"similarity": similarity(sources, outputs)}
    return {name: values.tolist() for name, values in scores.items()}


def score(
    sources: Sequence[str],
    outputs: Sequence[str],
    references: References | None = None,
    direction: str = "sarcastic",
    groups: Sequence[Hashable] | None = None,
    lower: bool = False,
    judges: int = 2,
) -> Scores:
    """``references`` holds a list for each line. Lines of one group are resampled together.

    ``lower`` makes the overlap metrics ignore case and punctuation, as all the others do.
    """
    judged = line_scores(sources, outputs, direction, judges)
    worded = np.array([bool(plain(output)) for output in outputs])
    passes = {name: np.array(judged[name]) >= panel(judges).thresholds[name] for name in JUDGED}
    if direction == "literal":
        passes["sarcasm"] = ~passes["sarcasm"] & worded
    joint = np.logical_and.reduce(list(passes.values()))

    measures: dict[str, Measure | None] = {name: mean_of(judged.pop(name)) for name in ["sendable"] if name in judged}
    measures |= overlap_measures(outputs, references, lower) if references else {}
    measures |= {name: mean_of(values) for name, values in judged.items()}
    measures |= {f"{name}_pass": mean_of(passed) for name, passed in passes.items()}
    measures |= {"joint": mean_of(joint), **surface_measures(sources, outputs)}
    shown = [name for name in ("quality", *JUDGED) if name in judged]
    lines = [{name: judged[name][i] for name in shown} | {"joint": bool(joint[i])} for i in range(len(outputs))]
    return Scores(
        {name: measure.value() if measure else None for name, measure in measures.items()} | distinct(outputs),
        lines,
        {name: measure.draws(groups or range(len(lines))) for name, measure in measures.items() if measure},
        int((~worded).sum()),
        _signature(panel(judges), direction, max(map(len, references or [[]])), groups is not None, lower),
        sum(not own for own in references or ()),
    )


def _signature(judges: Panel, direction: str, references: int, grouped: bool, lower: bool) -> str:
    parts = {
        "eval": VERSION,
        "judges": judges.name,
        "thresholds": ",".join(str(judges.thresholds[name]) for name in JUDGED),
        "direction": direction,
        "refs": references,
        "overlap": "lowercase" if lower else "as-is",
        "coco": version("pycocoevalcap"),
        "vader": version("vaderSentiment"),
        "bootstrap": f"{resampling.DRAWS},seed{resampling.SEED},{'groups' if grouped else 'lines'}",
    }
    return "|".join(f"{name}:{value}" for name, value in parts.items())
