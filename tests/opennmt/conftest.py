import random

import pytest
import torch
import yaml

from onmt_sarcasm.cli import train_main
from onmt_sarcasm.opennmt.classifier import Classifier
from onmt_sarcasm.opennmt.fast.copy_model import CopyModel
from onmt_sarcasm.opennmt.seq2seq import Seq2Seq
from onmt_sarcasm.opennmt.storage import ModelConfig

WORDS = ["i", "love", "the", "bus", "rain", "late", "work", "so", "great"]
TRANSFORMER = {"encoder_type": "transformer", "decoder_type": "transformer", "heads": 2, "transformer_ff": 16}
TRANSFORMER |= {"position_encoding": True}
NETWORKS = {"lstm": {"encoder_type": "brnn"}, "gru": {"rnn_type": "GRU", "layers": 2}, "transformer": TRANSFORMER}


@pytest.fixture(scope="session")
def tiny_model():
    def build(kind="copy", words=WORDS, encoder="brnn", layers=1, seed=0, dropout=0.0, source_words=None, **more):
        torch.manual_seed(seed)
        architecture = {"encoder_type": encoder, "layers": layers, "hidden_size": 8, "word_vec_size": 8} | more
        config = ModelConfig(kind, architecture, list(words), source_words)
        model = (
            config.build({"copy": CopyModel, "plain": Seq2Seq, "classifier": Classifier}[kind], dropout=[dropout])
            .double()
            .eval()
        )
        for parameter in model.parameters():
            torch.nn.init.uniform_(parameter, -0.8, 0.8)
        return model

    return build


class Workshop:
    """A folder with a toy corpus, in which recipes are written and run."""

    def __init__(self, folder):
        self.folder = folder
        rng = random.Random(0)
        sources = [" ".join(rng.sample(WORDS[3:7], rng.randint(1, 3))) for _ in range(40)]
        (folder / "src").write_text("".join(f"{line}\n" for line in sources))
        (folder / "tgt").write_text("".join(f"{rng.choice(['i love', 'so great'])} {s}\n" for s in sources))
        (folder / "vocab").write_text("".join(f"{word}\t9\n" for word in WORDS))
        self.corpus = {"path_src": str(folder / "src"), "path_tgt": str(folder / "tgt")}

    def recipe(self, name="run", **changes):
        settings = {
            "model_task": "copy_likelihood",
            "data": {"corpus": self.corpus, "valid": dict(self.corpus)},
            "src_vocab": str(self.folder / "vocab"),
            "save_model": str(self.folder / "checkpoints" / name),
            "export_model": str(self.folder / name),
            "hidden_size": 16,
            "word_vec_size": 16,
            "batch_size": 8,
            "optim": "adam",
            "learning_rate": 0.02,
            "train_steps": 8,
            "valid_steps": 4,
            "save_checkpoint_steps": 2,
        }
        path = self.folder / f"{name}.yaml"
        path.write_text(yaml.safe_dump({k: v for k, v in (settings | changes).items() if v is not None}))
        return str(path)

    def train(self, name="run", *flags, **changes):
        return train_main(["-config", self.recipe(name, **changes), *flags])

    def policy(self, **changes):
        """Train a starting model, and return the settings that fine-tune it."""
        assert self.train("start", train_steps=40, valid_steps=40, save_checkpoint_steps=40) == 0
        start = {"train_from": str(self.folder / "start"), "reset_optim": "all", "dropout": 0}
        return {"model_task": "policy_gradient", "rewards": {"keywords": 1}, "samples": 4, **start, **changes}

    def stock(self, name="stock", *flags, **changes):
        """Train with OpenNMT's own trainer, and return the last checkpoint."""
        settings = {"model_task": None, "export_model": None, "share_vocab": True, "num_workers": 0, "bucket_size": 40}
        settings |= {
            "layers": 1,
            "seed": 1,
            "valid_steps": 1000,
            "train_steps": 40,
            "save_checkpoint_steps": 20,
        } | changes
        assert self.train(name, *flags, **settings) == 0
        return self.folder / "checkpoints" / f"{name}_step_{settings['train_steps']}.pt"

    def checkpoint(self, name, step):
        return self.folder / "checkpoints" / f"{name}_step_{step}.safetensors"


@pytest.fixture
def workshop(tmp_path):
    return Workshop(tmp_path)
