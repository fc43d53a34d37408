"""The remote backend against `transformers serve`, on loopback."""

import json
import socket
import subprocess
import sysconfig
import time
from pathlib import Path

import pytest

from onmt_sarcasm import cli
from onmt_sarcasm.dialogue.settings import Settings
from onmt_sarcasm.engines.chat import Call
from tests.dialogue.scripted import SMALL_MODEL, dialogue
from tests.web.serving import running


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = tmp_path_factory.mktemp("server") / "log"
    command = [Path(sysconfig.get_path("scripts"), "transformers"), "serve", SMALL_MODEL, "--host", "127.0.0.1"]
    flags = ["--port", str(port), "--device", "cpu", "--dtype", "float32", "--max-model-len", "600"]
    with log.open("w") as file, subprocess.Popen([*command, *flags], stdout=file, stderr=file) as process:
        try:
            deadline = time.monotonic() + 600
            while not _listening(port):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.terminate()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_real_server_answers_and_says_why_it_stopped(url):
    question = [{"role": "user", "content": "What is the capital of France? Answer in one sentence."}]
    whole, cut = Settings(SMALL_MODEL, url).backend().ask([Call(question, 0, 40, 0), Call(question, 0, 2, 0)])
    assert ("Paris" in whole.text, whole.end, cut.end) == (True, "stop", "length")


def test_the_command_rewrites_through_it_and_heeds_its_context(url, run):
    long = dialogue(*(f"We have now waited for {n} minutes." for n in range(40)), "I am tired of this bus.")
    flags = ["--model", SMALL_MODEL, "--base-url", url, "--temperature", 0, "--max-tokens", 40]
    _, [record], err = run([long], *flags, "--method", "zero-shot", "--trace", "--format", "jsonl")
    assert record["trace"].get("reply"), err
    assert "turns were dropped" in err
    _, [record], _ = run([dialogue("I am tired of this bus.")], *flags, "--trace", "--format", "jsonl")
    assert record["trace"]["analysis"]
    assert record["trace"]["reply"]


def test_generate_and_the_http_api_write_through_it(url, capsys):
    flags, text = ["--model", SMALL_MODEL, "--base-url", url], "My train is late again."
    assert cli.main(["generate", text, "--format", "jsonl", *flags]) == 0
    with running("-m", "onmt_sarcasm", "serve", "--port", 0, *flags) as server:
        _, served = server.call("/api/generate", {"text": text})
    for record in (json.loads(capsys.readouterr().out), served):
        assert (record["system"], record["status"], record["output"] not in ("", text)) == ("few_shot", "ok", True)
