import pytest
from hypothesis import given
from hypothesis import strategies as st

from eval.grades import READINGS, VALIDATION_READINGS, Graded, read_grades, write_grades
from eval.testsets import load_set
from eval.training.data import SENTENCES, is_apart
from onmt_sarcasm import SarcasmError

PAIRS = load_set("flute_valid")
pieces = st.sampled_from([PAIRS.sources[0], *PAIRS.sources[0].split(), "{", "}", "{0:4}", "{reference}", "so", "é"])


@given(output=st.lists(pieces, max_size=6).map(" ".join) | st.just(PAIRS.first_references[0]))
def test_any_output_comes_back_whole_from_a_file_that_holds_no_public_text(tmp_path_factory, output):
    path = tmp_path_factory.mktemp("grades") / "grades.tsv"
    rows = [
        Graded("sarcastic", ("flute_valid", 0), PAIRS.sources[0], "a", output, (0, 3), "mf"),
        Graded("literal", None, "Great, more rain", "b", "I hate {0:1} rain", (2,)),
    ]
    write_grades(path, rows)
    assert read_grades(path) == rows
    assert PAIRS.first_references[0] not in path.read_text()
    assert output.count(PAIRS.sources[0]) > 1 or PAIRS.sources[0] not in path.read_text()


def test_a_later_version_is_refused(tmp_path):
    (tmp_path / "grades.tsv").write_text("version\t2\nheader\n")
    with pytest.raises(SarcasmError, match="Upgrade"):
        read_grades(tmp_path / "grades.tsv")


def test_the_judges_learn_from_no_input_of_a_test_a_reading_or_the_rewriter():
    learnt = {row.source for row in read_grades(SENTENCES / "grades.tsv")}
    assert len(learnt) > 4000
    assert learnt.isdisjoint(row.source for path in (READINGS, VALIDATION_READINGS) for row in read_grades(path))
    assert [source for source in learnt if not is_apart(source)] == []
