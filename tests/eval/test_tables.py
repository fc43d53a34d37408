import csv
import json
from dataclasses import replace

import pytest

from eval.__main__ import main
from eval.grades import Graded
from eval.tables import build
from eval.tables.results import Results
from eval.tables.rows import Row, load_systems, read_extras
from eval.testsets import TestSet as Set
from eval.testsets import benchmark
from onmt_sarcasm import SarcasmError
from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.files import write_lines

SOURCES = ["My bus was late again.", "The hotel lost my booking.", "It rained all day."]
GOOD = ["Love how my bus was late again.", "So kind of the hotel to lose my booking.", "Rain all day. Perfect."]


def test_the_table_takes_a_users_row_as_text_and_shows_an_untrained_system_as_not_run(java, tmp_path):
    name = "+<b>|$x_$"
    (tmp_path / "mine.txt").write_text("<script>alert(1)</script>\n" * len(benchmark().sources))
    extras = read_extras([f"{name}={tmp_path}/mine.txt"], ["benchmark"])
    build.build(tmp_path, tmp_path / "untrained", extras, limit=4, names=["all_rl"])

    folder = tmp_path / "benchmark"
    untrained, mine, *_ = json.loads((folder / "table.json").read_text())["rows"]
    assert "make reproduce" in untrained["not_run"]
    assert 0 < mine["against"]["references"]["joint"]["p"] <= 1
    with (folder / "table.csv").open(encoding="utf-8-sig") as file:
        assert [row[::2][:2] for row in csv.reader(file)][1:3] == [["all_rl", "not run"], [f"'{name}", "ok"]]
    assert "<script>" not in (folder / "outputs.html").read_text()
    assert r"+\<b\>\|\$x\_\$" in (folder / "table.md").read_text()
    assert r"\textbar{}\$x\_\$" in (folder / "table.tex").read_text()
    assert (folder / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_an_extra_file_that_fits_no_test_set_is_refused(tmp_path):
    (tmp_path / "mine.txt").write_text("one line\n")
    with pytest.raises(SarcasmError, match=r"has 1 lines.*203 \(benchmark\)"):
        read_extras([f"mine={tmp_path}/mine.txt"])


def test_a_file_that_fits_several_sets_needs_a_choice_or_a_folder(tmp_path):
    write_lines(tmp_path / "airline.txt", ["fine"] * 300)
    with pytest.raises(SarcasmError, match=r"everyday, airline.*SETS="):
        read_extras([f"mine={tmp_path}/airline.txt"])
    for extras in (read_extras([f"mine={tmp_path}/airline.txt"], ["airline"]), read_extras([f"mine={tmp_path}"])):
        assert [name for name, rows in extras.items() if rows] == ["airline"]


def test_an_unknown_system_is_refused_with_the_nearest_name():
    with pytest.raises(SarcasmError, match="Did you mean 'rewriter'"):
        load_systems(None, names=["rewritter"])


def test_make_evaluate_runs_only_the_chosen_sets_and_only_interpreters_on_a_literal_one(java, make, tmp_path):
    make("evaluate", "PROFILE=smoke", f"BUILD={tmp_path}", "SETS=airline flute_literal", "SYSTEMS=rewriter sg_rl")
    tables = {path.parent.name: json.loads(path.read_text()) for path in tmp_path.glob("results/*/table.json")}
    ours = {name: [row["name"] for row in table["rows"] if row["kind"] == "ours"] for name, table in tables.items()}
    assert ours == {"airline": ["rewriter", "sg_rl"], "flute_literal": ["rewriter"]}
    assert "direction:literal" in tables["flute_literal"]["signature"]


def test_a_blind_reading_stands_beside_a_row_only_while_its_outputs_are_the_ones_read():
    test = Set("own", "Own", SOURCES)
    read = [
        Graded("sarcastic", ("own", i), SOURCES[i], "a", GOOD[i], grades) for i, grades in enumerate([(2, 3), (1, 2)])
    ]
    read += [replace(row, system="b") for row in read]
    results = Results(test, [Row("a", "ours", GOOD), Row("b", "ours", SOURCES)], readings=read)
    grid = results.grids()[0]
    assert "model-labelled" in grid.header[2]
    assert [row[2] for row in grid.rows] == ["75 (2)", ""]


@pytest.fixture
def compare(tmp_path, monkeypatch, capsys):
    def run(outputs, *flags):
        write_lines(tmp_path / "src.txt", SOURCES)
        for i, (_, lines) in enumerate(outputs):
            write_lines(tmp_path / f"{i}.txt", lines)
        hyps = [f"{name}={tmp_path}/{i}.txt" for i, (name, _) in enumerate(outputs)]
        files = ["--src", f"{tmp_path}/src.txt", "--hyp", *hyps, "--out", f"{tmp_path}/out"]
        monkeypatch.setattr("sys.argv", ["eval", "compare", *files, *flags])
        return run_command(main), capsys.readouterr().err

    return run


def test_compare_ranks_any_systems_on_a_users_own_set_and_keeps_their_names_as_text(java, compare, tmp_path):
    write_lines(tmp_path / "ref.txt", GOOD)
    assert compare([("[v2] _best_", GOOD), ("references", SOURCES)], "--ref", f"{tmp_path}/ref.txt")[0] == 0
    out = tmp_path / "out"
    best, copied, *others = json.loads((out / "table.json").read_text())["rows"]
    assert best["corpus"]["bleu4"] == 1
    assert best["against"]["references (yours)"]["sendable"]["difference"] > 0.4
    assert (copied["kind"], [row["name"] for row in others][:3]) == ("yours", ["references", "copy", "prefix"])
    assert r"\[v2\] \_best\_" in (out / "table.md").read_text()
    assert r"{[}v2] \_best\_" in (out / "table.tex").read_text()
    assert {"table.csv", "plot.png", "outputs.html"} <= {path.name for path in out.iterdir()}


@pytest.mark.parametrize(
    ("outputs", "message"),
    [([("a", GOOD), ("a", GOOD)], "twice"), ([("a", GOOD[:2])], "has 2 lines"), ([(" ", GOOD)], "NAME=FILE")],
)
def test_compare_refuses_bad_files_before_it_writes_anything(compare, tmp_path, outputs, message):
    status, error = compare(outputs)
    assert (status, message in error, (tmp_path / "out").exists()) == (2, True, False)
