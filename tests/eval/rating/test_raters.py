"""Keeping track of raters, and of whose sheet is whose."""

import csv

import openpyxl
import pytest

from eval.rating.cli import main
from eval.rating.study import Answer


@pytest.fixture
def run(capsys):
    def run(*arguments):
        capsys.readouterr()
        return main(list(map(str, arguments))), *capsys.readouterr()

    return run


def rate(study, rater, item, value=1, **options):
    study.save(rater, [Answer(*slot, value) for slot in study.asked(item)], **options)


def filled(study, run, path, *answers):
    """Export r1's sheet, and fill in its first rows."""
    run("export", study.path, path, "--rater", "r1")
    rows = list(csv.reader(path.open(encoding="utf-8-sig")))
    for row, own in zip(rows[5:], answers, strict=False):
        row[-3:] = own
    with path.open("w", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def test_status_rename_and_remove(new_study, run):
    study = new_study()
    assert run("status", study.path)[1] == "No one has rated yet.\n"
    for rater, item, model in (("ann", 0, False), ("anne", 1, False), ("bot", 0, True)):
        rate(study, rater, study.items[item], model=model)
    assert "| ann | 6 of 18 | 1 of 3 | 20" in run("status", study.path)[1]
    assert "cannot be joined" in run("rename", study.path, "bot", "ann")[2]
    assert "Did you mean 'anne'?" in run("rename", study.path, "annex", "ann")[2]
    assert run("rename", study.path, "Anne", "ann")[0] == run("rename", study.path, "bot", "model")[0] == 0
    shown = run("status", study.path)[1]
    assert ("| ann | 12 of 18 | 2 of 3 |" in shown, "| model (a model) | 6 of 18" in shown) == (True, True)
    study.save("cy", [Answer(study.items[0].rewrites[0].id, "fluency", 5)])
    assert "differ in 1 answers" in run("rename", study.path, "cy", "ann")[2]
    assert "add --yes" in run("remove", study.path, "model")[2]
    assert run("remove", study.path, "model", "--yes")[0] == 0
    assert (study.raters(), study.models()) == (["ann", "cy"], set())


def test_a_rank_counts_no_original_that_nobody_rated(new_study, run):
    outputs = {"a": ["good", "same", "alike"], "b": ["bad", "same", "alike"]}
    study = new_study("--questions", "chheda", outputs=outputs)
    study.save("r1", [Answer(one.id, "rank", 1 + (one.text == "bad")) for one in study.items[0].rewrites])
    assert "| 1.00 | 0 |\n| b |" in run("report", study.path)[1]
    rate(study, "r1", study.items[1])
    assert "| 1.25 ± " in run("report", study.path)[1]


def test_a_sheet_knows_its_study_and_its_rater(new_study, run, tmp_path):
    study, other = new_study(), new_study("--seed", 5, name="other.db")
    sheet = filled(study, run, tmp_path / "r1.csv", [1, 2, 3])
    assert "another study" in run("import", other.path, sheet, "--rater", "r1")[2]
    assert run("import", study.path, sheet, "--rater", " R1")[0] == 0
    assert "exported for 'r1', and not for 'rl'" in run("import", study.path, sheet, "--rater", "rl")[2]
    assert (study.raters(), other.raters()) == (["r1"], [])
    assert run("import", study.path, sheet, "--rater", "r2", "--any-rater")[0] == 0


def test_an_import_names_every_bad_cell(new_study, run, tmp_path):
    study = new_study()
    sheet = filled(study, run, tmp_path / "r1.csv", ["maybe", 2, 9], [1, 1, 1], [1, "x", 1])
    lines = run("import", study.path, sheet, "--rater", "r1")[2].splitlines()
    assert [line.split(", ")[1].split(" is ")[0] for line in lines] == [
        "row 6: 'sarcasm'",
        "row 6: 'adequacy'",
        "row 8: 'fluency'",
    ]
    assert study.raters() == []


@pytest.mark.parametrize("form", ["xlsx", "csv:Text - txt - csv (StarCalc):59,34,76"])
def test_a_sheet_that_libreoffice_saved_is_read(new_study, run, tmp_path, libreoffice, form):
    study, path = new_study(outputs={"a": ["=1+1 😡", "a_x0041_b", "c"]}), tmp_path / "r1.xlsx"
    run("export", study.path, path, "--rater", "r1")
    book = openpyxl.load_workbook(path)
    for row in book.active.iter_rows(min_row=6):
        row[-1].value = 4
    book.save(path)
    assert run("import", study.path, *libreoffice(form, path), "--rater", "r1")[0] == 0
    assert list(study.answers("r1").values()) == [4] * 3
