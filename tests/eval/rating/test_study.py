import sqlite3
from contextlib import closing

import pytest

from eval.rating.study import Answer, Study
from onmt_sarcasm.errors import SarcasmError


def test_a_later_answer_replaces_that_rater_s_own_alone(new_study):
    study = new_study()
    rewrite = study.items[0].rewrites[0].id
    for rater, value in [("r1", 2), ("r2", 3), ("R1", 5)]:
        study.save(rater, [Answer(rewrite, "fluency", value)])
    again = Study(study.path)
    assert [again.answers(rater) for rater in again.raters()] == [{(rewrite, "fluency"): n} for n in (5, 3)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"value": 6}, "from 1 to 5"),
        ({"question": "rank"}, "not asked"),
        ({"rewrite": "x"}, "not in this study"),
    ],
)
def test_one_bad_answer_keeps_the_whole_batch_out(new_study, change, message):
    study = new_study()
    good = Answer(study.items[0].rewrites[0].id, "fluency", 3)
    with pytest.raises(SarcasmError, match=message):
        study.save("r1", [good, good._replace(**change)])
    assert study.raters() == []


def test_text_that_looks_like_sql_or_a_uri_stays_text(new_study):
    text = "'); drop table answers; --"
    study = new_study(sources=[text], outputs={"a": [text]}, name="50% #1.db")
    study.save(text, [Answer(study.items[0].rewrites[0].id, "sarcasm", 0)])
    assert study.raters() == [study.items[0].source] == [text]


def test_a_study_is_never_overwritten(create, capsys):
    _, path = create()
    before = path.read_bytes()
    assert create("--items", 1)[0] == 2
    assert "may hold answers" in capsys.readouterr().err
    assert path.read_bytes() == before


def test_a_later_version_is_refused(create):
    _, path = create()
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE study SET version = 3")
    with pytest.raises(SarcasmError, match="format version 3"):
        Study(path)


@pytest.mark.parametrize("content", [None, b"", b"some text\n" * 50])
def test_a_file_that_is_no_study_is_named(tmp_path, content):
    path = tmp_path / "study.db"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(SarcasmError, match=r"study\.db.*Name a file made by"):
        Study(path)
    assert path.exists() == (content is not None)
