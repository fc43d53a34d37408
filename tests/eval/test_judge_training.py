import json
import math
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from eval.grades import Graded
from eval.judges.cross_encoder import CrossEncoder
from eval.training.second.examples import labels_of
from eval.training.second.finetune import Recipe, finetune, masked_loss
from onmt_sarcasm.io.recipes import load_recipe


@pytest.mark.parametrize(
    ("direction", "grade", "faults", "expected"),
    [
        ("sarcastic", 3, "", {"passable": 1, "sendable": 1, "sarcasm": 1, "meaning": 1, "fluency": 1}),
        ("sarcastic", 0, "s", {"passable": 0, "sendable": 0, "sarcasm": 0, "meaning": 1, "fluency": 1}),
        ("sarcastic", 0, "f", {"passable": 0, "sendable": 0, "fluency": 0}),
        ("literal", 1, "ds", {"passable": 1, "sendable": 0, "sarcasm": 1, "meaning": 0.5, "fluency": 1}),
        ("literal", 0, "", {"passable": 0, "sendable": 0}),
    ],
)
def test_a_grade_labels_only_what_the_reader_said(direction, grade, faults, expected):
    labels = labels_of(Graded(direction, None, "in", "system", "out", (grade,), faults))
    assert {head.removeprefix(f"{direction}_"): value for head, value in labels.items()} == expected


def test_an_unknown_label_adds_no_loss_and_no_gradient():
    logits = torch.zeros(2, 2, requires_grad=True)
    loss = masked_loss(SimpleNamespace(logits=logits), torch.tensor([[1, math.nan], [math.nan, math.nan]]))
    loss.backward()
    assert loss.item() == pytest.approx(math.log(2) / 2)
    assert logits.grad.tolist() == [[-0.25, 0], [0, 0]]


def test_finetuning_writes_an_adapter_that_has_learnt_its_examples(tmp_path):
    pairs = [("the bus is late", "so glad it is late"), ("the bus is late", "the soup is cold")]
    rows = [{"source": a, "output": b, "labels": {"meaning": 1 - i, "fluency": i}} for i, (a, b) in enumerate(pairs)]
    (tmp_path / "examples.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    recipe = load_recipe(Recipe, Path("recipes/judges/second.yaml"), rank=4, epochs=8, learning_rate=2e-3)
    finetune(tmp_path / "examples.jsonl", tmp_path / "judges", recipe)
    logits = CrossEncoder(tmp_path / "judges")(pairs)
    assert logits["meaning"][0] > 0 > logits["meaning"][1]
    assert logits["fluency"][0] < 0 < logits["fluency"][1]
    assert len(list((tmp_path / "judges").iterdir())) == 2
