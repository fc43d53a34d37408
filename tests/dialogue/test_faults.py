"""A server's faults lose no finished work, and nothing is paid for twice."""

import json
import signal
import socket
import sqlite3
import subprocess
import sys
import threading
from collections import Counter
from contextlib import closing
from types import SimpleNamespace

import pytest

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.engines.cache import Cache
from tests.dialogue.scripted import HANG, Raw, completion, dialogue, error, last_turn, obliging, serving

THREE = [dialogue(text) for text in ("one", "two", "three")]
DONE = ["Oh good, one", "Oh good, two", "Oh good, three"]
KEY = "sk-test-0123456789abcdef"
FAULTS = {
    "429": error(429),
    "500": error(500),
    "hang": HANG,
    "cut-off JSON": Raw(body=completion("Hello").body[:40]),
    "cut-off body": Raw(body=completion("Hello").body[:40], headers={"Content-Length": 999}),
    "empty body": Raw(),
    "no choices": Raw(body='{"choices": []}'),
    "a web page": Raw(body="<html></html>", headers={"Content-Type": "text/html"}),
    "empty reply": completion(""),
    "null reply": completion(None),
}


@pytest.fixture
def waits(monkeypatch):
    """The client's pauses between tries, which are noted and not taken."""
    import time

    noted = []
    monkeypatch.setattr("openai._base_client.time", SimpleNamespace(**vars(time) | {"sleep": noted.append}))
    return noted


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_retried(remote, server, waits, fault):
    faults = [FAULTS[fault]]
    server.script = lambda body: faults.pop() if last_turn(body) == "two" and faults else obliging(body)
    assert remote(THREE, "--timeout", 0.5 if fault == "hang" else 60) == (0, DONE, "")
    assert not faults


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_fails_one_dialogue_and_only_that_is_asked_again(remote, server, waits, fault):
    server.script = lambda body: FAULTS[fault] if last_turn(body) == "two" else obliging(body)
    status, out, err = remote(THREE, "--timeout", 0.5 if fault == "hang" else 60, "--cache", "calls")
    assert (status, out, "line 2 failed: " in err) == (1, [DONE[0], "two", DONE[2]], True)
    assert Counter(map(last_turn, server.requests))["two"] == 4
    server.script, server.requests = obliging, []
    assert remote(THREE, "--cache", "calls") == (0, DONE, "")
    assert list(map(last_turn, server.requests)) == ["two"]


def test_retry_after_is_honoured(remote, server, waits):
    answers = ["Lovely.", error(429, **{"Retry-After": 17})]
    server.script = lambda body: answers.pop()
    assert (remote(THREE[:1])[1], waits) == (["Lovely."], [17])


def test_requests_overlap_up_to_the_bound_and_keep_their_order(remote, server):
    together, inside, peaks = threading.Barrier(3, timeout=30), [], []

    def script(body):
        inside.append(body)
        peaks.append(len(inside))
        together.wait()
        inside.remove(body)
        return obliging(body)

    server.script = script
    assert remote([dialogue(f"n{n}") for n in range(9)], "--concurrency", 3)[1] == [f"Oh good, n{n}" for n in range(9)]
    assert max(peaks) == 3


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_resumes_from_its_cache(remote, server, tmp_path, stop):
    stuck = threading.Event()
    server.script = lambda body: (stuck.set() or HANG) if last_turn(body) == "three" else obliging(body)
    (tmp_path / "three.jsonl").write_text("\n".join(map(json.dumps, THREE)))
    flags = ["--model", "toy", "--base-url", server.url, "--method", "zero-shot", "--cache", "calls"]
    Cache(tmp_path / "calls")
    with (
        subprocess.Popen([sys.executable, "-m", "onmt_sarcasm", "dialogue", "three.jsonl", *flags]) as process,
        closing(sqlite3.connect("calls")) as database,
    ):
        assert stuck.wait(60)
        while process.poll() is None and database.execute("SELECT count(*) FROM replies").fetchall() != [(2,)]:
            server.closing.wait(0.05)
        process.send_signal(stop)
        assert process.wait(30) in (-signal.SIGKILL, 130)
    server.script, server.requests = obliging, []
    assert remote(THREE, "--cache", "calls")[1] == DONE
    assert list(map(last_turn, server.requests)) == ["three"]


def test_the_cache_tells_models_servers_prompts_settings_and_seeds_apart(remote, server):
    changes = [[], ["--model", "x"], ["--style", "literal"], ["--temperature", 1], ["--max-tokens", 9], ["--seed", 1]]
    for flags in changes * 2:
        remote(THREE[:1], "--cache", "calls", *flags)
    with serving() as other:
        remote(THREE[:1], "--cache", "calls", "--base-url", other.url)
    assert (len(server.requests), len(other.requests)) == (len(changes), 1)


def test_a_later_cache_and_another_programs_database_are_refused(tmp_path):
    Cache(tmp_path / "later")
    for name, change, message in [("later", "PRAGMA user_version = 2", "Upgrade"), ("x", "CREATE TABLE t (a)", "ours")]:
        with closing(sqlite3.connect(tmp_path / name)) as database:
            database.execute(change)
        with pytest.raises(SarcasmError, match=message):
            Cache(tmp_path / name)


def test_the_key_is_sent_but_never_shown_or_stored(remote, server, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    rejection = error(401, f"Incorrect key {KEY}, or sk-test****cdef")
    server.script = lambda body: obliging(body) if last_turn(body) == "one" else rejection
    flags = ["--cache", "calls", "--concurrency", 1, "--trace", "--format", "jsonl"]
    late, early = remote(THREE, *flags), remote(THREE[1:], *flags)
    assert (late[0], late[1][0]["output"], early[0]) == (1, DONE[0], 2)
    assert "Put a valid key in OPENAI_API_KEY" in early[2]
    assert set(server.keys) == {f"Bearer {KEY}"}
    assert "sk-test" not in repr([late, early, (tmp_path / "calls").read_bytes()])


def test_a_server_that_is_down_is_said_at_once_without_its_password(remote, waits):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        status, _, err = remote(THREE, "--base-url", f"http://me:secret@127.0.0.1:{unused.getsockname()[1]}/v1")
    assert (status, "Check that the server is running" in err, "secret" in err) == (2, True, False)


def test_fields_that_a_server_rejects_are_replaced_or_left_out(remote, server):
    def script(body):
        if "max_tokens" in body:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return error(400, 'Unknown name "seed"') if "seed" in body else obliging(body)

    server.script = script
    assert remote(THREE)[1] == DONE
    assert server.requests[-1]["max_completion_tokens"] == 1024


@pytest.mark.parametrize(
    "rejection",
    [
        error(400, "System role not supported"),
        error(400, "Unsupported value: 'messages[0].role' does not support 'system' with this model."),
        error(400, "Developer instruction is not enabled for models/gemma-3-27b-it"),
        error(500, "Conversation roles must alternate user/assistant/user/assistant/..."),
    ],
)
def test_a_model_with_no_system_role_gets_the_instruction_in_the_first_turn(remote, server, waits, rejection):
    server.script = lambda body: rejection if body["messages"][0]["role"] == "system" else "Lovely."
    assert remote(THREE[:1])[:2] == (0, ["Lovely."])
    assert server.requests[-1]["messages"][0]["content"].startswith("You rewrite")


def test_a_fixed_temperature_is_left_alone(remote, server):
    fixed = error(400, "Unsupported value: 'temperature' does not support 0.7 with this model.")
    server.script = lambda body: fixed if "temperature" in body else obliging(body)
    assert remote(THREE)[:2] == (0, DONE)


def test_a_limit_that_overruns_vllms_context_costs_no_turn(remote, server):
    overrun = error(400, "This model's maximum context length is 1024 tokens. However, you requested 1200 tokens.")
    server.script = lambda body: overrun if "max_tokens" in body else obliging(body)
    assert remote([dialogue("Hi.", "Well?", "one")]) == (0, DONE[:1], "")


def test_thinking_is_turned_off_in_whichever_way_the_server_takes(remote, server):
    unknown = error(400, "Unrecognized request argument supplied: chat_template_kwargs")
    server.script = lambda body: unknown if "chat_template_kwargs" in body else obliging(body)
    assert remote(THREE[:1], "--no-thinking")[1] == DONE[:1]
    first, second = server.requests
    assert (first["chat_template_kwargs"]["enable_thinking"], second["reasoning_effort"]) == (False, "none")


def test_reasoning_in_a_field_or_a_part_of_its_own_is_never_the_answer(remote, server):
    parts = [{"type": "reasoning_text", "text": "Be dry."}, {"type": "text", "text": "Lovely."}]
    server.script = lambda body: completion(parts)
    assert remote(THREE[:1])[1] == ["Lovely."]
    server.script = lambda body: completion(None, "length", reasoning_content="Be dry.")
    assert remote(THREE[:1])[:2] == (1, ["one"])


def test_a_refusal_field_is_a_refusal_and_is_not_pressed(remote, server):
    server.script = lambda body: completion(None, refusal="No.")
    assert "the model refused" in remote(THREE[:1], "--method", "two-hop")[2]
    assert len(server.requests) == 1
