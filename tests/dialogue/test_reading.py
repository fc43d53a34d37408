import json

import pytest

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.dialogue.reading import read_entries
from onmt_sarcasm.dialogue.turns import parse
from onmt_sarcasm.training.corpora.sources import fetch
from tests.dialogue.scripted import dialogue

ONE = dialogue("The café is shut.", "Again.")
TURNS = (("ANN", "The café is shut."), ("BOB", "Again."))
MUSTARD = {"utterance": "Again.", "speaker": "BOB", "context": ["The café is shut."], "context_speakers": ["ANN"]}
LINE = json.dumps(ONE, ensure_ascii=False)


@pytest.fixture
def read(tmp_path):
    def call(text, encoding="utf-8"):
        (tmp_path / "in").write_bytes(text.encode(encoding))
        return read_entries(tmp_path / "in")

    return call


@pytest.mark.parametrize(
    "text",
    [
        f"{LINE}\n{LINE}\n",
        f"{LINE}\r\n{json.dumps(MUSTARD)}",
        f"{LINE.replace('turns', 'Turns').replace('text', 'TEXT')}\n" * 2,
        f"{json.dumps({'meta': {'a': 1}} | ONE)}\n" * 2,
        f"{json.dumps(ONE['turns'])}\n" * 2,
        json.dumps({"a": MUSTARD, "b": MUSTARD}),
        json.dumps({"a": MUSTARD, "b": ONE}, indent=4),
        f"```json\n// exported\n{json.dumps({'a': MUSTARD, 'b': ONE}, indent=4)}\n```",
        f"{LINE},\n{LINE}\n",
        json.dumps([ONE, MUSTARD]),
        json.dumps([ONE, ONE], indent=2),
        f"[\n{LINE},\n{LINE}\n]\n",
        f'{{\n"a": {LINE},\n"b": {LINE}\n}}\n',
        f"{json.dumps(ONE, indent=2)}\n" * 2,
    ],
)
def test_every_layout_gives_the_same_dialogues(read, text):
    assert [entry.dialogue for entry in read(text)] == [TURNS, TURNS]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_windows_encodings_are_read(read, encoding):
    assert read(LINE, encoding)[0].dialogue == TURNS


def test_mustard_is_read_with_its_ids_and_lines():
    entries, lines = read_entries(fetch("mustard")), fetch("mustard").read_text(encoding="utf-8").split("\n")
    assert len(entries) == 690
    assert all(len(entry.dialogue) > 1 and f'"{entry.id}"' in lines[entry.line - 1] for entry in entries)


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (LINE[:-9], "not valid JSON"),
        ('{"turns": [', "not valid JSON"),
        ("{", "not valid JSON"),
        ("[1, 2]", "turn 1 is not an object"),
        ("a title", "not valid JSON"),
        ("null", "no list of turns"),
        ('{"text": "hi"}', "no 'turns'"),
        ('{"turns": []}', "no turns"),
        ('{"turns": "hi"}', "no list of turns"),
        ('{"turns": [{"text": "hi"}]}', "turn 1 has no 'speaker'"),
        ('{"turns": [{"speaker": "A", "text": null}]}', "turn 1 has no 'text'"),
        (json.dumps(MUSTARD | {"context": []}), "do not match"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_malformed_line_spoils_no_other_wherever_it_stands(read, line, problem):
    entries = read(f"{line}\n{LINE}\n{line}\n{LINE}\n{line}\n")
    assert [(entry.line, entry.dialogue) for entry in entries] == [(1, ()), (2, TURNS), (3, ()), (4, TURNS), (5, ())]
    assert all(problem in entry.problem for entry in entries[::2])


@pytest.mark.parametrize("wrap", [list, lambda items: dict(zip("abc", items, strict=True))])
def test_broken_json_inside_a_document_costs_one_dialogue(read, wrap):
    text = json.dumps(wrap([MUSTARD, MUSTARD | {"speaker": "BROKEN"}, MUSTARD]), indent=2).replace('"BROKEN"', "?")
    first, broken, last = read(text)
    assert first.dialogue == last.dialogue == TURNS
    assert broken.line == 12
    assert "at line 14" in broken.problem


def test_a_document_that_was_cut_off_keeps_what_came_before(read):
    first, cut = read(json.dumps({"a": MUSTARD, "b": MUSTARD}, indent=2)[:-40])
    assert (first.dialogue, cut.id, cut.dialogue) == (TURNS, "b", ())


@pytest.mark.parametrize("text", ["", "[]", "{}\n"])
def test_an_empty_file_holds_no_dialogue(read, text):
    assert read(text) == []


def test_a_file_that_is_not_json_is_refused_with_the_format(read):
    with pytest.raises(SarcasmError, match=r'not JSON.*"turns"'):
        read("ANN: hello\nBOB: hi\n")


def test_figlangs_context_is_the_earlier_turns():
    turns = parse({"label": "SARCASM", "response": "Oh good.", "context": ["It broke.", "Again?", "Yes."]})
    assert turns == (("B", "It broke."), ("A", "Again?"), ("B", "Yes."), ("A", "Oh good."))
