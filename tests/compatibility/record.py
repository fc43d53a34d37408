"""Record a release's interface, and a small fixture of each format that it stores. Never record one twice.

Run it in the release's checkout: python -m tests.compatibility.record OUT
"""

import json
import os
import shutil
import sys
import tempfile
from contextlib import chdir
from itertools import product
from pathlib import Path

import sentencepiece
import torch
import yaml
from transformers import T5Config, T5ForConditionalGeneration

from eval.rating.cli import main as rating
from eval.rating.study import Answer, Study
from gazetteer.index import build_index
from onmt_sarcasm.cli import train_main
from onmt_sarcasm.engines.embedded.vocabulary import SPECIAL, Vocabulary
from onmt_sarcasm.io.files import write_lines
from onmt_sarcasm.io.vocabulary import write_vocabulary
from onmt_sarcasm.pipeline.situations import write_situations
from onmt_sarcasm.rewriter.ranker import UNFITTED
from onmt_sarcasm.training.rewriter.store import save_model
from tests.compatibility import interface, stored
from tests.dialogue.scripted import serving

THINGS = list(product(["the", "my", "our"], ["bus", "train", "soup", "tea"]))
CORPORA = {
    "N": [f"{owner} {thing} is {fault}" for owner, thing in THINGS for fault in ("late", "cold")],
    "P": [f"{owner} {thing} is {merit}" for owner, thing in THINGS for merit in ("great", "fine")],
}
CORPORA["S"] = [f"i love when {line}" for line in CORPORA["N"]]


def _labelled(zero, one):
    sides = [{"path_src": f"corpora/{name}.train.txt", "label": label} for label, name in enumerate((zero, one))]
    return {f"{part}{side['label']}": dict(side) for part in ("train", "valid") for side in sides}


PAIRED = {part: {"path_src": "corpora/N.train.txt", "path_tgt": "corpora/S.train.txt"} for part in ("train", "valid")}
RECIPES = {
    "neutralizer": {"model_task": "classifier", "data": _labelled("N", "P")},
    "synthesizer": {"model_task": "copy_likelihood", "data": PAIRED},
    "synthesizer_rl": {
        "model_task": "policy_gradient",
        "data": PAIRED,
        "train_from": "model/synthesizer",
        "reset_optim": "all",
        "learning_rate": 0.001,
        "rewards": {"onmt_sarcasm.rewards.learned:sarcasm": {"model": "model/neutralizer"}, "keywords": 1},
    },
    "unmt": {"model_task": "unmt", "data": _labelled("N", "S")},
    "cross_alignment": {"model_task": "cross_alignment", "data": _labelled("N", "S"), "style_size": 2, "filters": 2},
}


def paper_models():
    for (name, lines), part in product(CORPORA.items(), ("train", "valid")):
        write_lines(Path(f"corpora/{name}.{part}.txt"), lines)
    write_vocabulary(Path("vocab.txt"), [line for lines in CORPORA.values() for line in lines])
    for name, own in RECIPES.items():
        common = {"src_vocab": "vocab.txt", "save_model": f"checkpoints/{name}", "export_model": f"model/{name}"}
        common |= {"hidden_size": 12, "word_vec_size": 8, "dropout": 0, "param_init": 0.3, "batch_size": 16}
        common |= {"optim": "adam", "learning_rate": 0.06, "train_steps": 40, "valid_steps": 2, "keep_checkpoint": 1}
        Path(f"{name}.yaml").write_text(yaml.safe_dump(common | own))
        assert train_main(["-config", f"{name}.yaml"]) == 0
    shutil.copytree("model/synthesizer", "model/inducer")
    write_situations(Path("model/gazetteer.tsv"), [("waiting for the bus", 0.9, 3), ("cold soup", 0.8, 2)])
    build_index(Path("model/gazetteer.tsv"), Path("model/index"))
    assert train_main(["-config", "recipes/monoses.yaml", "-profile", "smoke", "-build_dir", "."]) == 0
    shutil.move("smoke/model/monoses", "model/monoses")
    shutil.rmtree("smoke")


def rewriter():
    (folder := Path("rewriter")).mkdir()
    ids = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
    lines = [*CORPORA["S"], "The quick brown fox jumps over a lazy dog, I say. Or: yes?"]
    with (folder / "spiece.model").open("wb") as file:
        settings = {"vocab_size": 44, "character_coverage": 1.0, "normalization_rule_name": "identity", **ids}
        sentencepiece.SentencePieceTrainer.train(sentence_iterator=iter(lines), model_writer=file, **settings)
    torch.manual_seed(0)
    sizes = {"vocab_size": 44 + len(SPECIAL), "d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 1, "num_heads": 2}
    model = T5ForConditionalGeneration(T5Config(**sizes, feed_forward_proj="gated-gelu"))
    save_model(model, Vocabulary((folder / "spiece.model").read_bytes()), folder, base="random", ranker=UNFITTED)


def study():
    hyps = ["--hyp", "one=corpora/S.train.txt", "--hyp", "two=corpora/P.train.txt"]
    rating(["create", "study.db", "--src", "corpora/N.train.txt", *hyps, "--items", "3", "--synthetic"])
    opened = Study(Path("study.db"))
    opened.save(
        "r1", [Answer(one.id, "fluency", 2 + i) for item in opened.items for i, one in enumerate(item.rewrites)]
    )
    rating(["export", "study.db", "r2.csv", "--rater", "r1"])


def main(folder):
    shutil.copytree("recipes", folder / "recipes")
    record = {"interface": {name: sorted(set(part())) for name, part in interface.PARTS.items()}}
    os.environ.pop("OPENAI_API_KEY", None)
    with chdir(folder), serving() as server:
        paper_models()
        rewriter()
        study()
        record["chat"] = {"url": server.url, "replies": stored.cached_replies(server.url)}
    with tempfile.TemporaryDirectory() as scratch, chdir(shutil.copytree(folder, Path(scratch, "copy"))):
        systems = ("sg_normal", "all_rl", "unmt", "cross_alignment", "monoses")
        record["outputs"] = {system: stored.outputs(system) for system in systems}
        record["resumed"] = {name: stored.resumed(name)["validation"] for name in RECIPES}
        record["ratings"] = stored.ratings()
    (folder / "record.json").write_text(json.dumps(record, indent=1) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
