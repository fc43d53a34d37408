"""Stopping a run that writes a file, and going on with it."""

import json
import resource
import signal
import subprocess
import sys
import time
from random import Random

import pytest

from onmt_sarcasm import Result, System, cli, systems
from tests.io.tables.test_workbook import book, saved

TEXTS = [f"the {number}th bus is late" if number % 5 else "" for number in range(23)]
FILES = {
    "in.txt": "\n".join(TEXTS).encode(),
    "in.csv": "\n".join(["id,text", '0,"never closed', *(f"1,{text}" for text in TEXTS)]).encode("utf-16"),
    "in.tsv": "\n".join(["id\ttext", *(f"1\t{text}" for text in TEXTS)]).encode(),
    "in.jsonl": "\n".join(["7", *(json.dumps({"text": text}) for text in TEXTS)]).encode(),
    "in.json": json.dumps([{"text": text} for text in TEXTS], indent=1).encode(),
    "in.xlsx": saved(book(One=[["text"], *([text] for text in TEXTS)])),
}


class Stopping(System):
    """Like a chat model's, its outputs depend on the batch."""

    name, batch_size, budget, done = "stopping", 3, 0, 0

    def rewrite(self, texts, seed, n):
        Stopping.done += 1
        if Stopping.done == Stopping.budget:
            raise KeyboardInterrupt
        return [
            Result(text, f"{text}, café {len(texts)}", self.name, alternatives=["or"], trace={"a": [1.5]})
            for text in texts
        ]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(systems, "load", lambda *_, **__: Stopping(decline=False))
    monkeypatch.chdir(tmp_path)

    def run(name, *flags, stop_at=0, output="out"):
        Stopping.budget, Stopping.done = stop_at, 0
        if not (path := tmp_path / name).exists():
            path.write_bytes(FILES[name])
        column = [] if name == "in.txt" else ["--column", "text"]
        status = cli.main(["generate", "-i", name, "-o", output + path.suffix, *column, "-n", "2", "--trace", *flags])
        return status, capsys.readouterr().err

    return run


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", FILES)
def test_a_run_stopped_at_random_points_resumes_to_the_same_bytes(run, tmp_path, name, seed):
    rng, (status, _) = Random(seed), run(name, output="whole")
    whole, out = (tmp_path / name.replace("in", own) for own in ("whole", "out"))
    out.write_text("the old output")
    journal, batches = out.with_name(f"{out.name}.partial"), Stopping.done
    while (ended := run(name, "--resume", stop_at=rng.randint(1, 4))[0]) == 130:
        assert out.read_text() == "the old output"
        if journal.exists() and rng.random() < 0.5:  # A kill can cut it anywhere.
            journal.write_bytes(journal.read_bytes()[: -rng.randint(1, 400)])
    assert (ended, out.read_bytes()) == (status, whole.read_bytes())
    assert Stopping.done < batches
    assert sorted(tmp_path.iterdir()) == sorted([tmp_path / name, whole, out])


def test_a_stop_says_what_is_kept_and_a_change_is_refused(run, tmp_path):
    assert "results, 6, are kept in out.txt.partial" in run("in.txt", stop_at=3)[1]
    kept = (tmp_path / "out.txt.partial").read_text()
    assert "the 4th bus is late, café" in json.loads(kept.splitlines()[5])["output"]
    assert "error: --seed changed since" in run("in.txt", "--resume", "--seed", "1")[1]
    (tmp_path / "in.txt").write_bytes(FILES["in.txt"] + b"!")
    assert "error: the input changed since" in run("in.txt", "--resume")[1]
    assert (tmp_path / "out.txt.partial").read_text() == kept
    (tmp_path / "in.txt").write_bytes(FILES["in.txt"])
    for _ in range(2):
        assert "work is in out.txt.partial.old" in run("in.txt", stop_at=2)[1]
    assert "results, 6, are kept" in run("in.txt", "--resume", stop_at=1)[1]
    assert run("in.txt")[0] == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.txt", "out.txt"]


def test_texts_that_are_no_file_are_compared_one_by_one(run, capsys):
    Stopping.budget, Stopping.done = 2, 0
    assert cli.main(["generate", "-o", "out.txt", *"abcd"]) == 130
    assert cli.main(["generate", "-o", "out.txt", "--resume", *"axcd"]) == 2
    assert "the input changed" in capsys.readouterr().err
    assert cli.main(["generate", "--resume", "a"]) == 2
    assert "Add that run's -o" in capsys.readouterr().err


def test_a_kill_leaves_no_hidden_file_and_a_full_disk_names_its_file(tmp_path):
    (tmp_path / "in.txt").write_text("".join(f"bus {number} is late\n" for number in range(400)))
    command = [sys.executable, "-m", "onmt_sarcasm", "detect", "-i", "in.txt", "-o", "out.txt"]
    journal = tmp_path / "out.txt.partial"
    with subprocess.Popen(command, cwd=tmp_path) as process:
        while process.poll() is None and not (journal.exists() and journal.read_text().count("\n") > 64):
            time.sleep(0.01)
        process.kill()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.txt", journal.name]

    def little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (journal.stat().st_size + 500,) * 2)

    full = subprocess.run([*command, "--resume"], cwd=tmp_path, preexec_fn=little_room, capture_output=True, text=True)
    assert (full.returncode, "cannot write out.txt" in full.stderr) == (2, True)
    subprocess.run([*command, "--resume"], cwd=tmp_path, check=True)
    assert len((tmp_path / "out.txt").read_text().splitlines()) == 400
