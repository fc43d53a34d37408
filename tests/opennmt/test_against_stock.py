"""The plugin's gradients and decoding, against OpenNMT-py's own on one sentence at a time, where it is right."""

from functools import partial

import pytest
import torch
from onmt.utils.loss import LossCompute

from eval.bench.stock import Stock, translator
from onmt_sarcasm.io.reading import read_lines
from onmt_sarcasm.opennmt.data import Example
from onmt_sarcasm.opennmt.decoding import beam_search
from onmt_sarcasm.opennmt.fast.copy_model import CopyModel
from onmt_sarcasm.opennmt.initialising import glorot
from onmt_sarcasm.opennmt.losses import LikelihoodLoss
from onmt_sarcasm.opennmt.seq2seq import Seq2Seq
from onmt_sarcasm.opennmt.storage import ModelConfig, load_model, read_export
from onmt_sarcasm.pipeline.systems import SHIPPED
from onmt_sarcasm.text.words import keywords
from tests.opennmt.conftest import NETWORKS

SYNTHESIZER = SHIPPED / "synthesizer"


@pytest.fixture(scope="module")
def examples(pytestconfig):
    """Complaints from their keywords, with a repeated word, and unknown words that can and cannot be copied."""
    lines = read_lines(pytestconfig.rootpath / "eval/data/complaints_valid.txt")[:30]
    pairs = [(keywords(words), words) for words in (line.lower().rstrip(".").split() for line in lines)]
    pairs += [(["bus", "zzyzx", "bus"], ["the", "zzyzx", "bus", "is", "qqq"]), (["rain"], ["rain"])]
    return [Example(tuple(source), tuple(target)) for source, target in pairs if source]


def shipped():
    return load_model(SYNTHESIZER, CopyModel), read_export(SYNTHESIZER)[0].architecture


def untied(encoder, layers):
    torch.manual_seed(0)
    architecture = {"encoder_type": encoder, "layers": layers, "hidden_size": 12, "word_vec_size": 10}
    model = ModelConfig("copy", architecture, read_export(SYNTHESIZER)[0].words[:200]).build(CopyModel)
    for parameter in model.parameters():
        torch.nn.init.uniform_(parameter, -0.8, 0.8)
    return model, architecture


def plain(network, copy_attn):
    torch.manual_seed(0)
    architecture = {"hidden_size": 12, "word_vec_size": 12, "copy_attn": copy_attn} | NETWORKS[network]
    words = read_export(SYNTHESIZER)[0].words
    model = ModelConfig("seq2seq", architecture, words[:200], None if copy_attn else words[50:150]).build(Seq2Seq)
    glorot(model)
    return model, architecture


BUILDS = [(shipped, 0), (lambda: untied("rnn", 1), 0), (lambda: untied("brnn", 3), 0)]
BUILDS += [
    (partial(plain, name, copy), smoothing) for name in NETWORKS for copy, smoothing in [(1, 0), (0, 0), (0, 0.1)]
]


@pytest.mark.parametrize(("build", "smoothing"), BUILDS)
def test_loss_and_gradients_are_stocks_summed_over_batches_of_one(examples, build, smoothing):
    model, architecture = build()
    batch = examples[-16:]
    ours = LikelihoodLoss(model, smoothing)(batch).loss
    ours.backward()

    stock = Stock(model, architecture)
    stock.options.label_smoothing = smoothing
    loss, theirs = LossCompute.from_opts(stock.options, stock.model, stock.vocabs["tgt"]), 0
    for one in (stock.batch([example]) for example in batch):
        theirs += loss(one, *stock.model(one["src"], one["tgt"], one["srclen"]))[0] / len(batch)
    theirs.backward()

    assert ours.item() == pytest.approx(theirs.item(), abs=1e-4)
    gradients = [{name: p.grad for name, p in own.named_parameters()} for own in (model, stock.model)]
    torch.testing.assert_close(*gradients, rtol=0, atol=1e-4)
    assert all((gradients[0][name] - grad).norm() < 1e-3 * grad.norm() for name, grad in gradients[1].items())


def test_plain_greedy_output_is_that_of_onmt_translate_at_batch_size_one(examples, tmp_path):
    model, architecture = shipped()
    sources = [example.source for example in examples]
    Stock(model, architecture).save(tmp_path / "model.pt")
    (tmp_path / "source").write_text("".join(" ".join(words) + "\n" for words in sources))
    theirs = translator(tmp_path / "model.pt", tmp_path / "source", beam_size=1, batch_size=1)()
    assert [" ".join(words) for [words] in beam_search(model, sources, 1, plain=True)] == theirs
    assert any(word not in model.vocab for output in theirs for word in output.split())
