"""Turn a checkpoint into a model folder: int8 weights for ONNX Runtime, and two fitted linear models."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from onmt_sarcasm.engines.embedded.model import Draft
from onmt_sarcasm.engines.embedded.vocabulary import LITERAL
from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.files import atomic_folder, read_utf8_lines
from onmt_sarcasm.rewriter.choosing import WRAP
from onmt_sarcasm.rewriter.ranker import UNFITTED, features
from onmt_sarcasm.text import english
from onmt_sarcasm.training.rewriter.base import RECORD, load_base
from onmt_sarcasm.training.rewriter.examples import SENDABLE, Examples, Rewrite
from onmt_sarcasm.training.rewriter.store import save_model
from onmt_sarcasm.training.rewriter.tuner import Tuner


def fit_ranker(tuner: Tuner, examples: Examples, drafts: Sequence[Rewrite]) -> dict[str, float]:
    """Fit the log-odds of a good grade, where a middling one counts half."""
    written = (example for draft in drafts for example in examples.writing([draft]))
    likelihoods, answers = tuner.likelihoods(list(written)), tuner.likelihoods(list(map(examples.review, drafts)))
    rows = [
        features(draft.passage, Draft(draft.text, draft.tag, next(likelihoods)))
        | {"review": next(answers) - next(answers)}
        for draft in drafts
    ]
    if drafts[0].tag == LITERAL:  # A reading must lose its ironic words, so the fit would reward losing any.
        rows = [row | {"lost": 0.0} for row in rows]
    table = [list(row.values()) for row in rows for _ in range(SENDABLE)]
    good = [(draft.grade or 0) > bar for draft in drafts for bar in range(SENDABLE)]
    fit = LogisticRegression(fit_intercept=False, max_iter=1000).fit(table, good)
    print(f"ranker: {len(drafts)} drafts, AUC {roc_auc_score(good, fit.decision_function(table)):.3f}", file=sys.stderr)
    return dict(zip(rows[0], fit.coef_[0].round(3).tolist(), strict=True))


def fit_words(prepared: Path) -> dict[str, float]:
    """Fit the log-odds of a grave subject to a text's stems. The intercept has the empty key."""
    texts, grave = zip(*map(json.loads, read_utf8_lines(prepared / "gravity.jsonl")), strict=True)
    stems = CountVectorizer(analyzer=english.stems, binary=True, min_df=2)
    fit = LogisticRegression(l1_ratio=1, solver="liblinear", random_state=0).fit(stems.fit_transform(texts), grave)
    weights = zip(["", *stems.get_feature_names_out()], [*fit.intercept_, *fit.coef_[0]], strict=True)
    return {stem: rounded for stem, weight in weights if (rounded := round(float(weight), 2)) or not stem}


def export(prepared: Path, checkpoint: Path, folder: Path) -> None:
    model, vocabulary = load_base(prepared)
    tuner, examples = Tuner(model, vocabulary), Examples(vocabulary)
    fields: dict[str, Any] = {"base": json.loads((prepared / RECORD).read_bytes())["base"]}
    # A checkpoint of version 1 knows single sentences only, and neither of the later classes.
    if tuner.resume(checkpoint)["version"] > 1:
        graded = examples.sound(map(json.loads, read_utf8_lines(prepared / "aside.jsonl")))
        aside = [one for one in graded if one.tag != WRAP]
        drafts = {name: [one for one in aside if (one.tag == LITERAL) == (name == "literal")] for name in UNFITTED}
        ranker = {name: fit_ranker(tuner, examples, own) if own else UNFITTED[name] for name, own in drafts.items()}
        fields |= {"ranker": ranker, "classifies": True, "grave_words": fit_words(prepared)}
    with atomic_folder(folder) as staged:
        save_model(model, vocabulary, staged, **fields)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("prepared", "checkpoint", "folder"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    export(args.prepared, args.checkpoint, args.folder)


if __name__ == "__main__":
    sys.exit(run_command(main))
