"""One test set's scored rows, laid out as grids of text that every format shares."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from scipy.stats import spearmanr

from eval.grades import SENDABLE, Graded
from eval.paper import PRINTED
from eval.resampling import interval
from eval.scoring import VERSION, Scores, score
from eval.tables.rows import Row
from eval.testsets import TestSet
from onmt_sarcasm.text.normalise import tidy

NOT_RUN = "not run"
_PERCENT = (
    "sendable",
    "quality",
    "joint",
    "sarcasm",
    "meaning",
    "fluency",
    "copy_rate",
    "wrap_rate",
    "stock_phrase_rate",
    "distinct2",
)
# A reading speaks for a row while this share of the outputs that were read are still the row's.
_SAME_OUTPUTS = 0.9
_OVERLAP = ("bleu2", "meteor", "rouge_l", "similarity", "wl")
_RATED = {"sarcasm": "sarcasm", "meaning": "adequacy", "fluency": "fluency"}


@dataclass(frozen=True)
class Grid:
    title: str
    header: list[str]
    rows: list[list[str]]


def _reading(test: TestSet, row: Row, readings: Sequence[Graded]) -> dict[str, float] | None:
    """Return the share that blind readers found sendable, and of how many lines, if they read this row's outputs."""
    own = [one for one in readings if one.system == row.name]
    read = {one.origin[1]: one for one in own if one.origin and one.origin[0] == test.name}
    if not any(one.output for one in read.values()) or not row.outputs or max(read) >= len(row.outputs):
        return None
    # A text that was declined in the reading is rewritten in a table.
    same = fmean(one.output == tidy(row.outputs[line]) for line, one in read.items() if one.output)
    share = fmean(one.share(SENDABLE) for one in read.values())
    return {"sendable": share, "lines": len(read)} if same >= _SAME_OUTPUTS else None


class Results:
    def __init__(self, test: TestSet, rows: list[Row], judges: int = 2, readings: Sequence[Graded] = ()) -> None:
        self.test, self.rows = test, rows
        self.scores: dict[str, Scores] = {
            row.label: score(
                test.sources, row.outputs, test.references, test.direction, test.groups, row.kind != "published", judges
            )
            for row in rows
            if row.outputs is not None
        }
        first = next(iter(self.scores.values()))
        self.signature = first.signature
        self.lead, *self._others = (name for name in _PERCENT if name in first.corpus)
        self.readers = {row.label: found for row in rows if (found := _reading(test, row, readings))}
        self._tested = [row.label for row in rows if row.kind in ("ours", "yours") and row.outputs is not None]

    def correlations(self) -> dict[str, float]:
        """Return Spearman's correlation of each judge with the paper's raters, over its nine systems."""
        published = [row for row in self.rows if row.kind == "published"]
        with warnings.catch_warnings(action="ignore"):  # A constant column has no correlation, and gives NaN.
            return {
                name: float(
                    spearmanr(
                        [self.scores[row.label][name] for row in published],
                        [getattr(PRINTED[row.name], rated) for row in published],
                    ).statistic
                )
                for name, rated in _RATED.items()
                if published
            }

    def grids(self) -> list[Grid]:
        judged = [[row.label, *self._judged(row)] for row in self.rows]
        readers = ["blind readers, model-labelled (of lines)"] if self.readers else []
        header = ["outputs", f"{self.lead} (95% interval)", *readers, *self._others, "empty"]
        grids = [Grid("The judges' scores, in percent", header, judged)]
        if self.test.references:
            title = "The paper's metrics, with its own figures in brackets; similarity stands in for SkipThought"
            grids.append(Grid(title, ["outputs", *_OVERLAP], [[r.label, *self._overlap(r)] for r in self.rows]))
        tests = [[other, *(self._paired(label, other) for label in self._tested)] for other in self.scores]
        title = f"Each column's {self.lead} less each row's, in points, with p"
        grids.append(Grid(title, ["outputs", *self._tested], tests))
        if correlations := self.correlations():
            cells = [[name, _RATED[name], f"{rho:.2f}"] for name, rho in correlations.items()]
            title = "Rank correlation with the paper's human raters, over its nine systems"
            grids.append(Grid(title, ["score", "rating", "Spearman"], cells))
        return grids

    def record(self) -> dict[str, Any]:
        rows = []
        for row in self.rows:
            entry: dict[str, Any] = {"name": row.name, "kind": row.kind}
            if scores := self.scores.get(row.label):
                entry |= scores.record() | {"outputs": row.outputs}
                if row.label in self.readers:
                    entry["model_labelled_reading"] = self.readers[row.label]
                if row.label in self._tested:
                    entry["against"] = {k: scores.against(v) for k, v in self.scores.items() if k != row.label}
            rows.append(entry if scores else entry | {"not_run": row.note})
        return {"version": VERSION, "test_set": self.test.name, "signature": self.signature, "rows": rows}

    def _judged(self, row: Row) -> list[str]:
        if not (scores := self.scores.get(row.label)):
            return [NOT_RUN] + [""] * (bool(self.readers) + len(self._others) + 1)
        low, high = interval(100 * scores.draws[self.lead])
        cells = [f"{100 * scores[self.lead]:.1f} ({low:.0f}-{high:.0f})"]
        if self.readers:
            reading = self.readers.get(row.label)
            cells.append(f"{100 * reading['sendable']:.0f} ({reading['lines']})" if reading else "")
        return [*cells, *(f"{100 * scores[name]:.1f}" for name in self._others), str(scores.empty)]

    def _overlap(self, row: Row) -> list[str]:
        if not (scores := self.scores.get(row.label)):
            return [NOT_RUN] + [""] * (len(_OVERLAP) - 1)
        cells = [
            "no Java" if scores.corpus[name] is None else f"{scores[name]:.{1 if name == 'wl' else 3}f}"
            for name in _OVERLAP
        ]
        if row.kind == "published":
            return [f"{cell} ({printed:g})" for cell, printed in zip(cells, PRINTED[row.name], strict=False)]
        return cells

    def _paired(self, label: str, other: str) -> str:
        test = self.scores[label].against(self.scores[other])[self.lead]
        return "" if label == other else f"{100 * test['difference']:+.1f} ({test['p']:.3f})"
