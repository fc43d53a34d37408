"""Fitting the two literal heads again on the tuned encoder's states, which leaves every other head as it is.

Few of the graded readings are lazy ones, so the adapter alone passes a copy or an empty grumble too often.
"""

import random
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from sklearn.linear_model import LogisticRegression

from eval.grades import PASSABLE, SENDABLE, read_grades
from eval.judges.cross_encoder import ADAPTER_FILES, GRADE_HEADS, HEADS, CrossEncoder
from eval.judges.pretrained import plain
from eval.training.data import SENTENCES

_GRADED, _LAZY = 2000, 600
_CLASSIFIER = "base_model.model.classifier"
_OPENINGS = ("i am", "i feel", "im really", "i was", "this makes me")
_FEELINGS = ("annoyed", "upset", "unhappy", "angry", "not pleased", "fed up", "not glad")
_ENDINGS = ("", "about it", "about that", "with all of this", "right now")


def _examples(rng: random.Random) -> dict[tuple[str, str], int]:
    rows = [row for row in read_grades(SENTENCES / "grades.tsv") if row.direction == "literal" and plain(row.output)]
    sarcastic = [plain(row.source) for row in rows if row.system == "references" and row.share(SENDABLE)]
    sarcastic += [plain(row.source) for row in rows if row.system == "planted"]
    found = {(text, text): 0 for text in rng.sample(sarcastic, _LAZY)}
    for text in rng.sample(sarcastic, _LAZY // 2):
        found[text, " ".join(map(rng.choice, (_OPENINGS, _FEELINGS, _ENDINGS))).strip()] = 0
    chosen = rng.sample(rows, _GRADED) + [row for row in rows if row.system == "copy"]
    return found | {(plain(row.source), plain(row.output)): row.grades[0] for row in chosen}


def refit_literal_heads(folder: Path, seed: int) -> None:
    grades, weights = _examples(random.Random(seed)), load_file(folder / ADAPTER_FILES[1])
    states = CrossEncoder(folder).states(list(grades))
    for head, least in zip(GRADE_HEADS["literal"], (PASSABLE, SENDABLE), strict=True):
        fit = LogisticRegression(max_iter=1000).fit(states, np.array(list(grades.values())) >= least)
        weights[f"{_CLASSIFIER}.weight"][HEADS.index(head)] = torch.tensor(fit.coef_[0])
        weights[f"{_CLASSIFIER}.bias"][HEADS.index(head)] = fit.intercept_.item()
    save_file(weights, folder / ADAPTER_FILES[1], metadata={"format": "pt"})
