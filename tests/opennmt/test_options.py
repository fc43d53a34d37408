"""The options that OpenNMT's users rely on, through `onmt_train`."""

import json
from collections import Counter

import pytest
import sentencepiece
import torch

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.opennmt.checkpoints import read_checkpoint, saved_checkpoints
from onmt_sarcasm.opennmt.classifier import Classifier
from onmt_sarcasm.opennmt.data import Corpora, Example
from onmt_sarcasm.opennmt.fast.choosing import load_seq2seq
from onmt_sarcasm.opennmt.fast.copy_model import CopyModel
from onmt_sarcasm.opennmt.losses import LikelihoodLoss
from onmt_sarcasm.opennmt.storage import load_model
from onmt_sarcasm.opennmt.vocab import BOS, PAD
from tests.opennmt.conftest import TRANSFORMER, WORDS
from tests.opennmt.test_checkpoints import assert_same_weights

SEEN = []


def watching(inputs, outputs):
    SEEN.extend(zip(inputs, outputs, strict=True))
    return [0.0] * len(outputs)


def subwords(workshop, kind):
    """Return the settings of a tokenizer that splits every word, and write its vocabulary."""
    folder = workshop.folder
    if kind != "sentencepiece":
        (model := folder / "codes").write_text("#version: 0.2\na i\nt e</w>\n")
        tokens = [
            *(f"{own}{end}" for own in {*"".join(WORDS), "ai", "te"} for end in ("", "@@" if kind == "bpe" else "￭"))
        ]
    else:
        sentencepiece.SentencePieceTrainer.train(
            input=folder / "tgt", model_prefix=folder / "spm", vocab_size=25, minloglevel=2
        )
        model, tokens = folder / "spm.model", [line.split()[0] for line in (folder / "spm.vocab").open()]
    (folder / "vocab").write_text("".join(f"{token}\t9\n" for token in sorted(tokens)))
    if kind == "onmt_tokenize":
        own = {"src_subword_type": "bpe", "src_onmttok_kwargs": "{'mode': 'space', 'joiner_annotate': True}"}
        return {"transforms": [kind], "src_subword_model": str(model), **own}
    return {"transforms": [kind], "src_subword_model": str(model), "tgt_subword_model": str(model)}


def record(workshop, name="run"):
    return json.loads((workshop.folder / name / "config.json").read_text())["training"]


@pytest.mark.parametrize("kind", ["sentencepiece", "bpe", "onmt_tokenize"])
def test_rewards_see_text_where_a_stock_model_has_subwords_and_its_export_keeps_the_tokenizer(workshop, kind):
    start = workshop.stock(**(settings := subwords(workshop, kind)), train_steps=160, dropout=0)
    SEEN.clear()
    tuning = {"model_task": "policy_gradient", "train_from": str(start), "rewards": {f"{__name__}:watching": 1}}
    assert workshop.train(**tuning, train_steps=1) == 0
    assert {source for source, _ in SEEN} == set((workshop.folder / "src").read_text().splitlines())
    assert not any({*"▁@￭"} & {*output} for _, output in SEEN)
    assert any(output.startswith(("i love ", "so great ")) for _, output in SEEN)

    (workshop.folder / settings["src_subword_model"]).unlink()
    tokenizer = load_seq2seq(workshop.folder / "run").tokenizer
    assert len(tokens := tokenizer.tokenize("great work")) > 2
    assert tokenizer.detokenize(tokens) == "great work"


@pytest.mark.parametrize("kind", ["sentencepiece", "bpe", "onmt_tokenize"])
def test_a_transformer_with_sampled_subwords_and_token_batches_resumes_exactly(workshop, kind):
    settings = subwords(workshop, kind) | TRANSFORMER | {"batch_type": "tokens", "batch_size": 300}
    settings |= {"normalization": "tokens", "label_smoothing": 0.1, "decay_method": "noam", "warmup_steps": 4}
    noise = {"src_subword_alpha": 0.4, "src_subword_nbest": 8}
    assert workshop.train("broken", **settings, **noise, train_steps=4) == 0
    assert workshop.train("broken", **settings, **noise) == workshop.train("whole", **settings, **noise) == 0
    assert_same_weights(workshop, 8)
    assert workshop.train("clean", **settings) == 0
    assert record(workshop, "clean")["validation"] != record(workshop, "whole")["validation"]
    assert workshop.train("whole", **settings, train_steps=10) == 2


def test_separate_vocabularies_take_pretrained_embeddings_that_can_be_frozen(workshop, capsys):
    (source := workshop.folder / "src.vocab").write_text("work\t3\nbus\t2\nrain\t2\nlate\t1\n")
    (vectors := workshop.folder / "vectors").write_text("2 4\nbus 1 2 3 4\nelse 0 0 0 1\n")
    settings = {"src_vocab": str(source), "tgt_vocab": str(workshop.folder / "vocab"), "both_embeddings": str(vectors)}
    assert workshop.train(**settings, word_vec_size=4, freeze_word_vecs_enc=True, embeddings_type="word2vec") == 0
    model = load_seq2seq(workshop.folder / "run")
    assert (model.vocab.of_source.words, model.vocab.words) == (["work", "bus", "rain", "late"], WORDS)
    assert model.encoder.embeddings.word_lut.weight[5].tolist() == [1, 2, 3, 4]
    tuned = model.decoder.embeddings.word_lut.weight[model.vocab.onmt["bus"]]
    assert 0 < (tuned - torch.tensor([1, 2, 3, 4])).abs().max() < 0.5
    assert workshop.train("wide", **settings) == 2
    assert "vectors of 4 numbers, not 16" in capsys.readouterr().err


def test_weights_are_repeats_or_as_in_opennmt_shares(workshop):
    (small := workshop.folder / "small").write_text("a\nb\nc\n")
    data = {"large": workshop.corpus, "small": {"path_src": str(small), "weight": 2}, "valid": workshop.corpus}
    for shares, expected in ((False, 6), (True, 80)):
        train, _ = Corpora(data, weights_are_shares=shares).read(labelled=False, paired=False)
        assert Counter(bool(example.target) for example in train) == {True: 40, False: expected}


def test_early_stopping_holds_after_a_resume_and_metrics_choose_the_best(workshop, capsys):
    settings = {"early_stopping": 2, "early_stopping_criteria": "BLEU", "valid_metrics": ["BLEU", "TER"]}
    assert workshop.train(**settings, train_steps=500) == 0
    stopped = record(workshop)
    assert stopped["steps"] == stopped["best_step"] + 8 < 500
    scores = [float(part.split(";")[0]) for part in capsys.readouterr().err.split("BLEU ")[1:]]
    assert stopped["validation"]["BLEU"] == pytest.approx(max(scores), rel=1e-3)
    assert workshop.train(**settings, train_steps=500) == 0
    assert read_checkpoint(saved_checkpoints(workshop.folder / "checkpoints/run")[-1]).step == stopped["steps"]


def test_smoothing_with_copying_spreads_over_the_vocabulary_and_accuracy_counts_words(tiny_model):
    model, batch = tiny_model("plain"), [Example(("bus", "zebra"))]
    memory, state = model.encode(model.vocab.source([batch[0].source], model.device))
    logs = model.distribution(memory, model.step(torch.tensor([BOS]), memory, state))[0, : len(model.vocab)].log()
    expected = 0.8 * LikelihoodLoss(model)(batch).loss - 0.2 * logs[torch.arange(len(logs)) != PAD].mean()
    torch.testing.assert_close(LikelihoodLoss(model, 0.2)(batch).loss, expected)
    model.generator.linear_copy.bias.data.fill_(50)
    copied = LikelihoodLoss(model, with_accuracy=True).validate([Example(("bus",), ("bus", "bus", "so"))], 1)[1]
    assert copied["accuracy"] == 0.5


@pytest.mark.parametrize("network", [{}, TRANSFORMER])
def test_mixed_precision_learns_as_single_precision_does(workshop, network):
    for dtype in ("fp32", "bf16"):
        assert workshop.train(dtype, **network, model_dtype=dtype, dropout=0, kernels="never", param_init=0) == 0
    single, half = (record(workshop, dtype)["validation"]["cross_entropy"] for dtype in ("fp32", "bf16"))
    assert half != single
    assert half == pytest.approx(single, rel=0.1)
    assert isinstance(load_seq2seq(workshop.folder / "bf16"), CopyModel) == (not network)


@pytest.mark.parametrize("encoder", ["brnn", "mean", "cnn", "transformer"])
def test_the_classifier_learns_with_any_encoder(workshop, encoder):
    data = {
        f"{part}{label}": {"path_src": str(workshop.folder / name), "label": label}
        for part in ("train", "valid")
        for label, name in enumerate(("src", "tgt"))
    }
    more = {"brnn": {"rnn_type": "GRU"}, "transformer": {"heads": 2, "transformer_ff": 16}}.get(encoder, {})
    assert workshop.train(model_task="classifier", data=data, encoder_type=encoder, train_steps=40, **more) == 0
    (plain, _), (praising, _) = load_model(workshop.folder / "run", Classifier).predict(
        [["bus"], ["so", "great", "bus"]]
    )
    assert plain < 0.5 < praising


def test_noam_takes_the_width_of_the_starting_model_and_noise_needs_no_targets(workshop, capsys):
    settings = workshop.policy(decay_method="noam", warmup_steps=1, learning_rate=1, hidden_size=None, train_steps=3)
    sources = {name: {"path_src": workshop.corpus["path_src"]} for name in ("corpus", "valid")}
    assert workshop.train(**settings | {"rewards": {"keywords": 1e-5}}, data=sources, transforms=["tokendrop"]) == 0
    assert f"lr {(16 * 4) ** -0.5}" in capsys.readouterr().err


def test_a_stored_tokenizer_runs_no_code_and_a_stock_configs_overwrite_deletes_nothing(workshop, capsys):
    settings = subwords(workshop, "onmt_tokenize") | {"save_data": "unused", "overwrite": True}
    assert workshop.train(**settings) == 0
    assert workshop.train(**settings, learning_rate=0.5) == 2
    manifest, mark = workshop.folder / "run/config.json", workshop.folder / "ran"
    config = json.loads(manifest.read_text())
    config["tokenizer"]["src_onmttok_kwargs"] = f"open({str(mark)!r}, 'w') and dict(mode='space')"
    manifest.write_text(json.dumps(config))
    with pytest.raises(SarcasmError, match="code is never run"):
        load_seq2seq(manifest.parent)
    assert not mark.exists()
