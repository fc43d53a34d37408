"""Fitting `sendable` to the blind reading of the validation sets, and writing the manifest that freezes the judges."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from eval.grades import SENDABLE, VALIDATION_READINGS, Graded, read_grades
from eval.judges.cross_encoder import ADAPTER_FILES, GRADE_HEADS, CrossEncoder
from eval.judges.panel import MANIFEST, VERSION
from eval.judges.pretrained import DEBERTA, REVISIONS, plain
from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.manifest import write_manifest

# These heads are probabilities, so each passes when it is more likely than not.
THRESHOLDS = {"sarcasm": 0.5, "meaning": 0.5, "fluency": 0.5}


def platt_scaling(read: CrossEncoder, rows: Sequence[Graded], head: str) -> dict[str, float]:
    """Fit the line from a head's logit to the log-odds that a reader finds an output sendable."""
    logits = read([(plain(row.source), plain(row.output)) for row in rows])[head]
    features = [[logit] for logit, row in zip(logits, rows, strict=True) for _ in row.grades]
    fit = LogisticRegression().fit(features, [grade >= SENDABLE for row in rows for grade in row.grades])
    return {"slope": round(fit.coef_.item(), 3), "intercept": round(fit.intercept_.item(), 3)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.training.second.calibrate", description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    read, rows = CrossEncoder(folder), [row for row in read_grades(VALIDATION_READINGS) if plain(row.output)]
    manifest = {
        "pretrained": {DEBERTA: REVISIONS[DEBERTA]},
        "thresholds": THRESHOLDS,
        "calibration": {
            direction: platt_scaling(read, [row for row in rows if row.direction == direction], head)
            for direction, (_, head) in GRADE_HEADS.items()
        },
    }
    write_manifest(folder / MANIFEST, VERSION, ADAPTER_FILES, **manifest)
    print(f"calibration: {manifest['calibration']}")


if __name__ == "__main__":
    sys.exit(run_command(main))
