"""The two promises, against aece23f: its interface still works, and what it stored still opens."""

import json
import pkgutil
import shutil
from pathlib import Path

import pytest

from eval.dialogue.recipe import Recipe
from onmt_sarcasm import load
from onmt_sarcasm.io.recipes import load_recipe
from onmt_sarcasm.opennmt.recipe import read_config
from onmt_sarcasm.pipeline.lucene import LuceneRetriever
from onmt_sarcasm.training.onmt_train import task_class
from tests.compatibility import interface, stored

FIXTURES = Path(__file__).with_name("aece23f")
RECORD = json.loads((FIXTURES / "record.json").read_text())


@pytest.fixture
def in_fixtures(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES, tmp_path / "stored"))


@pytest.mark.parametrize("part", RECORD["interface"])
def test_nothing_has_left_the_interface(part):
    assert set(RECORD["interface"][part]) - set(interface.PARTS[part]()) == set()


def test_the_reward_path_that_recipes_name_still_gives_a_reward():
    reward = pkgutil.resolve_name("onmt_sarcasm.rewards.learned:sarcasm")(model=str(FIXTURES / "model/neutralizer"))
    liked, disliked = reward(["", ""], ["the bus is great", "the bus is late"])
    assert liked > 0.5 > disliked


@pytest.mark.parametrize("profile", ["smoke", "cpu", "paper"])
@pytest.mark.parametrize("path", sorted(FIXTURES.glob("recipes/*.yaml")), ids=lambda path: path.stem)
def test_a_released_recipe_is_accepted(path, profile):
    argv = ["-config", str(path), "-profile", profile]
    task = task_class(read_config(argv)[1].model_task)(argv)
    assert (task._recipe if path.stem == "monoses" else task.opt).seed == 1


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("recipes/dialogue/*.yaml")), ids=lambda path: path.stem)
def test_a_released_study_recipe_is_accepted(path):
    assert f"model: {load_recipe(Recipe, path).generator.model}" in path.read_text()


@pytest.mark.parametrize("system", RECORD["outputs"])
def test_stored_models_write_what_they_wrote(java, in_fixtures, system):
    assert stored.outputs(system) == RECORD["outputs"][system]


def test_a_stored_index_is_searched_by_lucene(java, in_fixtures):
    assert LuceneRetriever(Path("model/index"), Path("model/gazetteer.tsv")).search("soup") == "cold soup"


@pytest.mark.parametrize("name", RECORD["resumed"])
def test_a_stored_checkpoint_resumes_to_the_same_figures(in_fixtures, capsys, name):
    training = stored.resumed(name)
    assert "Resuming from" in capsys.readouterr().err
    assert training["steps"] == 42
    assert training["validation"] == pytest.approx(RECORD["resumed"][name], rel=1e-3, abs=1e-3)


def test_a_stored_rewriter_loads_and_answers(in_fixtures):
    [result] = load(model="rewriter", decline=False).generate(stored.TEXTS[:1])
    assert (result.status, "bus" in result.output) == ("ok", True)


def test_a_stored_cache_answers_with_its_server_gone(in_fixtures, monkeypatch):
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("the cache missed"))
    assert stored.cached_replies(RECORD["chat"]["url"]) == RECORD["chat"]["replies"]


def test_a_stored_study_keeps_its_answers_and_takes_a_sheet_that_was_out(in_fixtures):
    assert stored.ratings() == RECORD["ratings"]
