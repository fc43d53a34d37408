import json
import math
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from eval.grades import Graded
from eval.judges.cross_encoder import CrossEncoder
from eval.training.second.examples import Example, labels_of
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
    examples = [Example(*pair, {"meaning": 1 - i, "fluency": i}) for i, pair in enumerate(pairs)]
    rows = [example._asdict() for example in examples * 5]
    (tmp_path / "examples.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    stages = [{"learning_rate": 2e-3, "shares": {"other": 1}}] * 2
    recipe = load_recipe(Recipe, Path("recipes/judges/second.yaml"), rank=4, batch_size=2, stages=stages)
    finetune(tmp_path / "examples.jsonl", tmp_path / "judges", recipe)
    logits = CrossEncoder(tmp_path / "judges")(pairs)
    assert logits["meaning"][0] > 0 > logits["meaning"][1]
    assert logits["fluency"][0] < 0 < logits["fluency"][1]
    assert len(list((tmp_path / "judges").iterdir())) == 2
