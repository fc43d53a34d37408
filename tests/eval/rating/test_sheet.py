import csv

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from eval.rating import sheet
from eval.rating.cli import main
from eval.rating.study import Answer

FORMULAS = ["=1+1", "@SUM(1)", "-2+3", "#N/A"]


def run(command, study, path, *flags):
    return main([command, str(study.path), str(path), "--rater", "r1", *flags])


def exported(study, path):
    """Return the notes, the header and the rows of a new CSV file."""
    assert run("export", study, path) == 0
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    top = len(study.questions) + 1
    return rows[:top], rows[top], rows[top + 1 :]


def save(path, rows, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


def fluency_by_text(study):
    answers = study.answers("r1")
    return {one.text: answers.get((one.id, "fluency")) for item in study.items for one in item.rewrites}


@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")])
def test_a_csv_comes_back_re_sorted_and_as_excel_saves_it(new_study, tmp_path, capsys, encoding, delimiter):
    study, path = new_study(), tmp_path / "r1.csv"
    notes, header, rows = exported(study, path)
    assert header == ["id", "item", "original", "rewrite", "sarcasm", "fluency", "adequacy"]
    assert "secret" not in path.read_text(encoding="utf-8")
    filled = [[*row[:4], " Yes", f"{len(row[3]) % 5 + 1},0", ""] for row in reversed(rows)]
    save(path, [*notes, header, *filled, [""] * 7], encoding, delimiter)
    assert run("import", study, path) == 0
    assert "Answers saved: 12. Still unanswered: 6." in capsys.readouterr().out
    assert fluency_by_text(study) == {row[3]: len(row[3]) % 5 + 1 for row in rows}


def test_a_workbook_comes_back_and_holds_no_formula(new_study, tmp_path):
    study, path = new_study(sources=FORMULAS, outputs={"secret": FORMULAS}), tmp_path / "r1.xlsx"
    assert run("export", study, path) == 0
    book = openpyxl.load_workbook(path)
    assert "secret" not in str(list(book.active.values))
    for _, _, original, rewrite, _, fluency, _ in book.active.iter_rows(min_row=6):
        assert original.data_type == rewrite.data_type == "s"
        fluency.value = FORMULAS.index(rewrite.value) + 1
    book.save(path)
    assert run("import", study, path) == 0
    assert fluency_by_text(study) == {text: number for number, text in enumerate(FORMULAS, 1)}


def test_a_csv_holds_no_formula(new_study, tmp_path):
    _, _, rows = exported(new_study(sources=FORMULAS[:3], outputs={"a": FORMULAS[:3]}), tmp_path / "r1.csv")
    assert {cell for row in rows for cell in row[2:4]} == {f"'{text}" for text in FORMULAS[:3]}


def test_context_is_shown_and_a_lone_rewrite_is_not_ranked(new_study, tmp_path):
    (tmp_path / "context.txt").write_text("How was it?\n")
    flags = ["--questions", "chheda", "--context", tmp_path / "context.txt"]
    study = new_study(*flags, sources=["bad"], outputs={"a": ["same"], "b": ["same"]})
    _, header, [row] = exported(study, tmp_path / "r1.csv")
    cells = dict(zip(header, row, strict=True))
    assert (cells["said before"], cells["context"], cells["rank"]) == ("How was it?", "", "n/a")


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=st.text(st.sampled_from('=,;"|\t\u2028\x85\uffff é1'), max_size=12), value=st.integers(1, 5))
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_answers_survive_export_and_import_whatever_the_text(new_study, tmp_path, suffix, text, value):
    study, path = new_study(sources=[f"{text}."], outputs={"a": [f"{text}!"]}), tmp_path / f"r1.{suffix}"
    answers = [Answer(study.items[0].rewrites[0].id, "adequacy", value)]
    study.save("r1", answers)
    sheet.export(study, "r1", path)
    assert sheet.read_answers(study, path, "r1", {}) == answers
    path.unlink()
    study.path.unlink()


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        (5, "6", "'fluency' is 6. Choose from 1 to 5"),
        (5, "3.5", "'fluency' is '3.5'. Give a whole number"),
        (5, "yes", "'fluency' is 'yes'"),
        (0, "", "its id does not start with 'v1-'"),
        (0, "v1-0123456789ab", "that rewrite is not in this study"),
    ],
)
def test_a_bad_cell_is_named_and_nothing_is_saved(new_study, tmp_path, capsys, column, cell, message):
    study, path = new_study(), tmp_path / "r1.csv"
    _, header, rows = exported(study, path)
    filled = [[*row[:4], 1, 2, 3] for row in rows]
    filled[-1][column] = cell
    save(path, [header, *filled])
    assert run("import", study, path) == 2
    assert f"row 7: {message}" in capsys.readouterr().err
    assert study.raters() == []


def test_no_answer_is_overwritten_unasked(new_study, tmp_path, capsys):
    study, path = new_study(), tmp_path / "r1.csv"
    _, header, [row, *_] = exported(study, path)

    def import_fluency(values, *flags):
        save(path, [header, *([*row[:5], value, ""] for value in values)])
        return run("import", study, path, *flags), fluency_by_text(study)[row[3]]

    assert import_fluency([""]) == import_fluency([2, 3]) == (2, None)
    assert import_fluency([2]) == import_fluency([2]) == (0, 2)
    assert import_fluency([4]) == (2, 2)
    assert "gave 2 before. Check --rater, or add --replace" in capsys.readouterr().err
    assert import_fluency([4], "--replace") == (0, 4)
    assert run("export", study, path) == 2
    assert "may hold answers" in capsys.readouterr().err
