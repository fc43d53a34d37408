"""The fast paths, against the plain computation that each stands in for."""

from itertools import chain

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from onmt_sarcasm.opennmt.data import Example
from onmt_sarcasm.opennmt.decoding import hypotheses
from onmt_sarcasm.opennmt.fast.dropout import dropout_mask
from onmt_sarcasm.opennmt.fast.output_layer import WordProbability
from onmt_sarcasm.opennmt.losses import LikelihoodLoss
from onmt_sarcasm.opennmt.seq2seq import Choices
from onmt_sarcasm.opennmt.storage import set_weights, weights_of
from onmt_sarcasm.opennmt.vocab import BOS

WORDS = [f"w{i}" for i in range(300)]


@pytest.fixture(scope="module")
def model(tiny_model):
    return tiny_model(words=WORDS).requires_grad_(False)


def first_step(model, sentences):
    memory, state = model.encode(model.vocab.source(sentences, model.device))
    return memory, model.step(torch.full((len(sentences),), BOS), memory, state)


@pytest.mark.parametrize(("count", "shift"), [(0, 0), (1, 0), (1000, 0), (9, 200), (9, -200)])
def test_a_words_probability_and_its_gradients_are_the_softmaxs(count, shift):
    torch.manual_seed(0)
    inputs = [t.requires_grad_() for t in (torch.randn(count, 5), torch.randn(70, 5), torch.randn(70) + shift)]
    words, weights = torch.randint(70, (count,)), torch.randn(count)
    ours = WordProbability.apply(*inputs, words, True)
    plain = torch.nn.functional.linear(*inputs).softmax(1)[torch.arange(count), words]
    results = [(own, *torch.autograd.grad(own, inputs, weights)) for own in (ours, plain)]
    torch.testing.assert_close(*results, rtol=1e-3, atol=1e-5)


def test_gradients_under_dropout_match_finite_differences(tiny_model):
    model = tiny_model(words=WORDS[:5], layers=2, dropout=0.3).train()
    batch = [Example(("w1", "new"), ("new",)), Example(("w2", "w3", "w2"), ("w4", "w2", "w0"))]

    def loss(seed=1):
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            return LikelihoodLoss(model)(batch).loss

    assert loss() != loss(seed=2)
    for _ in range(2):  # Adding to a gradient would show any two that share their memory.
        (loss() / 2).backward()
    for name, parameter in model.named_parameters():
        nudge, before = 1e-7 * torch.randn_like(parameter), loss()
        parameter.data += nudge
        assert (loss() - before).item() == pytest.approx((parameter.grad * nudge).sum().item(), rel=1e-3), name


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.9])
def test_dropout_drops_at_its_rate_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    mask = dropout_mask((50_001, 4), rate, torch.ones(1))
    assert (mask == 0).float().mean(0).tolist() == pytest.approx([rate] * 4, abs=0.01)
    assert mask.mean().item() == pytest.approx(1, abs=0.03)


sentence = st.lists(st.sampled_from(["w0", "w1", "w70", "w299", "new", "newer"]), min_size=1, max_size=5)


@settings(max_examples=25)
@given(
    sentences=st.lists(sentence, min_size=1, max_size=4), gate=st.sampled_from([-9, -4, 0, 4]), count=st.integers(1, 7)
)
def test_the_likeliest_words_are_the_top_of_the_distribution(model, sentences, gate, count):
    model.generator.linear_copy.bias.fill_(gate)
    memory, state = first_step(model, sentences)
    plain = model.distribution(memory, state)
    blocked, banned = plain.topk(3).indices[:, ::2], torch.tensor(model.vocab.encode(WORDS[:100]))
    allowed = torch.ones_like(plain).index_fill_(1, banned, 0).scatter_(1, memory.ids, 1).scatter_(1, blocked, 0)
    expected, choices = (plain * allowed).topk(count), Choices(memory.ids, blocked, banned)
    torch.testing.assert_close(model.likeliest(memory, state, choices, count), tuple(expected))
    assert model.best_word(memory, state, choices).tolist() == expected.indices[:, 0].tolist()


def test_drawn_words_follow_the_distribution(model):
    torch.manual_seed(0)
    model.generator.linear_copy.bias.fill_(-1)
    memory, state = first_step(model, [["w70", "new", "w70"], ["w1"]])
    plain, rows = model.distribution(memory, state), torch.arange(2).repeat(40_000)
    drawn = model.draw(memory.select(rows), state.select(rows))
    for row in range(2):
        counts, expected = drawn[rows == row].bincount(minlength=plain.size(1)), 40_000 * plain[row]
        assert ((counts - expected).abs() <= 5 * expected.sqrt()).all()


@settings(max_examples=8)
@given(
    sentences=st.lists(sentence, min_size=2, max_size=4),
    shape=st.sampled_from([("rnn", 2, None), ("brnn", 1, None), ("brnn", 2, ["new", "w0"])]),
)
def test_the_kernels_have_the_loss_gradients_and_outputs_of_the_plain_path(tiny_model, sentences, shape):
    encoder, layers, source_words = shape
    models = [tiny_model(kind, WORDS[:80], encoder, layers, source_words=source_words) for kind in ("copy", "plain")]
    set_weights(models[1], weights_of(models[0]), None)
    found = []
    for model in models:
        loss = LikelihoodLoss(model)([Example(tuple(words), ("w2", "other", *words[::-1])) for words in sentences]).loss
        found.append([loss, *torch.autograd.grad(loss, list(model.parameters()))])
    torch.testing.assert_close(*found)
    for beam in (1, 3):
        fast, plain = ([*chain(*hypotheses(model, sentences, beam, ["w1"], max_length=6))] for model in models)
        assert [words for words, _ in fast] == [words for words, _ in plain]
        assert [score for _, score in fast] == pytest.approx([score for _, score in plain])
