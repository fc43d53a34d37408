"""Fitting `sendable` to the blind reading of the validation sets, and writing the manifest that freezes the judges."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares
from scipy.special import expit

from eval.grades import SENDABLE, VALIDATION_READINGS, Graded, read_grades
from eval.judges.cross_encoder import ADAPTER_FILES, GRADE_HEADS, CrossEncoder
from eval.judges.panel import MANIFEST, VERSION
from eval.judges.pretrained import DEBERTA, REVISIONS, plain
from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.manifest import write_manifest

# These heads are probabilities, so each passes when it is more likely than not.
THRESHOLDS = {"sarcasm": 0.5, "meaning": 0.5, "fluency": 0.5}
# A few systems cannot fix the slope alone, so it is drawn towards 1.
_PRIOR = 0.02


def fit_shares(logits: np.ndarray, rows: Sequence[Graded]) -> dict[str, float]:
    """Fit the line from a head's logit to the log-odds of sendable, so that each system's mean is the readers' share.

    Fitted to single grades instead, as in Platt scaling, it would pull every system towards the middle.
    """
    systems, shares = np.array([row.system for row in rows]), np.array([row.share(SENDABLE) for row in rows])

    def errors(line: np.ndarray) -> list[float]:
        gaps = expit(line[0] * logits + line[1]) - shares
        return [*(gaps[systems == system].mean() for system in np.unique(systems)), _PRIOR * (line[0] - 1)]

    slope, intercept = least_squares(errors, [1.0, 0.0]).x.tolist()
    return {"slope": round(slope, 3), "intercept": round(intercept, 3)}


def _calibration(read: CrossEncoder, rows: Sequence[Graded], head: str) -> dict[str, float]:
    return fit_shares(read([(plain(row.source), plain(row.output)) for row in rows])[head], rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.training.second.calibrate", description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    read, rows = CrossEncoder(folder), [row for row in read_grades(VALIDATION_READINGS) if plain(row.output)]
    manifest = {
        "pretrained": {DEBERTA: REVISIONS[DEBERTA]},
        "thresholds": THRESHOLDS,
        "calibration": {
            direction: _calibration(read, [row for row in rows if row.direction == direction], head)
            for direction, (_, head) in GRADE_HEADS.items()
        },
    }
    write_manifest(folder / MANIFEST, VERSION, ADAPTER_FILES, **manifest)
    print(f"calibration: {manifest['calibration']}")


if __name__ == "__main__":
    sys.exit(run_command(main))
