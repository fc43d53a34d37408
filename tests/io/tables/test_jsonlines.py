import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.io.documents import MAX_RECORD

GOOD = '{"text": "a"}\n'


def objects(data):
    return [json.loads(line) for line in data.splitlines()]


def test_other_fields_and_blank_lines_stay_as_written(rewrite):
    start = '{"z":1.10,"id":' + "9" * 5000 + ', "Text":"caf\\u00e9","a":{"text":1e400}'
    back = rewrite("in.jsonl", f"\ufeff\r\n{start}}} \r\n")
    assert back.decode() == f'\r\n{start}, "output": "CAFÉ", "status": "ok"}}\r\n'


def test_no_field_is_overwritten(rewrite):
    first, second = objects(rewrite("in.jsonl", '{"text": "a", "status": 200}\n' + GOOD))
    assert first == {"text": "a", "status": 200, "output_2": "A", "status_2": "ok"}
    assert second == {"text": "a", "output_2": "A", "status_2": "ok"}


def test_null_is_blank(rewrite):
    assert objects(rewrite("in.jsonl", '{"text": null}'))[0]["status"] == "blank"


@pytest.mark.parametrize(
    ("line", "kept", "reason"),
    [
        ('{"text": "a"', {"input": '{"text": "a"'}, "not valid JSON"),
        ('"a"', {"input": '"a"'}, "not a JSON object"),
        pytest.param('{"a":' * 100_000, {}, "nested too deeply", id="deep"),
        ("{}", {}, "has no 'text'"),
        ('{"text": 5}', {"text": 5}, "holds a number"),
        ('{"text": ["a"]}', {"text": ["a"]}, "holds a list"),
        ('{"text": "a", "text": "b"}', {}, "more than one 'text'"),
    ],
)
def test_a_bad_line_fails_alone_and_comes_back_as_json(rewrite, line, kept, reason):
    bad, good = objects(rewrite("in.jsonl", f"{line}\n{GOOD}"))
    assert bad.items() >= (kept | {"status": "failed"}).items()
    assert reason in bad["reason"]
    assert good["output"] == "A"


def test_an_oversized_line_is_refused_alone_and_kept(rewrite):
    huge = json.dumps({"text": "x" * MAX_RECORD})
    bad, good = objects(rewrite("in.jsonl", f"{huge}\n{GOOD}"))
    assert (bad["input"] == huge, bad["status"], good["status"]) == (True, "failed", "ok")


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        (GOOD, "txt", "no column 'txt'. Did you mean 'text'"),
        (GOOD, None, "with --column: 'text'"),
        ('{\n"text": "a"\n}', "text", "one JSON document"),
        ("plain words\n", "text", "not JSON Lines"),
    ],
)
def test_what_is_ambiguous_is_named(rewrite, content, column, message):
    with pytest.raises(SarcasmError, match=message):
        rewrite("in.jsonl", content, column)


def test_json_lines_are_known_without_their_suffix(rewrite):
    assert objects(rewrite("export", f"\n{GOOD}").strip())[0]["output"] == "A"


@given(
    st.lists(st.fixed_dictionaries({"id": st.integers(), "text": st.text('aé"\\}\n\x85\u2028')}), max_size=6),
    st.booleans(),
)
def test_no_object_is_lost_added_or_reordered(rewrite, records, escaped):
    back = objects(rewrite("in.jsonl", "\n".join(json.dumps(one, ensure_ascii=escaped) for one in records)))
    assert [(one["id"], one["text"], one["output"]) for one in back] == [
        (one["id"], one["text"], one["text"].strip().upper()) for one in records
    ]
