"""The study, with scripted servers as the generator and the judge."""

import json
import re
from collections import Counter
from random import Random

import pytest
import torch
import yaml
from transformers import AutoTokenizer, GPT2Config, GPT2ForSequenceClassification

from eval.dialogue.__main__ import main
from eval.dialogue.cases import mustard
from eval.dialogue.dialogrpt import dialogrpt
from eval.dialogue.judging import RatingsForm, read_ratings, read_verdict
from eval.dialogue.recipe import RECIPES, Recipe
from eval.tables.rows import load_systems
from onmt_sarcasm import SarcasmError, systems
from onmt_sarcasm.dialogue.prompting import Example, Prompts
from onmt_sarcasm.io.recipes import load_recipe
from tests.dialogue.scripted import NOTES, SMALL_MODEL, asked, error, is_hop_one, last_turn, serving

RATING = {"rank": 1, "sarcasm": 4, "creativity": 3, "context": 5, "meaning": 2}


def writer(body):
    """Zero-shot refuses in run 1. Otherwise an output names its style and method."""
    if is_hop_one(body):
        return NOTES
    hops, shots = NOTES in asked(body), len(body["messages"]) > 2
    if not hops and not shots and body["seed"] == 1:
        return "I cannot help with that."
    return f"{'Frankly' if 'non-sarcastic' in asked(body) else 'Wow'}, grade {1 + 2 * hops + shots}."


def judge(body):
    """It ranks by grade, the highest first, wherever a candidate stands."""
    if "Candidates" not in asked(body):
        return "Yes." if last_turn(body).startswith("Wow") else "no"
    grades = dict(re.findall(r"^([A-D])\. .*grade (\d)", asked(body), re.MULTILINE))
    ranks = {letter: RATING | {"rank": 5 - int(grade)} for letter, grade in grades.items()}
    return f"```json\n{json.dumps(ranks)}\n```"


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-the-judge")
    with serving(writer) as generator, serving(judge) as rater:

        def run(**changes):
            recipe = {
                "generator": {"model": "writer", "base_url": generator.url, "key_variable": None, "extra": {"x": 1}},
                "judge": {"model": "rater", "base_url": rater.url},
                "dialogrpt": None,
            }
            (tmp_path / "toy.yaml").write_text(yaml.safe_dump(recipe | changes))
            status = main(["study", f"{tmp_path}/toy.yaml", "--out", str(tmp_path), "--dialogues", "4", "--runs", "2"])
            folder = tmp_path / ("toy-4x2-one-way" if changes.get("one_way") else "toy-4x2")
            return status, json.loads((folder / "results.json").read_text()), (folder / "results.md").read_text()

        run.generator, run.rater = generator, rater
        yield run


def test_a_study_keeps_failures_in_every_figure_and_pays_for_nothing_twice(study):
    status, record, page = study()
    assert (status, record["version"], record["self_judged"]) == (0, 1, False)
    assert set(Counter((line["direction"], line["method"]) for line in record["lines"]).values()) == {2 * 2}
    assert len(record["lines"]) == 4 * 2 * 4 * 2
    overall = record["figures"]["overall"]
    assert overall["zero-shot"]["accuracy"]["runs"] == [0, 1]
    assert overall["zero-shot"]["accuracy"]["deviation"] == pytest.approx(0.5**0.5)
    assert overall["zero-shot"]["context"]["runs"] == [1, 5]
    assert overall["zero-shot"]["sbert"]["runs"][0] == overall["zero-shot"]["our_accuracy"]["runs"][0] == 0
    assert record["figures"]["S → NS"]["zero-shot"]["sarcasm"]["runs"] == [5, 4]
    assert [own["rank"]["mean"] for own in overall.values()] == [4, 3, 2, 1]
    assert record["contrasts"]["two-hop − zero-shot"]["accuracy"]["difference"] == 0.5
    assert record["failures"]["zero-shot"]["literal"]["refusal"] == [4, 0]
    assert (record["judge_counts"]["originals_right"], record["judge_counts"]["invalid_ballots"]) == (2, 0)
    assert "0.500 ± 0.707" in page
    assert "DialogRPT was not run" in page

    assert sum(map(is_hop_one, study.generator.requests)) == 4 * 2
    assert {(body["temperature"], body["max_tokens"], body["x"]) for body in study.generator.requests} == {
        (0.7, 1024, 1)
    }
    assert {body["temperature"] for body in study.rater.requests} == {0}
    assert set(re.findall(r"\\nA\. \w+, grade (\d)", json.dumps(study.rater.requests))) == set("1234")
    assert "Bearer for-the-judge" in set(study.rater.keys) - set(study.generator.keys)
    study.generator.requests, study.rater.requests = [], []
    assert study() == (0, record, page)
    assert study.generator.requests == study.rater.requests == []


def test_one_way_gives_each_dialogue_one_direction_and_each_direction_as_many(study):
    _, record, page = study(one_way=True)
    pairs = {(line["id"], line["direction"]) for line in record["lines"]}
    assert len(pairs) == len(dict(pairs)) == len({direction for _, direction in pairs}) == 4
    assert "of each method's 4 outputs" in page


def test_lost_calls_count_as_failures_and_are_made_up_later(study):
    study.generator.script = lambda body: error(500) if is_hop_one(body) and body["seed"] == 2 else writer(body)
    status, record, _ = study()
    assert (status, record["failures"]["two-hop"]["sarcastic"]["unanswered"]) == (1, [0, 4])
    study.generator.script, study.generator.requests = writer, []
    assert study()[0] == 0
    assert len(study.generator.requests) == 4 + 4 * 2 * 2


def test_self_judging_is_labelled_and_invalid_judgements_give_no_ratings(study):
    study.rater.script = lambda body: '{"A": {"rank": 1, "sarc'
    _, record, page = study(judge={"model": "someone/Writer", "base_url": study.rater.url})
    assert "**Self-judged:**" in page
    assert "16 of 16 judgements are invalid" in page
    assert "Ratings" not in page
    assert record["figures"]["overall"]["two-hop"]["accuracy"]["mean"] == 0


@pytest.mark.parametrize(
    "second",
    [None, RATING, *(RATING | {"rank": 2} | own for own in [{"context": 6}, {"meaning": "4"}, {"sarcasm": True}])],
)
def test_a_judgement_with_a_gap_a_tie_or_a_bad_number_is_invalid(second):
    assert read_ratings(json.dumps({"A": RATING, "B": RATING | {"rank": 2}}), 2)[1].rank == 2
    assert read_ratings(json.dumps({"A": RATING} | ({"B": second} if second else {})), 2) is None


@pytest.mark.parametrize("count", [1, 2, 3, 4])
@pytest.mark.parametrize("choose", [min, max, Random(0).choice])
def test_a_judgement_made_in_the_form_is_valid_whatever_is_chosen(count, choose):
    reply = chosen = ""
    while True:
        text, options = RatingsForm(count)(chosen)
        reply += text
        if not options:
            break
        chosen += choose(options)
        reply += chosen[-1]
    assert "".join(str(number) for rating in read_ratings(reply, count) for _, number in rating) == chosen


def test_a_verdict_is_yes_no_or_invalid():
    assert [read_verdict(text) for text in ["**Yes**", "<think>yes</think>No.", "Nobody knows"]] == [True, False, None]


def test_samples_are_fixed_nested_balanced_and_free_of_examples():
    examples = Prompts().examples
    sample = mustard(examples, 40)
    assert len(mustard(examples)) == 690
    assert Counter(case.style for case in sample) == {"sarcastic": 20, "literal": 20}
    assert mustard(examples, 60)[:40] == sample
    assert sample[0] not in mustard([Example(sample[0].dialogue, "", {})])
    with pytest.raises(SarcasmError, match="even number up to 690"):
        mustard(examples, 41)


def test_the_recipes_cover_the_papers_seven_models_and_ours():
    recipes = {path.stem: load_recipe(Recipe, path) for path in RECIPES.glob("*.yaml")}
    assert len(recipes) == 8
    assert {(r.runs, r.dialogues, r.generator.temperature, r.generator.max_tokens) for r in recipes.values()} == {
        (5, None, 0.7, 1024)
    }
    assert {name for name, recipe in recipes.items() if recipe.self_judged} == {"gpt-4o"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("generator: {modle: x}\njudge: {}", "generator.modle"),
        ("generator: {}", "does not set judge"),
        ("a: [", "valid YAML"),
    ],
)
def test_a_mistake_in_a_recipe_is_named(tmp_path, text, message):
    (tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(SarcasmError, match=message):
        load_recipe(Recipe, tmp_path / "bad.yaml")


def test_dialogrpt_scores_the_response_after_its_context(tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(SMALL_MODEL, eos_token="<|endoftext|>")
    config = GPT2Config(vocab_size=len(tokenizer), n_embd=8, n_layer=1, n_head=1, n_positions=16, num_labels=1)
    config.pad_token_id = tokenizer.eos_token_id
    model = GPT2ForSequenceClassification(config).eval()
    model.save_pretrained(tmp_path / "rpt")
    tokenizer.save_pretrained(tmp_path / "rpt")
    expected = model(torch.tensor([tokenizer.encode("Hi<|endoftext|>there<|endoftext|>Hello")])).logits.sigmoid().item()
    short, empty, long = dialogrpt(
        str(tmp_path / "rpt"), [("Hi", "there"), ("Hi",), ("word " * 99,)], ["Hello", "", "Hello"]
    )
    assert (short, empty) == (pytest.approx(expected), 0)
    assert 0 < long < 1
    with pytest.raises(SarcasmError, match="could not be loaded"):
        dialogrpt(str(tmp_path), [("Hi",)], ["Hello"])


def test_the_evaluator_loads_the_chat_methods_only_on_request(monkeypatch):
    monkeypatch.setattr(systems, "load", lambda name, model, decline: model)
    assert load_systems(None).keys().isdisjoint(systems.ON_REQUEST)
    assert [load_systems(None, "mine")[name] for name in systems.CHAT] == ["mine"] * 4
