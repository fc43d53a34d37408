"""Files to be scored give the right figure, or say why not."""

import json

import pytest

from eval.inputs import read_outputs, read_references
from eval.metrics import overlap
from onmt_sarcasm import SarcasmError

OUTPUTS = ["so glad the tap is dripping again", "i love how my oven smokes", "nice of the tram to leave early"]
RECORDS = [json.dumps({"output": output, "status": "ok"}) for output in OUTPUTS]


def saved(tmp_path, lines, name="file"):
    (path := tmp_path / name).write_text("".join(f"{line}\n" for line in lines))
    return path


@pytest.mark.parametrize("place", [0, 1, 3])
def test_json_lines_pass_over_a_blank_line_and_name_a_broken_one(tmp_path, place):
    assert read_outputs(saved(tmp_path, [*RECORDS[:place], "", *RECORDS[place:]])) == OUTPUTS
    for broken in ('{"output": "cut', '{"text": "late"}'):
        with pytest.raises(SarcasmError, match=f"line {place + 1} is not a JSON object with"):
            read_outputs(saved(tmp_path, [*RECORDS[:place], broken, *RECORDS[place:]]))


@pytest.mark.parametrize(
    "lines",
    [[f"some other words\t{output}" for output in OUTPUTS], [OUTPUTS[0], " ", OUTPUTS[2]]],
    ids=["tabs", "blank"],
)
def test_tabs_part_references_and_a_blank_one_is_none(java, tmp_path, lines):
    references = read_references([saved(tmp_path, lines)], OUTPUTS, tmp_path)
    for measure in overlap.overlap_measures(OUTPUTS, references).values():
        assert [measure.value(), *set(measure.draws(range(3)).round(6))] == pytest.approx([1, 1])


def test_references_that_are_all_blank_are_refused(tmp_path):
    with pytest.raises(SarcasmError, match="every line of the references is blank"):
        read_references([saved(tmp_path, [""] * 3)], OUTPUTS, tmp_path)


def test_meteor_is_the_same_under_a_decimal_comma(java, monkeypatch):
    references = [["what a joy, the tap drips"], ["a smoking oven is just what i wanted"], ["thanks tram"]]
    expected = overlap.meteor(OUTPUTS, references).value()
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-Duser.language=de")
    monkeypatch.setattr(overlap, "_meteor", overlap.cache(overlap._Meteor))
    assert 0 < overlap.meteor(OUTPUTS, references).value() == expected


def test_what_generate_adds_to_a_users_own_records_is_what_is_scored(tmp_path):
    record = json.dumps({"output": "old", "output_2": "new", "status_2": "ok"})
    assert read_outputs(saved(tmp_path, [record, "", record]), 3) == ["new", "", "new"]


def test_a_status_is_read_in_any_case_and_an_unknown_one_is_refused(tmp_path):
    (path := tmp_path / "hyp.jsonl").write_text('{"output": "Lovely.", "status": " OK"}\n')
    assert read_outputs(path) == ["Lovely."]
    path.write_text('{"output": "Lovely.", "status": "success"}\n')
    with pytest.raises(SarcasmError, match="has the status 'success'"):
        read_outputs(path)
