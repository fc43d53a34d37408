import random
from itertools import product

import pytest
import torch
import yaml

from onmt_sarcasm.cli import train_main
from onmt_sarcasm.io.vocabulary import write_vocabulary
from onmt_sarcasm.opennmt.storage import ModelConfig
from onmt_sarcasm.training.onmt_train import task_class

# Each topic has its own literal and sarcastic marker. No training file pairs them.
TOPICS = {
    ("late", "punctual"): ["bus", "train", "ferry", "taxi"],
    ("stale", "delicious"): ["bread", "cake", "toast", "pizza"],
    ("broken", "flawless"): ["phone", "laptop", "printer", "kettle"],
}
OWNERS = ["my", "our", "their", "your", "his", "her"]
TIMES = ["today", "again", "tonight", "now", "once more", "this week"]
SIZES = {
    "unmt": {"layers": 1, "hidden_size": 32, "word_vec_size": 16, "share_embeddings": True},
    "cross_alignment": {
        "hidden_size": 40,
        "word_vec_size": 16,
        "style_size": 8,
        "filters": 8,
        "share_embeddings": True,
    },
}


class Cipher:
    """Two styles that differ by a word-substitution cipher, and a folder in which to learn it."""

    def __init__(self, folder):
        self.folder = folder
        pairs = [
            tuple(f"{owner} {thing} is {marker} {time}" for marker in markers)
            for markers, things in TOPICS.items()
            for owner, thing, time in product(OWNERS, things, TIMES)
        ]
        random.Random(0).shuffle(pairs)
        self.held_out = pairs[:24]
        # The two sides have different sentences, so that nothing is parallel.
        sides = [literal for literal, _ in pairs[24::2]], [sarcastic for _, sarcastic in pairs[25::2]]
        for label, side in enumerate(sides):
            (folder / f"style{label}").write_text("\n".join(side))
        write_vocabulary(folder / "vocab", [*sides[0], *sides[1]])

    def train(self, task, model="model", **changes):
        corpora = [{"path_src": str(self.folder / f"style{label}"), "label": label} for label in (0, 1)]
        settings = {
            "model_task": task,
            "data": {f"{part}{c['label']}": c for part in ("train", "valid") for c in corpora},
            "src_vocab": str(self.folder / "vocab"),
            "save_model": str(self.folder / "checkpoints" / model / task),
            "export_model": str(self.folder / model / task),
            "optim": "adam",
            "learning_rate": 0.01,
            "param_init": 0,
            "dropout": 0,
            "batch_size": 32,
            "train_steps": 4,
        }
        recipe = self.folder / "recipe.yaml"
        recipe.write_text(yaml.safe_dump(settings | SIZES[task] | changes))
        return train_main(["-config", str(recipe)])

    def solved(self, system):
        """Return the share of held-out sentences that come out exactly right."""
        results = system.generate([literal for literal, _ in self.held_out])
        right = [r.output == f"{s.capitalize()}." for r, (_, s) in zip(results, self.held_out, strict=True)]
        return sum(right) / len(right)


@pytest.fixture
def cipher(tmp_path):
    return Cipher(tmp_path)


@pytest.fixture(scope="session")
def random_model():
    def build(task, seed=0, **changes):
        torch.manual_seed(seed)
        architecture = SIZES[task] | {"max_length": 30} | changes
        return ModelConfig(task, architecture, list("abcdefgh")).build(task_class(task).model).double().eval()

    return build
