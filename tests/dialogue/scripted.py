"""A chat server on loopback whose answers and faults a test decides."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
NOTES = "1. ANN: explicit neutral, neutral; implicit negative, sad; tired\nContext: The bus is late."
HANG = object()


@dataclass
class Raw:
    status: int = 200
    body: str = ""
    headers: dict = field(default_factory=dict)


def completion(content, finish="stop", **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    return Raw(body=json.dumps({"id": "1", "object": "chat.completion", "choices": [choice]}))


def error(status, message="no", **headers):
    return Raw(status, json.dumps({"error": {"message": message}}), headers or {"retry-after-ms": "1"})


def asked(body):
    return body["messages"][-1]["content"]


def is_hop_one(body):
    return body["messages"][0]["content"].startswith("You analyse")


def last_turn(body):
    return re.findall(r"^\d+\. .*?: (.*)$", re.split("</dialogue>|\n\n", asked(body))[0], re.MULTILINE)[-1]


def obliging(body):
    return NOTES if is_hop_one(body) else f"Oh good, {last_turn(body)}"


def dialogue(*texts):
    """Return a dialogue in which BOB has the last word, and ANN the one before."""
    return {"turns": [{"speaker": ["ANN", "BOB"][(len(texts) - i) % 2], "text": text} for i, text in enumerate(texts)]}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        self.server.keys.append(self.headers["Authorization"])
        answer = self.server.script(body)
        if answer is HANG:
            self.server.closing.wait()
            return
        raw = answer if isinstance(answer, Raw) else completion(answer)
        usual = {"Content-Type": "application/json", "Content-Length": len(raw.body.encode())}
        with suppress(ConnectionError):
            self.send_response(raw.status)
            for name, value in (usual | raw.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(raw.body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(script=obliging):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script, server.requests, server.keys, server.closing = script, [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
