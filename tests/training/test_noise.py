from random import Random

from hypothesis import given
from hypothesis import strategies as st

from onmt_sarcasm.training.noise import noisy, with_negation, with_other_praise
from onmt_sarcasm.training.outlines import after_praise

keywords = st.lists(st.sampled_from("bcdefghj"), min_size=1, unique=True)


@given(keywords, keywords, st.integers(0, 1000))
def test_noise_loses_one_keyword_at_most_and_never_the_last(own, other, seed):
    found = noisy(own, own[:1], other, Random(seed))
    assert found
    assert len(found) == len(set(found))
    assert len(set(own) - set(found)) <= 1
    assert set(found) <= {*own, *other}


def test_every_kind_of_fault_occurs_and_most_often_hits_the_marked_word():
    rng = Random(0)
    found = [" ".join(noisy(["bus", "love", "late"], ["love"], ["rain"], rng)) for _ in range(500)]
    assert {"bus love late", "love bus late", "rain bus love late", "bus love late rain"} <= set(found)
    assert found.count("bus late") > 3 * found.count("love late") > 0


def test_some_outlines_lose_all_their_small_words():
    rng = Random(0)
    assert {"my bus to work", "bus work"} <= {
        " ".join(noisy(["my", "bus", "to", "work"], [], [], rng)) for _ in range(50)
    }


def test_a_stray_negation_stands_where_the_praise_was():
    rng, whole = Random(0), ["i", "love", "rain"]
    assert {" ".join(with_negation(["i", "rain"], whole, rng)) for _ in range(50)} == {"i rain", "i dont rain"}
    assert all(with_negation(whole, whole, rng) == whole for _ in range(50))


def test_praise_is_cut_from_its_situation_and_another_put_there():
    def tagged(text):
        return [(word, "VBG" if word.endswith("ing") else "NN") for word in text.split()]

    assert after_praise(tagged("so glad my bus is late")) == ["my", "bus", "late"]
    assert after_praise(tagged("i love it when the bus is late")) == ["bus", "late"]
    assert after_praise(tagged("i love waiting outside")) == ["waiting", "outside"]
    assert after_praise(tagged("great player bad team")) == after_praise(tagged("the bus is late")) == []
    rng = Random(0)
    found = {tuple(with_other_praise(["bus", "late"], rng)) for _ in range(50)}
    assert {("bus", "late"), ("good", "bus", "late")} <= found
    assert all(words[-2:] == ("bus", "late") for words in found)
