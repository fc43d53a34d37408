from itertools import pairwise

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from onmt_sarcasm.opennmt.data import Example
from onmt_sarcasm.opennmt.decoding import beam_search
from onmt_sarcasm.opennmt.losses import LikelihoodLoss
from onmt_sarcasm.opennmt.vocab import BOS, PAD
from tests.opennmt.conftest import TRANSFORMER

# The last three are unknown to the model, and one spells a special token.
sentence = st.lists(st.sampled_from(["i", "love", "bus", "rain", "zebra", "4pm", "</s>"]), min_size=1, max_size=6)
batch = st.lists(sentence, min_size=2, max_size=5)
few = settings(max_examples=12)


MODELS = {
    "kernels": {},
    "deep kernels": {"encoder": "rnn", "layers": 2},
    "gru with its own copy attention": {"kind": "plain", "rnn_type": "GRU", "reuse_copy_attn": False},
    "transformer": {"kind": "plain", "layers": 2, **TRANSFORMER},
    "separate vocabularies": {"kind": "plain", "source_words": ["zebra", "bus"]},
}


@pytest.fixture(scope="module", params=MODELS)
def model(request, tiny_model):
    return tiny_model(**MODELS[request.param])


@few
@given(sentences=batch)
def test_the_distribution_sums_to_one_and_agrees_with_the_loss(model, sentences):
    source = model.vocab.source(sentences, model.device)
    target = model.vocab.target([words[::-1] for words in sentences], source)
    memory, state = model.encode(source)
    gathered = model.log_probs(memory, state, target)
    previous = torch.full((len(sentences),), BOS)
    for position, words in enumerate(target.unbind(1)):
        state = model.step(previous, memory, state)
        probabilities = model.distribution(memory, state)
        torch.testing.assert_close(probabilities.sum(1), torch.ones(len(sentences)).double())
        assert (probabilities[:, PAD] == 0).all()
        picked = probabilities.gather(1, words[:, None])[:, 0]
        torch.testing.assert_close(picked[words != PAD].log(), gathered[words != PAD, position])
        previous = words


@few
@given(sentences=batch)
def test_a_batch_has_the_loss_of_its_sentences_alone(model, sentences):
    examples = [Example(tuple(words), ("so", *words[::-1])) for words in sentences]
    loss = LikelihoodLoss(model)
    torch.testing.assert_close(loss(examples).loss, sum(loss([one]).loss for one in examples) / len(examples))


@settings(max_examples=4)
@given(sentences=batch, beam=st.sampled_from([1, 3]))
def test_a_batch_has_the_outputs_of_its_sentences_alone(model, sentences, beam):
    assert beam_search(model, sentences, beam) == [beam_search(model, [one], beam)[0] for one in sentences]


def test_outputs_are_never_empty_unknown_stuttering_or_banned(model):
    free, allowed = beam_search(model, [["zebra", "bus"], ["rain"]], 5, banned=["rain"])
    assert free
    assert allowed
    for words in free + allowed:
        assert words
        assert "<unk>" not in words
        assert all(one != other for one, other in pairwise(words))
    assert not any("rain" in words for words in free)


@pytest.mark.parametrize("network", [{"encoder": "rnn"}, {"rnn_type": "GRU"}, TRANSFORMER])
@few
@given(sentences=batch)
def test_the_classifier_ignores_the_rest_of_its_batch(tiny_model, network, sentences):
    classifier = tiny_model("classifier", **network)
    for words, (probability, attention) in zip(sentences, classifier.predict(sentences), strict=True):
        [(alone, own)] = classifier.predict([words])
        assert (probability, *attention) == pytest.approx((alone, *own))
        assert sum(attention) == pytest.approx(1)
