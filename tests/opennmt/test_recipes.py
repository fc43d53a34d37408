from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from onmt.bin.train import main as stock_main

from onmt_sarcasm.opennmt.batching import batches, tokens_in
from onmt_sarcasm.opennmt.data import Example
from onmt_sarcasm.opennmt.recipe import read_config
from onmt_sarcasm.training.onmt_train import task_class

RECIPES = sorted(Path("recipes").glob("*.yaml"))


@pytest.mark.parametrize("profile", ["smoke", "cpu", "full", "paper"])
@pytest.mark.parametrize("recipe", [path for path in RECIPES if path.stem != "monoses"], ids=lambda path: path.stem)
def test_every_recipe_has_every_profile(recipe, profile):
    argv = ["-config", str(recipe), "-profile", profile]
    assert task_class(read_config(argv)[1].model_task)(argv).opt.export_model == f"build/{profile}/model/{recipe.stem}"


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda path: path.stem)
def test_opennmts_own_entry_point_refuses_a_recipe(recipe, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["onmt_train", "-config", str(recipe)])
    with pytest.raises(SystemExit) as stopped:
        stock_main()
    assert stopped.value.code == 2
    assert "invalid choice" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"learning_rat": 1}, "Did you mean 'learning_rate'?"),
        ({"model_task": "copy_liklihood"}, "Did you mean 'copy_likelihood'?"),
        ({"lambda_align": 0.1}, "would ignore 'lambda_align'"),
        ({"warmup_steps": 4000}, "warmup_steps would do nothing without a decay_method"),
        ({"heads": 2}, "heads would do nothing without a transformer"),
        ({"src_seq_length": 9}, "without the transform filtertoolong"),
        ({"encoder_type": "transformer", "heads": 2}, "decoder_type rnn needs an encoder_type of"),
        ({"input_feed": 0}, "Set copy_attn: false"),
        ({"transforms": ["bart"]}, "the transform bart is not among"),
        ({"transforms": ["sentencepiece"]}, "src_subword_model is not set"),
        ({"model_dtype": "fp16"}, "a CPU takes bf16"),
        ({"early_stopping_criteria": "BLEU"}, "must be one of ppl, accuracy"),
        ({"batch_size": 0}, "batch_size must be at least 1"),
        ({"src_vocab": "absent"}, "make corpora"),
        ({"gpu_ranks": [63]}, "GPU 63 was asked for"),
        ({"data": {"corpus": {"path_src": "absent", "path_tgt": "absent"}}}, "absent is missing"),
    ],
)
def test_a_bad_recipe_is_explained_and_writes_nothing(workshop, capsys, changes, message):
    assert workshop.train(**changes) == 2
    assert message in capsys.readouterr().err
    assert not (workshop.folder / "checkpoints").exists()


def test_an_empty_corpus_and_a_mismatched_vocabulary_are_explained(workshop, capsys):
    settings = workshop.policy()
    (workshop.folder / "vocab").write_text("other\t1\n")
    assert workshop.train(**settings) == 2
    assert "does not match" in capsys.readouterr().err
    for name in ("src", "tgt"):
        (workshop.folder / name).write_text("")
    assert workshop.train() == 2
    assert "is empty" in capsys.readouterr().err


def test_a_stock_config_trains_and_resumes_with_a_warning_on_copy_attention(workshop, capsys):
    stock = {
        "model_task": None,
        "export_model": None,
        "share_vocab": True,
        "num_workers": 0,
    }
    stock |= {"bucket_size": 40, "valid_steps": 100}
    assert workshop.train("copying", **stock, train_steps=2, copy_attn=True) == 0
    assert "mixes up the sentences" in capsys.readouterr().err
    assert workshop.train(**stock, train_steps=2) == 0
    assert "mixes up the sentences" not in capsys.readouterr().err
    first = workshop.folder / "checkpoints" / "run_step_2.pt"
    assert workshop.train(**stock, train_steps=4, train_from=str(first)) == 0
    assert first.with_name("run_step_4.pt").exists()
    assert workshop.train(**stock, hiden_size=3) == 2
    assert "Did you mean 'hidden_size'?" in capsys.readouterr().err


@given(count=st.integers(1, 60), size=st.integers(1, 20), seed=st.integers(0, 9), start=st.integers(0, 30))
def test_token_batches_keep_to_their_size_and_depend_only_on_seed_and_step(count, size, seed, start):
    examples, epoch = [Example((str(i),) * (1 + i % 4), ("x",) * (i % 3)) for i in range(count)], []
    for batch in batches(examples, size, seed, by_tokens=True):
        assert len(batch) == 1 or len(batch) * max(map(tokens_in, batch)) <= size
        if len(epoch := epoch + batch) >= count:
            break
    assert sorted(epoch, key=repr) == sorted(examples, key=repr)
    later = next(islice(batches(examples, size, seed, by_tokens=True), start, None))
    assert next(batches(examples, size, seed, start, by_tokens=True)) == later


@given(count=st.integers(1, 60), size=st.integers(1, 9), seed=st.integers(0, 9), start=st.integers(0, 30))
def test_batches_hold_each_example_once_and_depend_only_on_seed_and_step(count, size, seed, start):
    examples = [Example((str(i),) * (1 + i % 4)) for i in range(count)]
    epoch = [example for batch in islice(batches(examples, size, seed), -(-count // size)) for example in batch]
    assert len(epoch) == count
    assert set(epoch) == set(examples)
    assert next(batches(examples, size, seed, start)) == next(islice(batches(examples, size, seed), start, None))
