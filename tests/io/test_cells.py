import pytest

from onmt_sarcasm.io.cells import as_text_cell


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@home", "  =1", "\tx", "\rx", "＝1"])
def test_a_possible_formula_gets_an_apostrophe(text):
    assert as_text_cell(text) == f"'{text}"


@pytest.mark.parametrize("text", ["", "1+1=2", "I love it", "'=1"])
def test_other_text_is_unchanged(text):
    assert as_text_cell(text) == text
