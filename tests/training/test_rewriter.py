import json
import shutil

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import save_file
from transformers import T5Config, T5ForConditionalGeneration

from eval.testsets import complaints
from onmt_sarcasm import SarcasmError, load
from onmt_sarcasm.engines.embedded.model import PIECES, shipped
from onmt_sarcasm.io.files import sha256, write_json, write_lines
from onmt_sarcasm.text.offensive import offensive_words
from onmt_sarcasm.training.corpora.overlap import OverlapFilter
from onmt_sarcasm.training.rewriter import base, data
from onmt_sarcasm.training.rewriter.examples import Examples
from onmt_sarcasm.training.rewriter.export import export
from onmt_sarcasm.training.rewriter.packed import decoder_states
from onmt_sarcasm.training.rewriter.recipe import Recipe
from onmt_sarcasm.training.rewriter.train import train
from onmt_sarcasm.training.rewriter.tuner import SIZES, Tuner, new_t5, ranking_loss


def test_the_packed_forward_pass_is_t5s_own():
    torch.manual_seed(0)
    sizes = {"vocab_size": 20, "d_model": 16, "d_kv": 4, "d_ff": 24, "num_layers": 2, "num_heads": 3}
    model = T5ForConditionalGeneration(T5Config(**sizes, feed_forward_proj="gated-gelu")).eval()
    sources, targets, owners = [[3, 4, 5, 1], [6, 1]], [[0, 7], [0, 8, 9, 10], [0, 11, 12]], [0, 0, 1]

    def alone(source, target):
        memory = model.encoder(torch.tensor([source])).last_hidden_state
        return model.decoder(torch.tensor([target]), encoder_hidden_states=memory).last_hidden_state[0]

    expected = torch.cat([alone(sources[owner], target) for owner, target in zip(owners, targets, strict=True)])
    torch.testing.assert_close(decoder_states(model, sources, targets, owners), expected, atol=1e-4, rtol=1e-4)


def test_the_written_pairs_are_many_clean_and_apart_from_the_test_complaints():
    sentences, messages = data.pairs("jokes/*") + data.pairs("sentences/*"), data.pairs("messages/*")
    assert len({pair.source for pair in sentences}) >= 4000
    assert len({pair.source for pair in messages}) >= 6000
    assert not [pair for pair in sentences + messages if offensive_words(pair.target) - offensive_words(pair.source)]
    tested = OverlapFilter(complaints().sources)
    assert not [source for source in {pair.source for pair in sentences} if source in tested]


def test_a_malformed_pair_is_reported_with_its_line(tmp_path):
    (tmp_path / "pairs.tsv").write_text("\t".join(data.PAIRS) + "\nlate\tpraise\tgreat\n")
    with pytest.raises(SarcasmError, match="line 2"):
        list(data.read_rows(tmp_path / "pairs.tsv", data.PAIRS))


@given(st.lists(st.tuples(st.floats(0, 3), st.integers(0, 2)), min_size=1, max_size=6))
def test_ranking_makes_the_best_drafts_likelier_and_the_worst_less_so(drafts):
    costs, grades = map(torch.tensor, zip(*drafts, strict=True))
    [slope] = torch.autograd.grad(ranking_loss(costs.requires_grad_(), grades, torch.zeros(len(drafts))), costs)
    assert slope.sum().item() == pytest.approx(0, abs=1e-5)
    if grades.min() == grades.max():
        assert not slope.any()
    else:
        assert (slope[grades == grades.max()] > 0).all()
        assert (slope[grades == grades.min()] < 0).all()


@given(st.lists(st.tuples(st.floats(0, 3), st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=8))
def test_drafts_are_ranked_only_against_those_of_the_same_source(drafts):
    costs, grades, owners = map(torch.tensor, zip(*drafts, strict=True))
    apart = [ranking_loss(costs[own], grades[own], owners[own]) for own in (owners == i for i in owners.unique())]
    assert ranking_loss(costs, grades, owners).item() == pytest.approx(sum(apart).item(), abs=1e-4)


@pytest.fixture
def prepared(tmp_path):
    """A prepared folder, with a tiny random T5 as its base."""
    vocabulary, folder = shipped().vocabulary, tmp_path / "prepared"
    folder.mkdir()
    sizes = dict(zip(SIZES, (max(vocabulary.ids.values()) + 1, 16, 4, 16, 1, 1, 2), strict=True))
    save_file(dict(new_t5(sizes, 0.0).named_parameters()), folder / base.WEIGHTS)
    write_json(folder / base.RECORD, {"version": 2, "base": "tiny", "sizes": sizes})
    (folder / PIECES).write_bytes(vocabulary.pieces)
    examples = Examples(vocabulary)
    write_lines(
        folder / "few.jsonl", map(json.dumps, examples.writing(examples.sound(data.pairs("messages/chat")[:8])))
    )
    write_lines(folder / "gravity.jsonl", map(json.dumps, [("my aunt died", True), ("my bus is late", False)] * 9))
    graded = data.graded("grades/message*")
    write_lines(folder / "aside.jsonl", map(json.dumps, graded[:40] + graded[-40:]))
    return folder


ROUND = {"batch_size": 2, "learning_rate": 0.01, "stages": [{"passes": 1, "shares": {"few": 1}}]}
RECIPE = Recipe(base="", dropout=0.1, seed=1, rounds=[ROUND, ROUND])


def test_a_stopped_run_ends_as_an_unbroken_one_does(prepared, tmp_path, monkeypatch):
    stopped, save = shutil.copytree(prepared, tmp_path / "stopped"), Tuner.save
    train(RECIPE, prepared)

    def save_and_stop(*args, **record):
        save(*args, **record)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Tuner, "save", save_and_stop)
        train(RECIPE, stopped)
    train(RECIPE, stopped)
    assert len({sha256(folder / "checkpoint/weights.safetensors") for folder in (prepared, stopped)}) == 1


@pytest.mark.parametrize("version", [1, 2])
def test_a_checkpoint_of_either_version_exports_to_a_model_that_loads(prepared, tmp_path, version):
    train(RECIPE, prepared)
    write_json(prepared / "checkpoint/pass.json", {"version": version})
    export(prepared, prepared / "checkpoint", tmp_path / "model")
    ranker = json.loads((tmp_path / "model/rewriter.json").read_text()).get("ranker", {})
    assert [name for name, weights in ranker.items() if "misspelt" in weights] == ["sarcastic", "literal"][
        : 2 * (version - 1)
    ]
    assert "bus" in load(model=tmp_path / "model", decline=False).generate(["The bus is late"])[0].output
