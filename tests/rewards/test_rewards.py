import pytest

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.pipeline.systems import SHIPPED
from onmt_sarcasm.rewards.registry import load_rewards


def rewards(name, inputs, outputs, **options):
    _, reward = load_rewards({name: options})[name]
    return reward(inputs, outputs)


def test_keywords_counts_what_is_kept_but_for_ignored_words():
    assert rewards("keywords", ["hate late bus"] * 2, ["love the bus", "late bus"], ignore=["hate"]) == [
        0.5,
        1,
    ]


def test_an_opinion_may_be_turned_round_and_a_fact_may_not_be_added():
    outputs = ["i love the late bus", "love the late buses and trams", "gotta love bus"]
    assert rewards("keywords", ["hate late bus"] * 3, outputs, ignore_opinions=True) == [1, 0.5, 0.5]
    assert rewards("additions", ["hate late bus"] * 3, outputs, allow=["gotta", "buses"]) == [1, 0.5, 1]
    assert rewards("additions", ["hate rain"], ["i hate rain"], forbid=["hate"]) == [0.5]


def test_stopwords_count_if_asked_for():
    assert [rewards("keywords", ["my bus"], ["your bus"], stopwords=asked) for asked in (False, True)] == [[1], [0.5]]


def test_a_label_lets_one_reward_serve_twice():
    loaded = load_rewards({"keywords": 1, "lenient": {"reward": "keywords", "weight": 2, "ignore": ["late"]}})
    scored = {name: (weight, *reward(["late bus"], ["a bus"])) for name, (weight, reward) in loaded.items()}
    assert scored == {"keywords": (1, 0.5), "lenient": (2, 1)}


def test_repetition_halves_for_each_repeat():
    assert rewards("repetition", [""] * 3, ["the bus is the best", "bus is bus", "<unk> go go"]) == [
        1,
        0.5,
        0.25,
    ]


def test_variety_charges_for_a_phrase_that_other_inputs_add():
    assert rewards("variety", ["a", "b", "c"], ["i love a", "i love b", "c rocks"]) == [0.5, 0.5, 1]


def test_the_shipped_classifier_prefers_sarcasm():
    outputs = ["i just love being ignored", "the hotel staff were friendly and helpful", ""]
    sarcastic, sincere, empty = rewards("sarcasm", [""] * 3, outputs, model=str(SHIPPED / "reward"))
    assert sarcastic > 0.5 > sincere > empty == 0
    assert rewards("sarcasm", [""] * 3, outputs, model=str(SHIPPED / "reward"), enough=0.5) == [0.5, sincere, 0]


def test_a_contraction_earns_no_sarcasm_reward():
    short, long = rewards("sarcasm", [""] * 2, ["im a train", "i am a train"], model=str(SHIPPED / "reward"))
    assert short == pytest.approx(long)


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ({"keywrds": 1}, "Did you mean 'keywords'"),
        ({"keywords": {"ignor": []}}, "Did you mean 'ignore'"),
        ({"keywords": "much"}, "Give a number"),
        ({"no_such_module:factory": 1}, "PYTHONPATH"),
    ],
)
def test_a_bad_reward_is_explained(section, message):
    with pytest.raises(SarcasmError, match=message):
        load_rewards(section)
