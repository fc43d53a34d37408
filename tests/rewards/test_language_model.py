import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import GPT2Config, GPT2LMHeadModel

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.io import checkout
from onmt_sarcasm.io.recipes import read_yaml
from onmt_sarcasm.rewards.language_model import language_model, log_probabilities

RECIPE = read_yaml(checkout.RECIPES / "synthesizer_rl.yaml")["rewards"]["language_model"]


@given(st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=6).map(tuple), min_size=1, max_size=6))
def test_reading_shared_prefixes_once_gives_each_texts_own_probability(texts):
    torch.manual_seed(0)
    config = GPT2Config(
        vocab_size=4, n_embd=8, n_layer=2, n_head=2, initializer_range=0.5, bos_token_id=0, eos_token_id=0
    )
    network = GPT2LMHeadModel(config).eval()
    alone = [torch.tensor([[0, *text]]) for text in texts]
    expected = [-network(ids, labels=ids).loss.item() * (ids.size(1) - 1) for ids in alone]
    assert log_probabilities(network, 0, texts) == pytest.approx(expected, abs=1e-4)


def test_the_recipes_model_prefers_sense_to_salad_and_to_padding(tmp_path):
    (vocabulary := tmp_path / "vocab.txt").write_text("the\t9000\nlove\t90\ncoffee\t9\nspilled\t1\n")
    reward = language_model(RECIPE["model"], str(vocabulary), RECIPE["revision"], RECIPE["word_bonus"])
    outputs = [
        "i love it when i spill my coffee",
        "i love being spill coffee at all over between",
        "i love it that it is such a that i spill my coffee at it",
    ]
    sense, salad, padded = reward(["love spill coffee"] * 3, outputs)
    assert sense > max(salad, padded) + 5


def test_a_missing_model_or_a_vocabulary_without_counts_is_explained(tmp_path):
    (vocabulary := tmp_path / "vocab.txt").write_text("the\nbus\n")
    with pytest.raises(SarcasmError, match="has no counts"):
        language_model(RECIPE["model"], str(vocabulary))
    vocabulary.write_text("the 2\n")
    with pytest.raises(SarcasmError, match="could not load the language model"):
        language_model(str(tmp_path), str(vocabulary))
