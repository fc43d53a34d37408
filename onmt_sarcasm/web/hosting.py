"""What this page and the rating page share: a guarded app, JSON requests and errors, and the server."""

import logging
import socket
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

import waitress
from flask import Flask, Response, abort, request, send_from_directory
from werkzeug.exceptions import HTTPException

from onmt_sarcasm.errors import SarcasmError, ServerError
from onmt_sarcasm.web.guard import NOBODY, Allowed, guard

MAX_BODY_BYTES = 256 * 1024
# A request keeps its thread while it waits for a system, so there are many more than there are cores.
_THREADS = 96
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_KINDS = {str: "a string", int: "a whole number"}
_STATIC = Path(__file__).with_name("static")


def new_app(host: str, pages: Path = _STATIC, allowed: Allowed = NOBODY) -> Flask:
    """Return a guarded app that serves the folder ``pages``, with the shared style and script beside it."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    guard(app, host, allowed)
    files = {path.name: path for path in (*_STATIC.glob("shared.*"), *pages.iterdir())}

    @app.get("/")
    @app.get("/static/<name>")
    def file(name: str = "index.html") -> Response:
        path = files.get(name) or abort(404)
        # The type is not guessed: some Windows machines call scripts plain text, which browsers will not run.
        return send_from_directory(path.parent, name, mimetype=_TYPES.get(path.suffix))

    @app.errorhandler(SarcasmError)
    def bad_request(error: SarcasmError) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, 502 if isinstance(error, ServerError) else 400

    @app.errorhandler(HTTPException)
    def other_error(error: HTTPException) -> tuple[dict[str, str | None], int]:
        causes: dict[int | None, str] = {
            413: f"the request is over {MAX_BODY_BYTES // 1024} KB. Send less text at once.",
            500: "the server failed. Its terminal shows the cause.",
        }
        return {"error": causes.get(error.code, error.description)}, error.code or 500

    return app


def json_object(fields: Collection[str]) -> dict[str, Any]:
    """Return the request's JSON object, which has no key but ``fields``."""
    if not request.is_json:
        abort(415, "the body is not marked as JSON. Send the header Content-Type: application/json.")
    try:
        body = request.get_json(silent=True)
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise SarcasmError(f"the body is not a JSON object. Send one with: {', '.join(fields)}.")
    if unknown := [name for name in body if name not in fields]:
        raise SarcasmError(f"there is no field '{unknown[0]}'. Choose from: {', '.join(fields)}.")
    return body


def json_body(fields: dict[str, type], **defaults: Any) -> dict[str, Any]:
    """Return the request's JSON object, which has exactly ``fields`` once ``defaults`` are filled in."""
    body = defaults | json_object(fields)
    for name, kind in fields.items():
        if type(body.get(name)) is not kind:
            raise SarcasmError(f"'{name}' is missing or of the wrong type. Give {_KINDS[kind]}.")
    return body


def run(app: Flask, host: str, port: int) -> None:
    with listen(host, port) as listener:
        serve(app, host, listener)


def serve(app: Flask, host: str, listener: socket.socket) -> None:
    """Print the address, then serve until interrupted."""
    address, port = listener.getsockname()[:2]
    # Waitress warns whenever a request waits for a thread.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # By reading ahead, it learns when a client has gone.
    server = waitress.create_server(app, sockets=[listener], threads=_THREADS, channel_request_lookahead=1)
    if not (address.startswith("127.") or address == "::1"):
        print("warning: there is no password. Anyone who can reach this port can use it.", file=sys.stderr)
    name = f"[{host}]" if ":" in host else host or address
    print(f"Serving on http://{name}:{port}/ (Ctrl-C stops it)", flush=True)
    server.run()


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise SarcasmError(f"the port is {port}. Choose one from 1 to 65535, or 0 for any free one.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise SarcasmError(f"cannot listen on {host}, port {port}: {cause}. Choose another --port or --host.") from None
