import json
from pathlib import Path

import pytest

from onmt_sarcasm import cli
from tests.dialogue.scripted import serving


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setattr("onmt_sarcasm.engines.remote._FIRST_WAIT", 0.001)
    with serving() as started:
        yield started


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run the command on a file of these dialogues or lines. Return its status, output lines and messages."""
    monkeypatch.chdir(tmp_path)

    def call(dialogues, *flags):
        lines = (own if isinstance(own, str) else json.dumps(own) for own in dialogues)
        Path("in.jsonl").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        status = cli.main(["dialogue", "in.jsonl", *map(str, flags)])
        out, err = capsys.readouterr()
        return status, [json.loads(line) if "jsonl" in flags else line for line in out.splitlines()], err

    return call


@pytest.fixture
def remote(run, server):
    """As ``run``, against the scripted server, and zero-shot unless a flag says otherwise."""
    usual = ["--model", "toy", "--base-url", server.url, "--method", "zero-shot"]
    return lambda dialogues, *flags: run(dialogues, *usual, *flags)
