from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from onmt_sarcasm.engines.embedded.model import Draft
from onmt_sarcasm.engines.embedded.vocabulary import POINTERS
from onmt_sarcasm.rewriter.checks import passes
from onmt_sarcasm.rewriter.choosing import wraps
from onmt_sarcasm.rewriter.passage import Passage
from onmt_sarcasm.rewriter.ranker import features

SOURCE = "Tesco charged Priya £4.50 for two bags."
A, B, C = POINTERS[:3]


def passage(text):
    return Passage(text, str.isascii)


@pytest.mark.parametrize(
    ("output", "sound"),
    [
        ("Only £4.50 for two bags. So kind of Tesco to charge Priya.", True),
        ("Only £4.05 for two bags. So kind of Tesco to charge Priya.", False),
        ("Only $4.50 for two bags. So kind of Tesco to charge Priya.", False),
        ("Only £4.50 for three bags. So kind of Tesco to charge Priya.", False),
        ("Only £4.50 for two bags. So kind of Tesco to charge her.", False),
        ("Only £4.50 for two bags. So kind of Tesco to charge Priya on Monday.", False),
        ("Only £4.50 for two damn bags. So kind of Tesco to charge Priya.", False),
        (SOURCE.lower(), False),
    ],
)
def test_a_draft_must_keep_the_facts_and_add_nothing_wrong(output, sound):
    assert passes(Passage(SOURCE, bool), output) == sound


@pytest.mark.parametrize(
    ("draft", "sound"),
    [
        (f"{A} Love losing my *Parker #fail. {C}", True),
        (f"{A} Love losing my bag #fail. {C}", False),
        (f"{A} Love losing my *Parker. {C}", False),
        (f"{C} Love losing my *Parker #fail. {A}", False),
        (f"{A} Love losing my *Parker #fail. {C} {C}", False),
    ],
)
def test_a_draft_keeps_each_protected_span_and_the_order_of_what_it_points_to(draft, sound):
    assert passes(passage("@GWR you lost my 👜 #fail. Where is it?"), draft) == sound


PIECES = [
    "the",
    "bus",
    "Late.",
    "WHY?",
    "@Bus_Co",
    "https://example.com/a?b=1",
    "a@example.com",
    "😡",
    "👩‍👩‍👧",
    "Łódź",
]
texts = st.lists(st.sampled_from([*PIECES, "`ls -l`", "=A1*2", "#fail"]), min_size=1, max_size=10).map(" ".join)


@given(texts)
def test_the_model_sees_only_what_it_can_spell_and_nothing_is_lost(text):
    own = passage(text)
    assert own.text.isascii()
    assert not set(own.text) & set("`=:_")
    assert own.restore(own.abridge(text)) == text


@given(st.text(max_size=60).map(lambda text: " ".join(text.split())).filter(bool))
def test_a_wrap_keeps_any_text_whole(text):
    own = passage(text)
    assert all(own.restore(wrap.text).upper().startswith(text.upper()) for wrap in wraps(own, Random(0)))


def test_kept_parts_are_written_as_pointers():
    own = passage("@GWR my bag is lost. Please call me.")
    assert own.source == f"{A} @Morgan {B} my bag is lost. {C} Please call me."
    assert own.abridge("@GWR Thanks for losing my bag. Please call me.") == f"{A} Thanks for losing my bag. {C}"


def test_shouting_is_read_in_lower_case_and_answered_in_capitals():
    own = passage("WHY IS HTTPS://YOUTU.BE/xKq SO SLOW")
    assert own.source == "why is /Morgan so slow"
    assert own.restore("Love how slow /Morgan is") == "LOVE HOW SLOW HTTPS://YOUTU.BE/xKq IS"


@pytest.mark.parametrize(
    ("feature", "bad"),
    [
        ("lost", "Love it when the bus is late."),
        ("misspelt", f"Lovable how the bus is latable. {B}"),
        ("repeated", f"Love it when the bus is late, the bus is late. {B}"),
    ],
)
def test_the_ranker_sees_what_a_draft_drops_garbles_or_repeats(feature, bad):
    own = passage("The bus is late. The driver was rude.")
    good, worse = (features(own, Draft(text, "flip"))[feature] for text in (f"Love it when the bus is late. {B}", bad))
    assert worse > good == 0


def test_shouting_leaves_mixed_case_words_alone():
    own = passage("MY iPhone IS BROKEN AGAIN #AppleFail")
    assert own.restore(f"Love that {own.text}") == "LOVE THAT MY iPhone IS BROKEN AGAIN #AppleFail"
    assert passage("HP USB broken").restore("Love it") == "Love it"


@pytest.mark.parametrize("span", ["bit.ly/3xKq", "amazon.de", "@bus/@train", "@ann@example.social"])
def test_bare_links_and_joined_mentions_are_protected_whole(span):
    assert list(passage(f"I got nothing from {span}, again").shield.spans.values()) == [span]


def test_an_ellipsis_does_not_hide_the_word_before_it():
    assert passage("It is cancelled… again").text == "It is cancelled… again"


def test_spans_past_the_last_stand_in_must_be_kept_too():
    own = passage(", ".join(f"@user{letter}" for letter in "abcdefghijkl") + " are late")
    assert passes(own, f"Love how {own.text}")
    assert not passes(own, f"Love how {own.text.replace(', @userl', '')}")
