from argparse import Namespace

import torch
from hypothesis import given
from hypothesis import strategies as st

from onmt_sarcasm import load
from onmt_sarcasm.baselines.transfer.decoding import greedy
from onmt_sarcasm.baselines.unmt.task import UnmtLoss, swap_words
from onmt_sarcasm.opennmt.checkpoints import read_checkpoint
from onmt_sarcasm.opennmt.data import Example


def test_it_solves_a_cipher_without_parallel_text(cipher):
    assert cipher.train("unmt", train_steps=120, autoencoder_steps=80, embedding_epochs=50) == 0
    assert cipher.solved(load("unmt", model=cipher.folder / "model")) >= 0.75


@given(length=st.integers(1, 20), seed=st.integers(0, 99))
def test_noise_is_half_as_many_swaps_of_neighbours_as_there_are_words(length, seed):
    torch.manual_seed(seed)
    noisy = swap_words(range(length))
    inversions = sum(a > b for i, a in enumerate(noisy) for b in noisy[i + 1 :])
    assert sorted(noisy) == list(range(length))
    # Each swap adds an inversion or undoes one.
    assert inversions in range(length // 2, -1, -2)


def test_back_translation_recovers_a_sentence_from_the_other_decoders_version(random_model):
    model = random_model("unmt")
    ids, batch = [model.vocab.encode("abc")], [Example(tuple("abc"), label=0)]
    expected, _ = model.teach(ids, model.start(greedy(model, ids, 0), 1, 0), 0)
    early, late = (UnmtLoss(model, Namespace(autoencoder_steps=5), lambda s=s: s)(batch) for s in (4, 5))
    assert "back_translation" not in early.figures
    assert late.figures["back_translation"] == expected.item() / 4
    late.loss.backward()
    assert all(parameter.grad is None for parameter in model.decoders[1].parameters())


def test_the_encoders_embeddings_are_pretrained_and_all_else_learns(cipher):
    assert cipher.train("unmt", share_embeddings=False, save_checkpoint_steps=2, embedding_epochs=50) == 0
    early, late = (read_checkpoint(cipher.folder / f"checkpoints/model/unmt_step_{n}.safetensors") for n in (2, 4))
    [frozen] = [name for name, weights in early.weights.items() if weights.equal(late.weights[name])]
    assert frozen.startswith("encoder.embeddings")
    vectors = dict(zip(late.model_config.words, late.weights[frozen][4:], strict=True))
    assert vectors["bus"] @ vectors["train"] > max(vectors["bus"] @ vectors[word] for word in ("cake", "my", "today"))
