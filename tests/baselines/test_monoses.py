"""Monoses from corpus files to outputs."""

import json
import random
import shutil
from itertools import product
from pathlib import Path

import pytest
import yaml

from eval.tables.rows import load_systems
from onmt_sarcasm import load, systems
from onmt_sarcasm.baselines.monoses.recipe import Recipe
from onmt_sarcasm.baselines.monoses.train import MonosesTask
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import write_lines
from onmt_sarcasm.io.recipes import load_recipe

RECIPE = Path("recipes/monoses.yaml")
CIPHER_SIZES = {
    "sentences": 2000,
    "epochs": 4,
    "beam_size": 10,
    "tuning_sentences": 30,
    "back_translated_sentences": 600,
    "back_translation_rounds": 2,
}
SYLLABLES = ["".join(letters) for letters in product("bdgklm", "aeiou")]


def trained(folder, corpora, recipe=RECIPE, profile="smoke"):
    for name, lines in corpora.items():
        write_lines(folder / f"corpora/{name}.train.txt", lines[len(lines) // 20 :])
        write_lines(folder / f"corpora/{name}.valid.txt", lines[: len(lines) // 20])
    MonosesTask(["-config", str(recipe), "-profile", profile, "-build_dir", str(folder)]).train()
    return folder / profile / "model"


def babble(count, seed):
    """Sentences of one invented language, in which each word has four possible followers."""
    grammar, rng = random.Random(0), random.Random(seed)
    followers = {word: grammar.sample(SYLLABLES, 4) for word in SYLLABLES}
    for _ in range(count):
        words = [rng.choice(SYLLABLES)]
        for _ in range(rng.randint(4, 8)):
            words += rng.choices(followers[words[-1]], [4, 3, 2, 1])
        yield " ".join(words)


@pytest.mark.parametrize("hidden", [15, 30], ids=["half of the words", "every word"])
def test_a_substitution_cipher_is_solved_without_one_pair_of_sentences(tmp_path, hidden):
    key = {word: f"x{other}" for word, other in zip(SYLLABLES[:hidden], reversed(SYLLABLES), strict=False)}

    def encipher(sentence):
        return " ".join(key.get(word, word) for word in sentence.split())

    corpora = {"P": [*babble(1000, 1)], "N": [*babble(1000, 2)], "S": [*map(encipher, babble(2000, 3))]}
    settings = load_recipe(Recipe, RECIPE, "smoke").model_dump() | CIPHER_SIZES
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(settings))
    system = load("monoses", model=trained(tmp_path, corpora, tmp_path / "recipe.yaml"), decline=False)

    unseen = [sentence for sentence in babble(200, 4) if sentence not in corpora["P"] + corpora["N"]]
    right = [result.output == f"{encipher(result.input).capitalize()}." for result in system.generate(unseen)]
    assert sum(right) >= 0.95 * len(right) > 100


def toy_corpora():
    frames = {"P": "the {} in the {} is splendid", "N": "the {} in the {} is wretched", "S": "the {} in the {} is shit"}
    pairs = list(product(["kettle", "ladder", "tractor", "lantern", "teapot"], ["barn", "attic", "cellar", "porch"]))
    return {name: [frame.format(*pair) for pair in pairs] for name, frame in frames.items()}


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("toy"), toy_corpora())


def test_training_is_repeatable(toy, tmp_path):
    models = toy, trained(tmp_path, toy_corpora())
    first, second = (json.loads((model / "monoses/config.json").read_text()) for model in models)
    assert (first["sha256"], first["weights"]) == (second["sha256"], second["weights"])


def test_the_papers_sizes_work_on_a_toy_corpus(tmp_path):
    system = load("monoses", model=trained(tmp_path, toy_corpora(), profile="paper"))
    assert system.generate(["The teapot in the attic"])[0].status == "ok"


def test_an_output_ignores_its_batch_keeps_unknown_words_and_adds_no_swearing(toy):
    system = load("monoses", model=toy)
    texts = ["The kettle in the barn is wretched", "Zoe's 3 gnomes. The ladder is splendid!", "?!", "a,b," * 2000]
    results = system.generate(texts, n=3)
    assert results == [system.generate([text], seed=7, n=3)[0] for text in texts]
    assert [result.status for result in results] == ["ok", "ok", "declined", "ok"]
    assert results[1].output.startswith("Zoe's 3 gnomes. ")
    assert "shit" in (toy / "monoses/ngrams.json").read_text()
    assert not any("shit" in output for result in results for output in [result.output, *result.alternatives])


def test_without_weights_it_names_its_make_target_and_its_row_is_not_run(toy, tmp_path, monkeypatch):
    monkeypatch.setattr("onmt_sarcasm.io.checkout.TRAINED", tmp_path / "trained")
    with pytest.raises(SarcasmError, match="make monoses"):
        load("monoses")
    shutil.copytree(toy, tmp_path / "trained")
    assert load("monoses").name == "monoses"
    monkeypatch.setattr(systems, "registry", lambda: ["monoses"])
    assert "make monoses" in load_systems(None)["monoses"]
    assert "make monoses" in load_systems(tmp_path)["monoses"]
    assert load_systems(toy)["monoses"].name == "monoses"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("phrases.json", "{}", "phrases.json is damaged"),
        ("config.json", '{"version": 1}', "config.json is damaged or is another kind"),
        ("config.json", '{"version": 2}', "Upgrade"),
    ],
)
def test_a_damaged_model_is_explained(toy, tmp_path, name, text, message):
    shutil.copytree(toy, tmp_path, dirs_exist_ok=True)
    (tmp_path / "monoses" / name).write_text(text)
    with pytest.raises(SarcasmError, match=message):
        load("monoses", model=tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("lm_order: 5", "lm_ordr: 5", "Did you mean 'lm_order'"),
        ("beam_size: 20\n", "beam_size: 0\n", "beam_size is 0"),
        ("seed: 1", "", "does not set seed"),
        ("  cpu:", "  gpu:", "no profile 'cpu'"),
        ("model_task: monoses", "model_task: classifier", "model_task is .classifier.: Input should be .monoses."),
        ("profiles:", "profiles: [", "not valid YAML"),
        ("", "", "make corpora"),
    ],
)
def test_a_bad_recipe_or_a_missing_corpus_is_explained(tmp_path, old, new, message):
    (tmp_path / "recipe.yaml").write_text(RECIPE.read_text().replace(old, new))
    with pytest.raises(SarcasmError, match=message):
        MonosesTask(["-config", str(tmp_path / "recipe.yaml"), "-build_dir", str(tmp_path)]).train()
