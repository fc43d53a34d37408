"""The HTTP API: many clients against the command line, and a short request beside a long one."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from hashlib import sha256
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from eval.bench.race import Turns, Work, compare, race
from eval.testsets import load_set
from onmt_sarcasm.base import MAX_CHARACTERS

_ROUNDS, _CLIENTS, _TEXTS, _SHORT_TEXTS = 3, 20, 60, 8
_COMMAND = [sys.executable, "-m", "onmt_sarcasm"]


def _portions(name: str, size: int) -> list[list[str]]:
    texts = [" ".join(text.split()) for text in load_set(name).sources]
    return [texts[-2:], *(texts[i * size : (i + 1) * size] for i in range(_ROUNDS))]


def _work(outputs: list[str]) -> Work:
    return Work(len(outputs), notes={"outputs": sha256("\n".join(outputs).encode()).hexdigest()[:12]})


@contextmanager
def _server() -> Iterator[str]:
    with subprocess.Popen([*_COMMAND, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield urlsplit(process.stdout.readline().split()[2]).netloc
        finally:
            process.kill()


def _send(address: str, text: str) -> HTTPConnection:
    connection = HTTPConnection(address)
    connection.request("POST", "/api/generate", json.dumps({"text": text}), {"Content-Type": "application/json"})
    return connection


def _ask(address: str, text: str) -> str:
    with closing(_send(address, text)) as connection:
        return str(json.load(connection.getresponse())["output"])


def command() -> Turns:
    """The command stays running and gets each round's lines on a pipe, so that its start is off the clock too."""
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([*_COMMAND, "generate", "--format", "jsonl"], **pipes)

    def turn(texts: list[str]) -> Work:
        assert process.stdin and process.stdout
        process.stdin.write("".join(f"{text}\n" for text in texts).encode())
        process.stdin.flush()
        return _work([json.loads(process.stdout.readline())["output"] for _ in texts])

    return (partial(turn, texts) for texts in _portions("everyday_valid", _TEXTS))


def clients(address: str) -> Turns:
    def turn(texts: list[str]) -> Work:
        with ThreadPoolExecutor(_CLIENTS) as pool:
            return _work(list(pool.map(partial(_ask, address), texts)))

    return (partial(turn, texts) for texts in _portions("everyday_valid", _TEXTS))


def short(address: str, beside_a_long: bool) -> Turns:
    """The long request is sent off the clock, and abandoned at the end of the turn."""
    long = " ".join(load_set("everyday_valid").sources)[:MAX_CHARACTERS]

    def turn(texts: list[str], running: Any) -> Work:
        with running:
            return _work([_ask(address, text) for text in texts])

    for texts in _portions("complaints_valid", _SHORT_TEXTS):
        running = closing(_send(address, long)) if beside_a_long else nullcontext()
        time.sleep(2)
        yield partial(turn, texts, running)


def measure(build: Path, peak: float) -> dict[str, Any]:
    with _server() as address:
        many = race({"clients": partial(clients, address), "command": command}, _ROUNDS)
        few = race({"beside": partial(short, address, True), "alone": partial(short, address, False)}, _ROUNDS)
    same = all(ours.work == theirs.work for ours, theirs in zip(*many.values(), strict=True))
    return {
        "clients": compare(many, "texts", peak, ratio=("clients", "command")) | {"same_outputs": same},
        "short": compare(few, "texts", peak, ratio=("beside", "alone")),
    }
