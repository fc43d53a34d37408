import csv
import sqlite3
from contextlib import closing

import pytest

from eval import reading
from eval.grades import read_grades
from eval.rating.cli import main
from eval.rating.report import report
from eval.rating.study import Answer, Study
from onmt_sarcasm import SarcasmError


def grade(study, rater, values, model=False):
    ids = {rewrite.text: rewrite.id for item in study.items for rewrite in item.rewrites}
    study.save(rater, [Answer(ids[text], "grade", value) for text, value in values.items()], model)


def shares(text, system):
    rows = [line.strip("| ").split(" | ") for line in text.splitlines() if line.startswith(f"| {system} |")]
    return [[cell.partition(" ±")[0] for cell in row[1:]] for row in rows]


@pytest.fixture
def study(new_study):
    return new_study("--questions", "reading", sources=["one", "two"], outputs={"a": ["x", "y"], "b": ["z", ""]})


def test_shares_are_the_mean_of_the_readers_and_an_empty_output_is_wrong(study):
    grade(study, "r1", {"x": 3, "y": 2, "z": 1})
    grade(study, "r2", {"x": 2, "y": 0, "z": 1})
    text = report(study)
    assert shares(text, "System") == [["Wrong", "Sendable", "Witty", "Empty"]]
    assert shares(text, "a") == [["25.0%", "75.0%", "25.0%", "0"]]
    assert shares(text, "b") == [["50.0%", "0.0%", "0.0%", "1"]]
    assert "sendable for 66.7% of 3" in text


def test_models_and_people_share_a_study_and_are_never_pooled(study):
    study.synthetic = False
    grade(study, "person", {"x": 2, "y": 2, "z": 2})
    assert "model" not in report(study)
    grade(study, "bot", {"x": 0, "y": 0, "z": 0}, model=True)
    people, models = report(study).split("# Rating study (model-labelled)")
    assert (shares(people, "a")[0][1], shares(models, "a")[0][1]) == ("100.0%", "0.0%")
    with closing(sqlite3.connect(study.path)) as db:
        assert db.execute("SELECT version FROM study").fetchall() == [(2,)]


def test_a_literal_reading_has_no_witty_grade(new_study):
    study = new_study("--questions", "reading-literal", sources=["one"], outputs={"a": ["x"]})
    with pytest.raises(SarcasmError, match="Choose from 0 to 2"):
        grade(study, "r1", {"x": 3})
    grade(study, "r1", {"x": 2})
    assert shares(report(study), "System") == [["Wrong", "Sendable", "Empty"]]


def fill(path, choose):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([*row[:-1], choose(row[-2])] if row[0].startswith("v1-") else row for row in rows)


def test_import_can_mark_a_rater_as_a_model(study, tmp_path):
    arguments = [str(study.path), str(tmp_path / "bot.csv"), "--rater", "Bot"]
    main(["export", *arguments])
    fill(tmp_path / "bot.csv", lambda _: 1)
    assert main(["import", *arguments, "--model-labelled"]) == 0
    assert Study(study.path).models() == {"bot"}


def test_make_reading_blinds_the_lists_and_reports_the_grades_that_come_back(make, tmp_path, capsys):
    make("reading", f"READING={tmp_path}", "SETS=flute_valid", "ITEMS=3")
    lists = sorted(tmp_path.glob("*.csv"))
    assert [path.name for path in lists] == ["flute_valid.a.csv", "flute_valid.b.csv"]
    for path in lists:
        assert not any(name in path.read_text() for name in ("rewriter", "references", "prefix"))
        fill(path, lambda rewrite: 1 if rewrite.startswith("i love it when") else 2)
    text = make("reading-report", f"READING={tmp_path}", "READERS_ARE=models")
    assert "Scores (model-labelled)" in text
    assert [shares(text, name)[0][1] for name in ("references", "prefix")] == ["100.0%", "0.0%"]
    assert [row.grades for row in read_grades(tmp_path / "grades.tsv") if row.system == "prefix"] == [(1, 1)] * 3
    assert reading.main(["prepare", str(tmp_path)]) == 2
    assert "already holds a reading" in capsys.readouterr().err
