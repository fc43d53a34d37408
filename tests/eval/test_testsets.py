import pytest

from eval.testsets import TEST_SETS, load_set
from onmt_sarcasm import SarcasmError
from onmt_sarcasm.training.corpora.overlap import OverlapFilter, held_out

SAMPLED = ("everyday", "airline", "flute", "flute_literal")


@pytest.mark.parametrize("name", SAMPLED)
def test_a_sample_is_held_out_of_training_and_apart_from_its_validation_part(name):
    test, valid = load_set(name), load_set(f"{name}_valid")
    assert name in TEST_SETS
    assert len(set(test.sources)) == len(test.sources) == 300
    assert all(text in held_out() for own in (test, valid) for text in own.sources + own.first_references)
    tested = OverlapFilter(test.sources)
    assert not any(text in tested for text in valid.sources)


def test_tweets_come_as_typed_and_without_the_damage_of_their_copy():
    tweets = load_set("airline_valid").sources
    assert sum(tweet.startswith("@") for tweet in tweets) > 250
    assert any("#" in tweet for tweet in tweets)
    assert [tweet for tweet in tweets if any(scar in tweet for scar in ("=@", "&amp;", "Flightled", "â€"))] == []


def test_flute_runs_both_ways_on_the_same_pairs():
    forward, back = load_set("flute_valid"), load_set("flute_literal_valid")
    assert (back.sources, back.first_references) == (forward.first_references, forward.sources)
    assert (forward.direction, back.direction) == ("sarcastic", "literal")


def test_an_unknown_set_is_refused_with_the_nearest_name():
    with pytest.raises(SarcasmError, match="Did you mean 'airline'"):
        load_set("airlines")
