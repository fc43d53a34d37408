import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from onmt_sarcasm import cli
from onmt_sarcasm.base import MAX_CHARACTERS
from onmt_sarcasm.io.documents import MAX_RECORD

ROOT = Path(__file__).parents[1]
PLUGIN = """
import time

from onmt_sarcasm import Result, SarcasmError, System


class Tiny(System):
    name = "tiny"

    def rewrite(self, texts, seed, n):
        return [self.one(text, seed, n) for text in texts]

    def rewrite_literally(self, texts, seed, n):
        return [Result(text, text.removeprefix("Yay, "), self.name) for text in texts]

    def one(self, text, seed, n):
        if text == "crash":
            raise SarcasmError("the system broke")
        if text == "slow":
            time.sleep(1.1)
        if "taboo" in text and self.decline:
            return Result(text, "", self.name, "declined", "a grave subject")
        output = "two\\nlines\\u2028\\there" if text == "breaks" else f"Yay, {text}" + "!" * seed
        trace = {"neutral": text, "model": self.model and self.model.name}
        return Result(text, output, self.name, alternatives=[f"Wow, {text}"][: n - 1], trace=trace)
"""
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, terminals and permissions")


@pytest.fixture(scope="session")
def plugin(tmp_path_factory):
    """A folder in which a third party's system, `tiny`, is installed."""
    folder = tmp_path_factory.mktemp("plugin")
    (folder / "tiny_system.py").write_text(PLUGIN)
    info = folder / "tiny_system-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: tiny-system\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[onmt_sarcasm.systems]\ntiny = tiny_system:Tiny\n")
    return folder


@pytest.fixture
def run(plugin, tmp_path, monkeypatch, capsys):
    """Run a command in this process, in an empty folder. Return its status, output and messages."""
    monkeypatch.syspath_prepend(plugin)
    monkeypatch.chdir(tmp_path)

    def call(*args, stdin=b"", command=("generate", "--system", "tiny")):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            status = cli.main([*command, *args])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def start(plugin, tmp_path):
    """Start `generate` as a process of its own."""

    def call(*args, python=(), **streams):
        return subprocess.Popen(
            [sys.executable, *python, "-m", "onmt_sarcasm", "generate", "--system", "tiny", *args],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": os.pathsep.join([str(plugin), str(ROOT)])},
            **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | streams,
        )

    return call


def records(out):
    return [json.loads(line) for line in out.splitlines()]


def test_text_comes_from_arguments_a_file_or_standard_input(run):
    Path("in.txt").write_bytes(b"a\nb\n")
    wanted = (0, "Yay, a\nYay, b\n", "")
    assert run("a", "b") == run("-i", "in.txt") == wanted
    assert run(stdin=b"a\nb\n") == run("-i", "-", "-o", "-", stdin=b"a\nb\n") == wanted
    assert run() == (0, "", "")


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_untidy_file_gives_what_a_clean_one_does(run, codec):
    untidy = " My\tcafé  isn’t “open” \r\n\r\nb".encode(codec)
    assert run(stdin=untidy) == run(stdin='My café isn\'t "open"\n\nb\n'.encode())


def test_the_encoding_flag_overrides_detection(run):
    assert run("--encoding", "CP1251", stdin="поздно\n".encode("cp1251"))[1] == "Yay, поздно\n"


def test_arguments_survive_an_ascii_locale(run):
    assert run("café".encode().decode("ascii", "surrogateescape"))[1] == "Yay, café\n"


def test_lines_that_are_not_ok_pass_through_and_are_counted(run):
    status, out, err = run(stdin=b"a\n \t\n the  taboo\nb\n")
    assert (status, out) == (0, "Yay, a\n \t\n the  taboo\nYay, b\n")
    assert err == "line 3 declined: a grave subject\n1 blank, 1 declined of 4 in all\n"


def test_only_the_first_reasons_are_shown(run):
    assert run(*["taboo"] * 9)[2].count("a grave subject") == 5


def test_one_line_gives_one_line_whatever_it_holds(run):
    data = "a\x85b\nc\u2028d\nbreaks\n".encode()
    assert run(stdin=data)[1] == "Yay, a b\nYay, c d\ntwo lines  here\n"
    out = run("--format", "jsonl", stdin=data)[1]
    assert [record["input"] for record in records(out)] == ["a\x85b", "c\u2028d", "breaks"]
    assert run("a\r\ntaboo")[1] == "a taboo\n"


def test_order_holds_across_batches(run):
    out = run(stdin="".join(f"{number}\n" for number in range(200)).encode())[1]
    assert out.splitlines() == [f"Yay, {number}" for number in range(200)]


@pytest.mark.parametrize("length", [MAX_CHARACTERS + 1, MAX_RECORD + 1])
def test_a_long_line_fails_alone(run, length):
    status, out, err = run(stdin=b"a\n" + b"x" * length + b"\nb\n")
    assert (status, out == f"Yay, a\n{'x' * length}\nYay, b\n") == (1, True)
    assert err.startswith("line 2 failed:")
    assert "characters" in err


def test_jsonl_records_have_the_stated_fields(run):
    status, out, _ = run("--format", "jsonl", " a ", "", "taboo", "x" * (MAX_CHARACTERS + 1))
    ok, *others = records(out)
    assert status == 1
    assert ok == {"input": " a ", "output": "Yay, a", "system": "tiny", "status": "ok"}
    assert [record["status"] for record in others] == ["blank", "declined", "failed"]
    assert all(list(record) == [*ok, "reason"] and record["reason"] for record in others)


def test_n_adds_alternatives(run):
    assert run("a", "-n", "3")[1] == "Yay, a\tWow, a\n"
    assert records(run("a", "-n", "3", "--format", "jsonl")[1])[0]["alternatives"] == ["Wow, a"]


def test_trace_goes_in_the_record_or_to_standard_error(run):
    assert run("a", "--trace") == (0, "Yay, a\n", "   neutral: a\n     model: (none)\n")
    _, out, err = run("a", "--trace", "--format", "jsonl", "--model", "mine")
    assert (records(out)[0]["trace"], err) == ({"neutral": "a", "model": "mine"}, "")


def test_seed_and_no_decline_reach_the_system(run):
    assert run("taboo", "--seed", "2", "--no-decline")[1] == "Yay, taboo!!\n"


def test_interpret_takes_the_same_flags(run):
    interpret = ["interpret", "--system", "tiny"]
    assert run("Yay, a", command=interpret) == (0, "a\n", "")
    out = run("--column", "text", stdin=b'{"text": "Yay, a"}', command=interpret)[1]
    assert records(out) == [{"text": "Yay, a", "output": "a", "status": "ok"}]


def test_systems_lists_ours_and_a_third_partys(run):
    status, out, _ = run(command=["systems"])
    assert (status, out.count("(default)")) == (0, 1)
    assert {"all_normal", "tiny"} <= {line.split()[0] for line in out.splitlines()}


def test_a_table_gets_columns_for_alternatives_and_trace(run):
    Path("in.csv").write_bytes(b"n,text\n1,a\n")
    assert run("-i", "in.csv", "--column", "text", "-n", "3", "--trace", "-o", "out.csv") == (0, "", "")
    assert Path("out.csv").read_text("utf-8-sig").splitlines() == [
        "n,text,output,status,reason,alternative_1,alternative_2,trace",
        '1,a,"Yay, a",ok,,"Wow, a",,"{""neutral"": ""a"", ""model"": null}"',
    ]


def test_format_turns_a_table_into_lines_or_records(run):
    table = b'Title\nn,text\n1,"a\nb"\n2,c,d\n'
    status, out, err = run("--column", "text", "--format", "text", stdin=table)
    assert (status, out) == (1, "Yay, a b\nc\n")
    assert err.startswith("line 5 failed: the row has 3 cells")
    out = run("--column", "text", "--format", "jsonl", stdin=table)[1]
    assert [(one["input"], one["status"]) for one in records(out)] == [("a\nb", "ok"), ("c", "failed")]


def test_a_workbook_comes_back_as_one(run):
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append(["a"])
    book.save("in.xlsx")
    flags = ["-i", "in.xlsx", "--column", "text", "--sheet", "Sheet"]
    assert run(*flags, "-o", "out.xlsx") == (0, "", "")
    assert list(openpyxl.load_workbook("out.xlsx").active.values)[1] == ("a", "Yay, a", "ok", None)
    assert run(*flags, "--format", "text")[1] == "Yay, a\n"
    assert "Add -o FILE.xlsx" in run(*flags)[2]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("a -i in.txt", "both TEXT and -i"),
        ("a --column text", "Name the file with -i"),
        ("a -n 0", "at least one"),
        ("a --format xml", "invalid choice"),
        ("a --system tinny", "Did you mean 'tiny'"),
        ("-i missing.txt", "does not exist"),
        ("-i .", "is a folder"),
        ("-i in.png", "binary file"),
        ("-i in.csv", "with --column: 'text'"),
        ("-i in.csv --column text --sheet One", "no sheets"),
        # The system would raise its own error on these inputs, so these come before any work.
        ("crash -o .", "is a folder"),
        ("crash -o in.txt/out.txt", "cannot write"),
        ("crash -o out.csv", "the output is plain text"),
        ("-i in.txt -o ./in.txt", "overwrite the input"),
        ("-i in.csv --column text -o out.jsonl", "add --format jsonl"),
    ],
)
def test_bad_usage_exits_with_2_and_writes_nothing(run, tmp_path, args, message):
    files = {"in.txt": b"crash\n", "in.csv": b"text\ncrash\n", "in.png": b"\x89PNG\r\n"}
    for name, content in files.items():
        Path(name).write_bytes(content)
    status, out, err = run(*args.split())
    assert (status, out) == (2, "")
    assert message in err
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_an_error_midway_leaves_the_old_output(run, tmp_path):
    Path("out.txt").write_text("old")
    kept = "The finished results, 64, are kept in out.txt.partial. Add --resume to the command to go on.\n"
    assert run(*["a"] * 100, "crash", "-o", "out.txt") == (2, "", f"{kept}error: the system broke\n")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.txt", "out.txt.partial"]
    assert Path("out.txt").read_text() == "old"


@posix
def test_output_keeps_its_link_and_permissions(run):
    Path("real.txt").touch(0o600)
    Path("link.txt").symlink_to("real.txt")
    assert run("a", "-o", "link.txt") == run("a", "-o", os.devnull) == (0, "", "")
    assert (Path("real.txt").read_text(), Path("real.txt").stat().st_mode & 0o777) == ("Yay, a\n", 0o600)


def test_redirection_cannot_destroy_the_input(start, tmp_path):
    path = tmp_path / "in.txt"
    path.write_bytes(b"a\n")
    with path.open("rb") as source, start("-o", "in.txt", stdin=source) as process:
        assert b"overwrite the input" in process.stderr.read()
    with path.open("ab") as target, start("-i", "in.txt", stdout=target) as process:
        assert b"goes to the input file" in process.stderr.read()
    assert path.read_bytes() == b"a\n"


def test_a_line_is_answered_before_the_next_comes_and_a_closed_pipe_is_quiet(start):
    with start(bufsize=0) as process:
        process.stdin.write(b"a\n")
        assert process.stdout.readline() == b"Yay, a\n"
        process.stdout.close()
        process.stdin.write(b"b\n")
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@posix
def test_ctrl_c_says_where_the_finished_work_is_and_leaves_no_other_file(start, tmp_path):
    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with start("-o", "out.txt", bufsize=0, preexec_fn=as_in_a_terminal) as process:
        process.stdin.write(b"taboo\n")
        assert b"declined" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        (said,) = process.stderr.read().splitlines()
        assert (said.startswith(b"The finished results, 1, are kept"), process.wait()) == (True, 130)
    assert [path.name for path in tmp_path.iterdir()] == ["out.txt.partial"]


@posix
def test_progress_shows_on_a_terminal_only(start):
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with start("slow", "taboo", stderr=terminal) as shown, start("slow") as piped:
        assert piped.communicate() == (b"Yay, slow\n", b"")
        assert shown.communicate()[0] == b"Yay, slow\ntaboo\n"
    written = b""
    while b"in all" not in written:
        written += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert written.rindex(b"lines:") < written.index(b"line 2 declined")


@pytest.mark.parametrize(("flags", "needed"), [(["--no-decline"], set()), ([], {"numpy"})])
def test_start_up_imports_nothing_heavy_but_what_the_declining_model_needs(start, flags, needed):
    with start("a", *flags, python=["-X", "importtime"]) as process:
        imported = {line.split()[-1] for line in process.communicate()[1].decode().splitlines()}
    assert "onmt_sarcasm.cli" in imported
    assert imported & {"torch", "numpy", "openpyxl", "tqdm", "flask"} == needed


def test_serve_defaults_to_loopback(run, monkeypatch):
    calls = []
    monkeypatch.setattr("onmt_sarcasm.web.server.serve", lambda *arguments: calls.append(arguments))
    assert run(command=["serve"])[0] == run("--host", "::1", "--port", "0", command=["serve"])[0] == 0
    assert [(host, port) for host, port, _, _ in calls] == [("127.0.0.1", 8000), ("::1", 0)]
    assert not any(allowed.origins or allowed.hosts for *_, allowed in calls)


def test_serve_names_the_extra_that_it_needs(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "waitress", None)
    status, _, err = run(command=["serve"])
    assert status == 2
    assert 'needs waitress. Run `pip install ".[web]"`' in err
