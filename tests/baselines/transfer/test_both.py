from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from onmt_sarcasm import load
from onmt_sarcasm.baselines.transfer.decoding import beam_search, greedy
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.opennmt.checkpoints import read_checkpoint
from onmt_sarcasm.opennmt.vocab import BOS, PAD, UNK

both = pytest.mark.parametrize("task", ["unmt", "cross_alignment"])
sentences = st.lists(st.lists(st.integers(4, 11), min_size=1, max_size=5), min_size=2, max_size=4)


@both
@settings(max_examples=10)
@given(batch=sentences, seed=st.integers(0, 9))
def test_a_sentences_loss_and_translation_do_not_depend_on_its_batch(random_model, task, batch, seed):
    model = random_model(task, seed, **({"layers": 2} if task == "unmt" else {}))
    together, *alone = (model.teach(b, model.start(b, 0, 1), 1)[0].item() for b in [batch, *([ids] for ids in batch)])
    assert together == pytest.approx(sum(alone))
    assert greedy(model, batch, 0) == [greedy(model, [ids], 0)[0] for ids in batch]


@both
def test_a_wide_beam_ranks_every_allowed_output_by_its_likelihood(random_model, task, monkeypatch):
    model = random_model(task)
    logits = model.logits

    def without_specials(outputs, style):
        scores = logits(outputs, style)
        scores[:, [PAD, BOS]] = -1e9
        return scores

    monkeypatch.setattr(model, "logits", without_specials)
    allowed = [[*ids] for length in (1, 2) for ids in product([UNK, 4, 5, 6], repeat=length) if ids != (UNK, UNK)]
    allowed.sort(key=lambda ids: model.teach([ids], model.start([[UNK]], 0, 1), 1)[0].item())
    assert [ids for _, ids in beam_search(model, [UNK], 50, banned=range(7, 12))] == allowed
    # A banned word may be written if the input has it, and <unk> only if the input has one.
    assert {i for _, ids in beam_search(model, [7], 50, banned=range(5, 12)) for i in ids} == {4, 7}


@both
def test_a_resumed_run_ends_with_the_same_weights(cipher, task):
    settings = {"autoencoder_steps": 3, "dropout": 0.2}
    assert cipher.train(task, "whole", train_steps=6, **settings) == 0
    for steps in (2, 4, 6):
        assert cipher.train(task, "parts", train_steps=steps, **settings) == 0
    runs = ("whole", "parts")
    whole, parts = (read_checkpoint(cipher.folder / f"checkpoints/{run}/{task}_step_6.safetensors") for run in runs)
    assert all(weights.equal(parts.weights[name]) for name, weights in whole.weights.items())
    assert len({(cipher.folder / run / task / "model.safetensors").read_bytes() for run in runs}) == 1


@both
def test_the_system_takes_any_text(cipher, task):
    assert cipher.train(task) == 0
    system = load(task, model=cipher.folder / "model")
    texts = ["My bus is late. Привет! Our cake is stale.", "Привет", "my Zorblax is late", "my bus is late " * 20]
    results = system.generate(texts)
    assert [result.status for result in results] == ["ok", "declined", "ok", "ok"]
    assert ". Привет! " in results[0].output
    assert not any("<" in result.output for result in results)
    [more] = system.generate(texts[2:3], seed=5, n=20)
    assert more.output == results[2].output
    assert len({more.output, *more.alternatives}) == 20


@both
def test_an_untrained_system_names_its_make_target(tmp_path, task):
    with pytest.raises(SarcasmError, match=f"`make {task}`"):
        load(task, model=tmp_path)


@pytest.mark.parametrize(
    ("task", "changes", "message"),
    [
        ("unmt", {"hidden_size": 31}, "Make it even"),
        ("unmt", {"copy_attn": True}, "would ignore 'copy_attn'"),
        ("unmt", {"embedding_epoch": 3}, "Did you mean 'embedding_epochs'?"),
        ("unmt", {"max_length": 2}, "Raise max_length"),
        ("cross_alignment", {"layers": 2}, "would ignore 'layers'"),
        ("cross_alignment", {"style_size": 40}, "no room for content"),
        ("cross_alignment", {"temperature": 0}, "temperature must be"),
    ],
)
def test_a_bad_recipe_is_explained(cipher, capsys, task, changes, message):
    assert cipher.train(task, **changes) == 2
    assert message in capsys.readouterr().err
