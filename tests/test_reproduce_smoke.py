"""`make reproduce PROFILE=smoke` on the public data: every recipe through the real onmt_train, and real Lucene."""

import json

import pytest
from sklearn.feature_extraction.text import CountVectorizer

from onmt_sarcasm import load
from onmt_sarcasm.io.reading import read_lines
from onmt_sarcasm.text.normalise import normalise
from onmt_sarcasm.training.corpora import datasets


@pytest.fixture(scope="module")
def build(java, make, tmp_path_factory):
    folder = tmp_path_factory.mktemp("build")
    assert "the smoke profile takes" in make("reproduce", "PROFILE=smoke", f"BUILD={folder}")
    return folder


def test_every_recipe_is_trained_and_recorded(build, pytestconfig):
    manifest = json.loads((build / "smoke/manifest.json").read_text())
    assert set(manifest["models"]) == {path.stem for path in pytestconfig.rootpath.glob("recipes/*.yaml")}
    assert all(model["settings"]["seed"] == 1 and model["steps"] for model in manifest["models"].values())
    assert {"smoke/results/results.md", "smoke/results/stages.md", "corpora/S.train.txt"} <= set(manifest["files"])


def test_the_model_folder_generates_through_its_index(build):
    assert (build / "smoke/model/index/manifest.json").is_file()
    [result] = load("all_rl", model=build / "smoke/model").generate(["I hate waiting for the bus"])
    assert result.status == "ok"
    assert {"waiting", "bus"} & set(result.trace["situation"].split())


def test_no_training_sentence_is_near_a_benchmark_sentence(build):
    training = [line for path in build.glob("corpora/?.train.txt") for line in read_lines(path)]
    tested = [normalise(line) for side in ("input", "reference") for line in datasets.lines(f"benchmark.{side}")]
    sets = CountVectorizer(binary=True, analyzer=str.split).fit_transform(tested + training)
    sizes = sets.getnnz(1)
    shared = (sets[: len(tested)] @ sets[len(tested) :].T).tocoo()
    assert len(training) > 100_000
    assert (shared.data / (sizes[shared.row] + sizes[len(tested) + shared.col] - shared.data)).max() < 0.8


def test_a_second_run_rebuilds_nothing(build, make):
    assert "python" not in make("reproduce", "PROFILE=smoke", f"BUILD={build}")
