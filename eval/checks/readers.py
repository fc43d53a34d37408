"""The judges against the blind readings of the test sets, whose grades are model-labelled."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import fmean

import numpy as np
from sklearn.metrics import roc_auc_score

from eval.checks import Setting
from eval.grades import LARGE_READINGS, PASSABLE, READINGS, SENDABLE, WITTY, Graded, read_grades
from eval.scoring import JUDGED, panel
from eval.tables.results import Grid

CONTROLS = ("copy", "prefix", "fixed sentence", "shuffled")
# No output of these systems was in the judges' training or calibration.
UNSEEN = ("few_shot", "rewriter_large")


def _auc(rows: Sequence[Graded], scores: np.ndarray, chosen: Callable[[Graded], bool]) -> tuple[str, int]:
    """Each reader's grade of an output is one case. Passable and empty outputs are left out."""
    own = [(row, score) for row, score in zip(rows, scores, strict=True) if chosen(row) and row.output]
    cases = [(grade >= SENDABLE, score) for row, score in own for grade in row.grades if grade != PASSABLE]
    return f"{roc_auc_score(*zip(*cases, strict=True)):.3f}", len(cases)


def _is_by(system: str, row: Graded) -> bool:
    return row.system == system


def _grids(reading: str, direction: str, rows: Sequence[Graded]) -> Iterator[Grid]:
    texts = [row.source for row in rows], [row.output for row in rows]
    first, second = (panel(judges)(*texts, direction) for judges in (1, 2))
    sarcasm = first["sarcasm"] if direction == "sarcastic" else 1 - first["sarcasm"]
    product = np.prod([sarcasm, *(first[name] for name in JUDGED[1:])], 0)
    systems = list(dict.fromkeys(row.system for row in rows))

    parts: dict[str, Callable[[Graded], bool]] = {
        "all": lambda row: True,
        "all but the controls": lambda row: row.system not in CONTROLS,
        **{f"{name} alone": partial(_is_by, name) for name in ("rewriter", *UNSEEN) if name in systems},
    }
    cells = []
    for name, chosen in parts.items():
        (quality, cases), (before, _) = (_auc(rows, scores, chosen) for scores in (second["quality"], product))
        cells.append([name, str(cases), quality, before])
    title = f"AUC of sendable against wrong, {direction} outputs of {reading}"
    yield Grid(title, ["outputs", "grades", "quality", "the first judges' product"], cells)

    cells = []
    for system in systems:
        own = [i for i, row in enumerate(rows) if row.system == system]
        passable, sendable, witty = (fmean(rows[i].share(least) for i in own) for least in (PASSABLE, SENDABLE, WITTY))
        shares = (1 - passable, witty, sendable, second["sendable"][own].mean())
        cells.append([system, str(len(own)), *(f"{100 * share:.1f}" for share in shares)])
    header = ["outputs", "lines", "readers: wrong", "readers: witty", "readers: sendable", "judges: sendable"]
    yield Grid(f"Model-labelled readers and the judges on {direction} outputs of {reading}, in percent", header, cells)


def check(setting: Setting) -> Iterator[Grid]:
    for path in (READINGS, LARGE_READINGS):
        rows = read_grades(path)
        for direction in ("sarcastic", "literal"):
            yield from _grids(path.name, direction, [row for row in rows if row.direction == direction])
