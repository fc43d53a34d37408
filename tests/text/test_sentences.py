from hypothesis import given
from hypothesis import strategies as st

from onmt_sarcasm.text.normalise import normalise
from onmt_sarcasm.text.restore import restore
from onmt_sarcasm.text.sentences import join_choices, split_sentences


@given(st.lists(st.sampled_from(["Dr.", "late.", "bus", "and", "why?", "3.5", "so,"]), min_size=1, max_size=90))
def test_splitting_keeps_every_word_in_order(words):
    parts = split_sentences(" ".join(words), max_words=12)
    assert " ".join(parts).split() == words
    assert all(1 <= len(part.split()) <= 12 for part in parts)


def test_abbreviations_end_no_sentence():
    assert split_sentences("Dr. Lee came at 5 p.m. again. Why?") == ["Dr. Lee came at 5 p.m. again.", "Why?"]


def test_alternatives_use_a_sentences_last_choice_when_it_runs_out():
    assert join_choices([["a", "b", "c"], ["x"]], 2) == ["a x", "b x"]


@given(st.text())
def test_normalising_twice_changes_nothing_more(text):
    assert normalise(normalise(text)) == normalise(text)


def test_case_and_apostrophes_come_back():
    assert restore(["love", "that", "zoe", "cant", "come"], "Sadly Zoë can't come") == "Love that Zoë can't come."


def test_a_long_run_of_initials_is_split_whole():
    assert " ".join(split_sentences("A. " * 100_000)) == ("A. " * 100_000).strip()
