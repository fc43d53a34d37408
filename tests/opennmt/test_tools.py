"""OpenNMT's other commands on what we train, and the plugin's messages for stock configs."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import ctranslate2
import pytest
import torch
import yaml

from onmt_sarcasm import SarcasmError, load
from onmt_sarcasm.cli import average_main, release_main, train_main, translate_main
from onmt_sarcasm.opennmt.data import Example
from onmt_sarcasm.opennmt.decoding import hypotheses
from onmt_sarcasm.opennmt.losses import LikelihoodLoss
from onmt_sarcasm.opennmt.seq2seq import Seq2Seq
from onmt_sarcasm.opennmt.stock_checkpoints import read_stock
from onmt_sarcasm.opennmt.storage import read_export, set_weights
from onmt_sarcasm.opennmt.trained import read_trained
from tests.opennmt.conftest import TRANSFORMER, WORDS
from tests.opennmt.test_options import subwords

RELEASED = Path(__file__).parents[1] / "compatibility/aece23f/model"
LINES = ["bus rain", "work", "late work bus"]
TRAINED = {"train_steps": 80, "valid_steps": 80, "save_checkpoint_steps": 40}


def translate(folder, model, *flags, lines=LINES):
    (folder / "in").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8-sig")
    files = ["-model", model, "-src", folder / "in", "-output", folder / "out"]
    assert translate_main(list(map(str, [*files, *flags]))) == 0
    return [line.split("\t") for line in (folder / "out").read_text().splitlines()]


def assert_learnt(outputs):
    assert [re.sub("^(i love|so great) ", "", text) for text, *_ in outputs][:2] == LINES[:2]


@pytest.mark.parametrize("network", [{}, TRANSFORMER | {"decoder_start_token": "</s>"}])
def test_a_stock_checkpoint_gives_the_same_in_opennmt_and_in_the_plugin(workshop, network):
    # A vocabulary file that lists the special tokens keeps them in its own places.
    (workshop.folder / "vocab").write_text("".join(f"{word}\t9\n" for word in [*WORDS[:3], "</s>", "<s>", *WORDS[3:]]))
    path = workshop.stock(**network)
    theirs = translate(workshop.folder, path, "-beam_size", 1, "-with_score", "-length_penalty", "none", "-alpha", 0)
    listed = translate(workshop.folder, path, "-n_best", 2, "-with_score", lines=["", *LINES])
    assert [bool(text) for text, _ in listed] == [False] * 2 + [True] * 6
    config, weights = read_trained(path)
    set_weights(model := config.build(Seq2Seq).eval(), weights, path)
    ours = [best for (best,) in hypotheses(model, [line.split() for line in LINES], 1, plain=True)]
    assert [" ".join(words) for words, _ in ours] == [text for text, _ in theirs]
    pairs = [Example(tuple(line.split()), tuple(words)) for line, (words, _) in zip(LINES, ours, strict=True)]
    totals = [-LikelihoodLoss(model)([pair]).loss.item() for pair in pairs]
    assert totals == pytest.approx([float(score) for _, score in theirs], abs=1e-4)


@pytest.mark.parametrize("form", ["export", "checkpoint", "averaged", "averaged.pt"])
def test_a_copying_model_translates_with_n_best_lists_and_scores(workshop, form):
    assert workshop.train(**TRAINED) == 0
    model = {"export": workshop.folder / "run", "checkpoint": workshop.checkpoint("run", 80)}.get(form)
    if not model:
        models, model = [workshop.folder / "run", workshop.checkpoint("run", 80)], workshop.folder / form
        assert average_main(["-m", *map(str, models), "-o", str(model)]) == 0
    outputs = translate(workshop.folder, model, "-n_best", 2, "-with_score", lines=[*LINES, ""])
    assert_learnt(outputs[::2])
    assert all(
        0 > float(best[1]) >= float(second[1]) for best, second in zip(outputs[:6:2], outputs[1::2], strict=False)
    )
    assert [text for text, _ in outputs[6:]] == ["", ""]


def test_a_stock_checkpoint_that_copies_translates_too(workshop, capsys):
    path = workshop.stock(**TRANSFORMER, copy_attn=True, batch_size=1, accum_count=4, train_steps=60)
    assert "Transformers alike" in capsys.readouterr().err
    assert all(text.startswith(("i love", "so great")) for (text,) in translate(workshop.folder, path))


@pytest.mark.parametrize("name", ["synthesizer", "unmt", "cross_alignment", "monoses"])
def test_every_released_export_that_writes_text_translates_and_is_a_model_by_itself(tmp_path, name):
    outputs = translate(tmp_path, RELEASED / name, "-n_best", 2, "-with_score", lines=["the bus is late"])
    assert outputs[0][0] and float(outputs[0][1]) >= float(outputs[1][1])
    system, texts = name.replace("synthesizer", "sg_normal"), ["the bus is late"]
    assert load(system, model=RELEASED / name).generate(texts) == load(system, model=RELEASED).generate(texts)


def test_a_transformer_with_subwords_translates_alike_in_opennmt_and_ctranslate2(workshop):
    settings = subwords(workshop, "sentencepiece") | TRANSFORMER | TRAINED | {"copy_attn": False, "dropout": 0}
    assert workshop.train(**settings) == 0
    export, converted = workshop.folder / "run", workshop.folder / "ct2"
    outputs = translate(workshop.folder, export, "-beam_size", 1, "-max_length_ratio", 0, "-max_length", 30)
    assert release_main(["-m", str(export), "-o", str(converted), "--format", "ctranslate2"]) == 0
    tokenizer = read_export(export)[0].build(Seq2Seq).tokenizer
    tokens = list(map(tokenizer.tokenize, LINES))
    found = ctranslate2.Translator(str(converted)).translate_batch(tokens, beam_size=1, max_decoding_length=30)
    assert [[tokenizer.detokenize(own.hypotheses[0])] for own in found] == outputs
    assert all(text.startswith(("i love", "so great")) for (text,) in outputs)


def test_averaging_stock_checkpoints_counts_tied_weights_once(workshop):
    last = workshop.stock(share_embeddings=True, share_decoder_embeddings=True)
    paths, output = [last.with_name("stock_step_20.pt"), last], workshop.folder / "mean.pt"
    assert average_main(["-m", *map(str, paths), "-o", str(output)]) == 0
    one, other, mean = (read_stock(path)["model"] for path in (*paths, output))
    torch.testing.assert_close(mean, {name: (one[name] + other[name]) / 2 for name in one})
    assert len(translate(workshop.folder, output)) == len(LINES)


@pytest.mark.parametrize("command", ["translate", "average", "release", "stock", "policy_gradient"])
def test_no_tool_runs_a_checkpoints_code(workshop, capsys, monkeypatch, command):
    monkeypatch.setenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "1")
    mark, path, out = workshop.folder / "ran", str(workshop.folder / "trap.pt"), str(workshop.folder / "out")

    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(mark),)

    torch.save({"opt": Trap()}, path)
    status = {
        "translate": lambda: translate_main(["-model", path, "-src", workshop.corpus["path_src"], "-output", out]),
        "average": lambda: average_main(["-m", path, path, "-o", out]),
        "release": lambda: release_main(["-m", path, "-o", out]),
        "stock": lambda: workshop.train(model_task=None, export_model=None, train_from=path),
        "policy_gradient": lambda: workshop.train(model_task=command, rewards={"keywords": 1}, train_from=path),
    }[command]()
    assert (status, mark.exists()) == (2, False)
    assert "holds code, which is never run" in capsys.readouterr().err


def test_the_wrong_model_or_option_is_explained(tmp_path, capsys):
    (source := tmp_path / "in").write_text("the bus\n")
    for model, flags, message in [
        (RELEASED, [], f"Name one of: {RELEASED / 'cross_alignment'}, "),
        (RELEASED / "neutralizer", [], "writes no text"),
        (RELEASED / "synthesizer", ["-min_length", "3"], "would ignore 'min_length'"),
        (RELEASED / "synthesizer", ["-gpu", "63"], "GPU 63 was asked for"),
    ]:
        assert translate_main(["-model", str(model), "-src", str(source), "-output", str(tmp_path / "o"), *flags]) == 2
        assert message in capsys.readouterr().err
    assert release_main(["-m", str(RELEASED / "inducer"), "-o", str(tmp_path / "o"), "--format", "ctranslate2"]) == 2
    assert "only Transformers without copy attention" in capsys.readouterr().err
    assert average_main(["-m", str(RELEASED / "inducer"), str(RELEASED / "unmt"), "-o", str(tmp_path / "o")]) == 2
    assert "another vocabulary or architecture" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [source]
    with pytest.raises(SarcasmError, match="--system sg_normal"):
        load(model=RELEASED / "synthesizer")


@pytest.mark.parametrize("task", [None, "copy_likelihood"])
@pytest.mark.parametrize(
    ("vocabulary", "message"),
    [
        ("bus\t9\n \t7\n9\n", "line 2 of the vocabulary"),
        ("<unk>\t0\n▁bus\t-2.31\n", "onmt_build_vocab"),
        ("▁bus\t9\n▁rain\t9\n", "covers only 0%"),
    ],
)
def test_a_bad_vocabulary_gets_one_line(workshop, capsys, task, vocabulary, message):
    (workshop.folder / "vocab").write_text(vocabulary)
    assert workshop.train(model_task=task, export_model=None, share_vocab=True) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_stock_config_hears_of_a_missing_gpu_spent_steps_and_an_ignored_rate(workshop, capsys):
    path = workshop.stock(train_steps=4)
    config = yaml.safe_load((workshop.folder / "stock.yaml").read_text()) | {"train_from": str(path)}
    for changes, status, message in [
        ({"gpu_ranks": [63]}, 2, "GPU 63 was asked for"),
        ({"train_steps": 2}, 0, "Nothing to train"),
        ({"train_steps": 6, "learning_rate": 0.5}, 2, "would ignore learning_rate: 0.5, and keep 0.02"),
        ({"train_steps": 6, "learning_rate": 0.5, "reset_optim": "keep_states"}, 0, "Saving checkpoint"),
    ]:
        (recipe := workshop.folder / "again.yaml").write_text(yaml.safe_dump(config | changes))
        assert train_main(["-config", str(recipe)]) == status
        assert message in capsys.readouterr().err
    assert sorted(own.name for own in path.parent.iterdir()) == ["stock_step_4.pt", "stock_step_6.pt"]


def test_the_manuals_worked_example_runs_as_written(pytestconfig, tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (pytestconfig.rootpath / "docs/example.md").read_text(), re.DOTALL)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        [shutil.which("bash"), "-ec", "".join(blocks)],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    before, after = ((tmp_path / name).read_text().splitlines() for name in ("before.txt", "after.txt"))
    assert sum("please" in line for line in before) < 0.2 * len(before)
    orders = [line.split() for line in (tmp_path / "valid.src").read_text().splitlines()]
    polite = ["please" in line and item in line for (_, item), line in zip(orders, after, strict=True)]
    assert sum(polite) > 0.9 * len(after)
