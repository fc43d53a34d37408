import math
from random import Random

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import T5Config, T5ForConditionalGeneration

from onmt_sarcasm.engines.embedded.network import ROOT, Network, Tree, _session
from onmt_sarcasm.engines.embedded.search import sample
from onmt_sarcasm.engines.embedded.vocabulary import END
from onmt_sarcasm.training.rewriter.graphs import _Graph, load_graphs, save_graphs
from onmt_sarcasm.training.rewriter.tuner import SIZES, new_t5

WORDS = 12
runs = st.lists(st.integers(2, WORDS - 1), min_size=1, max_size=6)
quick = settings(max_examples=20, deadline=None, derandomize=True)


@pytest.fixture(scope="module")
def model():
    torch.manual_seed(0)
    sizes = {"vocab_size": WORDS, "d_model": 32, "d_kv": 8, "d_ff": 48, "num_layers": 2, "num_heads": 3}
    model = T5ForConditionalGeneration(T5Config(**sizes, feed_forward_proj="gated-gelu")).eval()
    model.lm_head = torch.nn.Linear(32, WORDS, bias=False)
    torch.nn.init.normal_(model.lm_head.weight, std=0.1)
    for stack in (model.encoder, model.decoder):
        torch.nn.init.normal_(stack.block[0].layer[0].SelfAttention.relative_attention_bias.weight)
    return model.requires_grad_(False)


@pytest.fixture(scope="module")
def network(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("graphs")
    save_graphs(model, folder)
    return Network(folder)


def log_probs(model, source, target):
    memory = model.encoder(torch.tensor([source])).last_hidden_state
    states = model.decoder(torch.tensor([target]), encoder_hidden_states=memory).last_hidden_state
    return model.lm_head(states[0]).log_softmax(-1)


def assert_close(predicted, expected):
    assert list(predicted.values()) == pytest.approx(expected[list(predicted)].tolist(), abs=0.12)


@quick
@given(source=runs, trunk=runs, left=runs, right=runs)
def test_each_branch_of_a_tree_is_scored_as_t5_scores_it_alone(model, network, source, trunk, left, right):
    tree = Tree(network, source)
    fork = tree.add(ROOT, *trunk)
    found = tree.predict([fork]) + tree.predict([tree.add(fork, *left), tree.add(fork, *right)])
    for predicted, branch in zip(found, ([], left, right), strict=True):
        assert_close(predicted, log_probs(model, source, trunk + branch)[-1])


@quick
@given(source=runs, trunk=runs, left=runs, right=runs)
def test_a_branch_is_scored_alike_beside_another(network, source, trunk, left, right):
    tree, alone = Tree(network, source), Tree(network, source)
    fork = tree.add(ROOT, *trunk)
    _, beside = tree.predict([tree.add(fork, *left), tree.add(fork, *right)])
    [expected] = alone.predict([alone.add(ROOT, *trunk, *right)])
    assert list(beside.values()) == pytest.approx(list(expected.values()), abs=0.02)


def test_texts_longer_than_t5s_reach_are_scored_alike(model, network):
    source, target = [*range(2, WORDS)] * 14, [*range(WORDS - 1, 1, -1)] * 14
    tree = Tree(network, source)
    assert_close(*tree.predict([tree.add(ROOT, *target)]), log_probs(model, source, target)[-1])


@pytest.mark.parametrize("rows", [1, 7])
def test_int8_products_equal_integer_arithmetic_where_16_bit_sums_would_overflow(tmp_path, rows):
    rng = np.random.default_rng(0)
    weights, states = rng.integers(-127, 128, (24, 64)), rng.integers(-127, 128, (rows, 64))
    weights[:, :8] = states[:, :8] = 127  # This also makes every scale 1, so that nothing is rounded.
    layer = torch.nn.Linear(64, 24, bias=False)
    layer.weight.data, layer.config = torch.tensor(weights, dtype=torch.float32), None
    graph = _Graph(layer)
    graph.give(*graph.linear(graph.take("states", None, 64), layer))
    graph.save(tmp_path / "linear.onnx")
    [products] = _session(tmp_path / "linear.onnx").run(None, {"states": states.astype(np.float32)})
    assert products.tolist() == (states @ weights.T).tolist()


def test_weights_come_back_from_the_graphs_as_they_were_rounded(model, tmp_path):
    save_graphs(model, tmp_path)
    back = new_t5({size: getattr(model.config, size) for size in SIZES}, dropout=0.0)
    load_graphs(back, tmp_path)
    for (name, weight), other in zip(model.named_parameters(), back.parameters(), strict=True):
        assert (weight - other).abs().max() <= weight.abs().max() / 253, name


def test_dithered_weights_round_to_what_they_were_and_keep_a_small_update(model, tmp_path):
    def saved(shift):
        save_graphs(model, tmp_path)
        back = new_t5({size: getattr(model.config, size) for size in SIZES}, dropout=0.0)
        load_graphs(back, tmp_path, dither=shift is not None)
        weight = back.lm_head.weight.data
        step = weight.abs().amax(1, keepdim=True) / 127
        weight += (shift or 0) * step * (weight.abs() < 126.6 * step)
        save_graphs(back, tmp_path)
        load_graphs(back, tmp_path)
        return back.lm_head.weight.data / step

    torch.testing.assert_close(saved(0), saved(None))
    assert (saved(0.2) - saved(None)).mean().item() == pytest.approx(0.2, abs=0.07)


class Chain:
    """Stands in for a tree, with next pieces that depend on the last one alone."""

    def __init__(self, table):
        self.table, self.pieces = table, [0, 4]

    def add(self, parent, piece):
        self.pieces.append(piece)
        return len(self.pieces) - 1

    def predict(self, nodes):
        return [{piece: math.log(p) for piece, p in self.table[self.pieces[node]].items()} for node in nodes]


TABLE = {0: {3: 0.45, 4: 0.35, 7: 0.2}, 3: {5: 0.7, 6: 0.3}, 4: {END: 1}, 5: {END: 1}, 6: {END: 1}, 7: {END: 1}}


def test_with_no_samples_each_opening_gets_its_greedy_output():
    short, long = sample(Chain(TABLE), [0, 1], 0, Random(0), bool, 9)
    assert (long.opening, long.pieces, short.opening, short.pieces) == (0, (3, 5, END), 1, (END,))
    assert long.score == pytest.approx(math.log(0.45 * 0.7))


@quick
@given(seed=st.integers())
def test_samples_are_distinct_and_stay_within_the_nucleus(seed):
    found = sample(Chain(TABLE), [0], 60, Random(seed), bool, 9)
    assert sorted(one.pieces for one in found) == [(3, 5, END), (4, END)]


def test_search_skips_banned_pieces_and_gives_up_a_loop():
    chain = Chain({0: {9: 0.6, 3: 0.4}, 3: {END: 1}, 4: {4: 1}})
    assert [one.pieces for one in sample(chain, [0, 1], 2, Random(0), lambda piece: piece != 9, 9)] == [(3, END)]
