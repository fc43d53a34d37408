import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.io.tables import jsonlist

items = st.lists(
    st.fixed_dictionaries({"text": st.text('ab ,]}"\n', min_size=1).map("x".__add__), "n": st.lists(st.integers())})
)


@given(items, st.sampled_from([None, 0, 2]), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_a_list_of_objects_comes_back_as_that_list_with_new_fields(rewrite, items, indent, encoding):
    expected = [item | {"output": item["text"].strip().upper(), "status": "ok"} for item in items]
    assert json.loads(rewrite("in.json", json.dumps(items, indent=indent).encode(encoding))) == expected


def test_the_rest_stays_as_written_and_a_bad_item_fails_alone(rewrite):
    written = rewrite("in.txt", '[ {"n": 1.50, "text": "a"} ,\r\n7]\r\n').decode()
    assert written.startswith('[ {"n": 1.50, "text": "a", "output": "A", "status": "ok"} ,\r\n{"input": "7"')
    assert json.loads(written)[1]["status"] == "failed"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"text": "a"},\n{"text": "b"},]', "line 2: this is not a valid JSON list"),
        ('[{"text": "a"},', "not a valid JSON list"),
        ('[{"text": "a"}]\n[]', "nothing after it"),
        ('["a"]', "but not of objects"),
        ('[{"test": "a"}]', "Did you mean 'test'"),
        (f'[{{"text": "{"a" * 99}"}}]', "over 99 characters"),
    ],
)
def test_a_bad_list_is_explained(rewrite, monkeypatch, content, message):
    monkeypatch.setattr(jsonlist, "MAX_CHARACTERS", 99)
    with pytest.raises(SarcasmError, match=message):
        rewrite("in.json", content)
