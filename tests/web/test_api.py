import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest

from onmt_sarcasm import SarcasmError, __version__, load, systems
from onmt_sarcasm.engines.threads import AbandonedError, abandoned
from onmt_sarcasm.web.page import create_app
from onmt_sarcasm.web.pool import Pool
from tests.compatibility.test_release import FIXTURES
from tests.dialogue.scripted import dialogue, error, serving

LATE = "My train was cancelled again"


def test_generate_returns_the_result_with_its_stages_in_order(server):
    status, result = server.call("/api/generate", {"text": "café rain", "system": "staged"})
    assert (status, result["output"], result["status"]) == (200, "I love café rain", "ok")
    assert list(result["trace"]) == ["attention", "neutral", "situation", "other_drafts"]


def test_interpret_passes_the_seed_on(server):
    _, result = server.call("/api/interpret", {"text": "great", "system": "both", "seed": 7})
    assert result["output"] == "seed 7: great"


@pytest.mark.parametrize(("text", "status"), [(" ", "blank"), ("a" * 10_001, "failed")], ids=["blank", "long"])
def test_a_text_that_cannot_be_rewritten_gets_a_status_and_a_reason(server, text, status):
    code, result = server.call("/api/generate", {"text": text, "system": "staged"})
    assert (code, result["status"], result["output"]) == (200, status, "")
    assert result["reason"]


def test_twenty_clients_share_one_copy_of_a_system_and_take_turns(server):
    def ask(client):
        return server.call("/api/generate", {"text": f"client {client}", "system": "counting"})[1]

    with ThreadPoolExecutor(20) as pool:
        results = list(pool.map(ask, range(20)))
    assert [result["input"] for result in results] == [f"client {client}" for client in range(20)]
    assert sorted(int(result["output"]) for result in results) == list(range(20))


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (["text"], 400, "not a JSON object"),
        ({"system": "staged"}, 400, "'text' is missing"),
        ({"text": "a", "seed": True}, 400, "Give a whole number"),
        ({"text": "a", "model": "folder"}, 400, "no field 'model'"),
        ({"text": "a", "system": "stagd"}, 400, "Did you mean 'staged'?"),
        ({"text": "a", "texts": ["a"]}, 400, "Give one of them"),
        ({"texts": ["a"] * 65}, 400, "at most 64"),
        ({"texts": ["a", 1]}, 400, "'texts.1' is wrong. Give a string"),
        ({"text": "a", "n": 11}, 400, "less than or equal to 10"),
        ({"text": "a", "tone": "gentle"}, 400, "has one tone"),
        ({"text": "a" * 300_000}, 413, "over 256 KB"),
        ({"text": "a", "system": "broken"}, 500, "Its terminal shows the cause"),
    ],
)
def test_a_bad_request_gets_its_cause_as_json(server, body, status, message):
    code, answer = server.call("/api/generate", body)
    assert code == status
    assert message in answer["error"]
    assert "private detail" not in answer["error"]


@pytest.mark.parametrize("body", [b"{", b"\xff", b"[" * 100_000], ids=["cut", "binary", "deep"])
def test_a_body_that_is_not_json_is_refused(body):
    client = create_app("127.0.0.1").test_client()
    assert client.post("/api/generate", data=body, content_type="application/json").status_code == 400


def test_systems_are_listed_with_what_they_lack_and_are_not_loaded(monkeypatch):
    entries = {"heavy": systems.Entry("no_such_module:Heavy", "a summary", ("no_such_module", "json"))}
    monkeypatch.setattr(systems, "registry", lambda: entries)
    assert create_app("127.0.0.1").test_client().get("/api/systems").json == {
        "default": systems.DEFAULT,
        "systems": [{"name": "heavy", "summary": "a summary", "missing": ["no_such_module"], "can": []}],
    }


@pytest.mark.parametrize("path", ["/static/guard.py", "/static/../guard.py", "/static/..%2Fguard.py"])
def test_only_the_page_s_own_files_are_served(server, path):
    assert server.call(path)[0] == 404


def test_a_batch_with_alternatives_is_what_the_library_gives(server):
    texts = [LATE, " ", "The printer jammed."]
    _, answer = server.call("/api/generate", {"texts": texts, "n": 3, "tropes": ["thanks"]})
    assert answer == {"results": list(map(asdict, load().generate(texts, n=3, tropes=["thanks"])))}
    assert server.call("/api/generate", {"texts": []}) == (200, {"results": []})


def test_it_detects_and_says_who_can_reply_and_how_to_stop_declining(server):
    assert server.call("/api/detect", {"text": "Oh great, another delay."})[1]["probability"] > 0.5
    assert "rewriter_large" in server.call("/api/reply", {"text": LATE})[1]["error"]
    grave = {"text": "My father died on Sunday"}
    assert "a server started with --no-decline" in server.call("/api/generate", grave)[1]["reason"]
    assert create_app("localhost", Pool(decline=False)).test_client().post("/api/generate", json=grave).json["output"]


def test_a_chat_server_writes_replies_and_dialogues(monkeypatch):
    monkeypatch.setattr("onmt_sarcasm.dialogue.sampling.critic", lambda: None)
    with serving(lambda body: error(401)) as chat:
        client = create_app("localhost", Pool(model="toy", base_url=chat.url)).test_client()
        assert client.post("/api/reply", json={"text": LATE}).status_code == 502
    with serving() as chat:
        client = create_app("localhost", Pool(model="toy", base_url=chat.url)).test_client()
        assert client.post("/api/reply", json={"text": LATE, "tone": "biting"}).json["output"] == f"Oh good, {LATE}"
        assert client.post("/api/detect", json={"text": LATE}).json["system"] == "rewriter"
        one = {"messages": [{"role": "user", "content": LATE}], "system": "two_hop", "next_turn": True}
        assert client.post("/api/dialogue", json=one).json["trace"]["analysis"]
        many = client.post("/api/dialogue", json={"dialogues": [dialogue("Well?", LATE), 3]}).json["results"]
    assert [result["status"] for result in many] == ["ok", "failed"]


def test_a_folder_of_weights_goes_to_the_systems_that_it_fits(tmp_path):
    client = create_app("localhost", Pool(model=str(FIXTURES / "model"))).test_client()
    [expected] = load("monoses", model=FIXTURES / "model").generate(["the bus is late"])
    assert client.post("/api/generate", json={"text": expected.input, "system": "monoses"}).json == asdict(expected)
    assert client.post("/api/generate", json={"text": LATE}).json["output"] == load().generate([LATE])[0].output
    with pytest.raises(SarcasmError, match="holds no system's weights"):
        Pool(model=str(tmp_path))


def test_openapi_describes_every_route_and_health_states_the_limits(server):
    _, description = server.call("/openapi.json")
    names = ("generate", "interpret", "reply", "detect", "dialogue", "systems", "health")
    assert list(description["paths"]) == [f"/api/{name}" for name in names]
    assert list(description["components"]["schemas"]["Result"]["properties"]) == list(asdict(load().detect([" "])[0]))
    limits = {"characters": 10_000, "texts": 64, "n": 10, "bytes": 262_144}
    assert server.call("/api/health") == (200, {"status": "ok", "version": __version__, "limits": limits})


def test_a_busy_or_loading_system_holds_up_no_other_and_abandoned_work_stops(server, tmp_path):
    files = [tmp_path / str(number) for number in range(20)]
    slow = {"texts": list(map(str, files)), "system": "slow"}
    with server.sent("/api/generate", slow), server.sent("/api/generate", {"text": "a", "system": "loading"}):
        while not files[0].exists():
            time.sleep(0.01)
        assert server.call("/api/interpret", {"text": "Oh great, another delay."})[0] == 200
    server.call("/api/health")
    (tmp_path / "go").touch()
    for _ in range(3):
        server.call("/api/generate", {"text": str(tmp_path / "later"), "system": "slow"})
    assert [file.exists() for file in files] == [True] * 8 + [False] * 12


def test_the_default_system_stops_inside_a_long_text_that_nobody_wants():
    asked = []
    token = abandoned.set(lambda: asked.append(1) or len(asked) > 2)
    try:
        with pytest.raises(AbandonedError):
            load().generate([f"{LATE}. " * 200] * 2)
    finally:
        abandoned.reset(token)
    assert len(asked) <= 4
