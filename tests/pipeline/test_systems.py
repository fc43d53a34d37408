import shutil

import pytest

from onmt_sarcasm import SarcasmError, load
from onmt_sarcasm.pipeline.neutralizer import filter_words
from onmt_sarcasm.pipeline.stages import contrast
from onmt_sarcasm.pipeline.systems import SHIPPED

TEXTS = ["I hate it when the bus is late", "My phone broke again.", "Zbigniew lost my 3 parcels"]


@pytest.mark.parametrize(
    ("attention", "kept"),
    [
        ([0.02, 0.9, 0.02, 0.02, 0.02, 0.02], "acdef"),
        ([0.2, 0.2, 0.15, 0.15, 0.15, 0.15], "abcdef"),
        ([0.1, 0.8, 0.1], "ac"),
        ([0.3, 0.4, 0.3], "abc"),
        ([1.0], "a"),
    ],
)
def test_the_filter_rule_and_its_fallback_for_short_inputs(attention, kept):
    assert filter_words("abcdef"[: len(attention)], attention) == list(kept)


@pytest.mark.parametrize(
    ("text", "neutral", "positive", "situation", "wanted"),
    [
        ("i hate late buses", "i late buses", "i love late buses", "waiting for buses", "i love late buses waiting"),
        ("my kite got stuck", "my kite got", "my kite got great", "getting stuck", "great my kite got stuck"),
        ("it does not work", "it does not", "it does great", None, "great it does not work"),
        ("what a bad day", "what a day", "what a good day", "a bad day", "what a good day"),
        ("i cant stand rain", "i cant rain", "i cant love rain", None, "i love rain"),
        ("the soup was awful", "the soup was", "the soup was great", None, "the soup was great"),
    ],
)
def test_an_opinion_is_replaced_and_a_fact_comes_back(text, neutral, positive, situation, wanted):
    assert contrast(text.split(), neutral.split(), positive.split(), situation) == wanted.split()


@pytest.fixture(scope="module", params=["all_normal", "sg_normal", "all_rl", "sg_rl"])
def system(request):
    return load(request.param)


def test_the_shipped_weights_write_the_same_in_any_batch(system):
    results = system.generate(TEXTS, n=3)
    assert results == [system.generate([text], n=3)[0] for text in TEXTS]
    assert "bus" in results[0].output.lower()
    assert all(len({result.output, *result.alternatives}) == 3 for result in results)
    stages = [results[0].trace[key] for key in ("neutral", "positive", "situation", "keywords")]
    assert list(map(bool, stages)) == [system.name.startswith("all")] * 3 + [True]


def test_asking_for_more_never_changes_the_first(system):
    firsts, many = system.generate(TEXTS), system.generate(TEXTS, n=12)
    assert [result.output for result in many] == [result.output for result in firsts]
    assert all(len(result.alternatives) > 4 for result in many)


def test_long_input_is_split_and_not_cut(system):
    [result] = system.generate(["The bus is late again. " * 12 + "And then my laptop crashed."])
    assert result.output.count(".") == 13
    assert "laptop" in result.output.lower()


def test_what_cannot_or_should_not_be_rewritten_keeps_its_place(system):
    results = system.generate(["it is the", " ", "My mother died last night", "x" * 20_000])
    assert [result.status for result in results] == ["declined", "blank", "declined", "failed"]
    assert all(result.reason and not result.output for result in results)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("synthesizer/model.safetensors", "junk", "is damaged"),
        ("inducer/vocab.txt", "other\n", "vocab.txt is damaged or is another model's"),
        ("neutralizer/config.json", "{", "not valid JSON"),
        ("neutralizer/config.json", '{"version": 99}', "Upgrade onmt-sarcasm"),
        ("gazetteer.tsv", "", "is empty.*make gazetteer"),
        ("inducer/model.safetensors", None, "is missing"),
    ],
)
def test_a_damaged_model_folder_is_explained(tmp_path, file, content, message):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    (folder / file).unlink()
    if content is not None:
        (folder / file).write_text(content)
    with pytest.raises(SarcasmError, match=message):
        load("all_normal", model=folder)
