import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import T5Config, T5ForConditionalGeneration

from eval.testsets import complaints
from onmt_sarcasm import SarcasmError
from onmt_sarcasm.text.offensive import offensive_words
from onmt_sarcasm.training.corpora.overlap import OverlapFilter
from onmt_sarcasm.training.rewriter import pairs
from onmt_sarcasm.training.rewriter.packed import decoder_states
from onmt_sarcasm.training.rewriter.tuner import ranking_loss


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
    written = pairs.written()
    assert len({pair.literal for pair in written}) >= 4000
    assert not [pair for pair in written if offensive_words(pair.sarcastic)]
    tested = OverlapFilter(complaints().sources)
    assert not [literal for literal in {pair.literal for pair in written} if literal in tested]


def test_a_malformed_pair_is_reported_with_its_line(tmp_path):
    (tmp_path / "pairs.tsv").write_text("\t".join(pairs.HEADER) + "\nlate\tpraise\tgreat\n")
    with pytest.raises(SarcasmError, match="line 2"):
        pairs.read_pairs(tmp_path / "pairs.tsv")


@given(st.lists(st.tuples(st.floats(0, 3), st.integers(0, 2)), min_size=1, max_size=6))
def test_ranking_makes_the_best_drafts_likelier_and_the_worst_less_so(drafts):
    costs, grades = map(torch.tensor, zip(*drafts, strict=True))
    [slope] = torch.autograd.grad(ranking_loss(costs.requires_grad_(), grades), costs)
    assert slope.sum().item() == pytest.approx(0, abs=1e-5)
    if grades.min() == grades.max():
        assert not slope.any()
    else:
        assert (slope[grades == grades.max()] > 0).all()
        assert (slope[grades == grades.min()] < 0).all()
