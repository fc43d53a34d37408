"""What a user gets from each stored thing, with the fixtures' folder as the working directory."""

import json
from pathlib import Path

from eval.rating.cli import main as rating
from eval.rating.study import Study
from onmt_sarcasm import DialogueRewriter, load
from onmt_sarcasm.cli import train_main

TEXTS = ["the bus is late", "my soup is cold"]
DIALOGUE = [{"speaker": "ANN", "text": "Any news?"}, {"speaker": "BOB", "text": "The bus is late."}]
CHAT_METHODS = ("zero-shot", "few-shot", "two-hop", "two-hop-few-shot")


def outputs(system):
    return [[result.output, result.trace.get("situation")] for result in load(system, model="model").generate(TEXTS)]


def resumed(name):
    """Go on from the checkpoint at step 40, and return the export's record."""
    assert train_main(["-config", f"{name}.yaml", "-train_steps", "42", "-export_model", f"resumed/{name}"]) == 0
    return json.loads(Path("resumed", name, "config.json").read_text())["training"]


def cached_replies(url):
    rewriter = DialogueRewriter("toy", base_url=url, cache=Path("calls.sqlite"))
    return [rewriter.rewrite([DIALOGUE], method=method)[0].output for method in CHAT_METHODS]


def ratings():
    """Import the sheet that was out with a second rater, and return what the study then holds."""
    assert rating(["import", "study.db", "r2.csv", "--rater", "r2"]) == 0
    study = Study(Path("study.db"))
    order = [rewrite.text for item in study.items_for("r1") for rewrite in item.rewrites]
    answers = {
        rater: sorted([*asked, value] for asked, value in study.answers(rater).items()) for rater in study.raters()
    }
    return {"order": order, "answers": answers, "systems": list(study.key())}
