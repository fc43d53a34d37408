"""The benchmark's bookkeeping, and its contenders at toy size. No test here asserts a speed."""

import json
import sys
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eval.bench import decoding, scaling, start, training
from eval.bench.__main__ import main
from eval.bench.race import Lap, Work, compare, race
from eval.bench.record import read_parts, summary, write_parts
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import write_lines

SOURCES = ["waiting bus rain", "love mondays", "zzyzx late", "homework"]


def laps(units, *seconds):
    return [Lap(Work(units, 10 * units), own, 50) for own in seconds]


def test_a_ratio_is_of_speeds_within_each_round():
    found = compare({"a": laps(10, 1, 2, 4), "b": laps(20, 8, 8, 40)}, "words", 100, ratio=("a", "b"))
    assert found["ratio"] == {"median": 4, "min": 2, "max": 5}
    assert found["contenders"]["a"]["share_of_peak"] == 0.5
    assert summary("toy", found).startswith("toy: ratio 4 (2 to 5)\n  a: 5 (2.5 to 10) words a second, 50 MB, 50%")


def test_contenders_warm_up_then_alternate_and_have_their_own_memory(tmp_path):
    def contender(name, megabytes):
        code = f"held = b'x' * {megabytes}_000_000; open({str(tmp_path / 'order')!r}, 'a').write({name!r})"
        return partial(start.command, [sys.executable, "-c", code])

    found = race({"a": contender("a", 1), "b": contender("b", 200)}, 3)
    assert (tmp_path / "order").read_text() == "ab" + "ab" + "ba" + "ab"
    assert found["a"][-1].megabytes < 200 < found["b"][-1].megabytes


def test_parts_merge_into_the_file_and_a_later_version_is_refused(tmp_path):
    path = tmp_path / "bench.json"
    for part, comparison, ratio in [("training", "cpu", 2.5), ("decoding", "greedy", 6)]:
        write_parts(path, read_parts(path) | {part: {"comparisons": {comparison: {"ratio": {"median": ratio}}}}})
    record = json.loads(path.read_text())
    assert [record[f"{name}_ratio"] for name in ("train", "decode", "generate")] == [2.5, 6, None]
    path.write_text(json.dumps(record | {"version": 2}))
    with pytest.raises(SarcasmError, match="Upgrade"):
        read_parts(path)


def test_an_unknown_part_is_explained(monkeypatch):
    monkeypatch.setattr("sys.argv", ["bench", "trainig"])
    with pytest.raises(SarcasmError, match="Did you mean 'training'"):
        main()


def test_both_trainers_do_the_same_work(tmp_path):
    write_lines(tmp_path / "corpora/vocab.txt", [f"{word}\t9" for word in ("i", "love", "bus", "rain")])
    for split in ("train", "valid"):
        write_lines(tmp_path / f"cpu/data/synthesizer.{split}.src", SOURCES)
        write_lines(tmp_path / f"cpu/data/synthesizer.{split}.tgt", [f"i love {source}" for source in SOURCES])
    ours, theirs = (
        next(turns)() for turns in (training.ours(tmp_path, "smoke", 2), training.stock(tmp_path, "smoke", 2, False))
    )
    assert ours == theirs
    assert ours.units == 2 * (8 + 3 * len(SOURCES))


def test_both_decoders_do_the_same_work_on_one_sentence_at_a_time(tmp_path):
    write_lines(source := tmp_path / "source.txt", SOURCES)
    ours, stock = next(decoding.ours(source, 1))(), decoding.stock(source, 1, [1])
    next(stock)
    theirs = next(stock)()
    assert (ours.units, ours.operations, ours.notes["outputs"]) == (
        theirs.units,
        theirs.operations,
        theirs.notes["outputs"],
    )


@given(st.lists(st.text("ab", max_size=9), max_size=50))
def test_the_small_input_is_a_tenth_of_the_large_and_as_long_a_line(lines):
    small, large = (scaling.portion(lines, 40, step) for step in (10, 1))
    assert large == lines[: 10 * len(small)]
    assert abs(10 * sum(map(len, small)) - sum(map(len, large))) <= 5 * 9
