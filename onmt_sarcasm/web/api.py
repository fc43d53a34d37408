"""The routes of the HTTP API, which the page uses too."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from flask import Flask, request

from onmt_sarcasm import __version__, systems
from onmt_sarcasm.base import MAX_CHARACTERS, System
from onmt_sarcasm.dialogue.rewriter import DialogueRewriter
from onmt_sarcasm.engines.threads import AbandonedError, abandoned
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.web import bodies, openapi
from onmt_sarcasm.web.hosting import MAX_BODY_BYTES
from onmt_sarcasm.web.pool import Pool

_TEXT_ROUTES: dict[str, tuple[type[bodies.Texts], str]] = {
    "generate": (bodies.Generate, "Make literal text sarcastic."),
    "interpret": (bodies.Texts, "Say what sarcasm means."),
    "reply": (bodies.Reply, "Answer a message sarcastically."),
    "detect": (bodies.Texts, "Say whether text is sarcastic."),
}
_DIALOGUE_ROUTE = {"dialogue": (bodies.Dialogues, "Rewrite a dialogue's last turn, or write its next.")}
_GET_ROUTES = {"systems": "The systems, and what each can do here.", "health": "The version and the limits."}
_CLIENT_CLOSED = 499


def add_routes(app: Flask, pool: Pool) -> None:
    @app.before_request
    def watch_the_client() -> None:
        abandoned.set(request.environ.get("waitress.client_disconnected", bool))

    @app.errorhandler(AbandonedError)
    def give_up(_: AbandonedError) -> tuple[dict[str, str], int]:
        return {"error": "the client closed the connection. Keep it open until the answer comes."}, _CLIENT_CLOSED

    @app.get("/api/health")
    def health() -> dict[str, Any]:
        limits = {"characters": MAX_CHARACTERS, "texts": bodies.MOST_TEXTS, "n": bodies.MOST_OUTPUTS}
        return {"status": "ok", "version": __version__, "limits": limits | {"bytes": MAX_BODY_BYTES}}

    @app.get("/openapi.json")
    def describe() -> dict[str, Any]:
        return openapi.describe({**_TEXT_ROUTES, **_DIALOGUE_ROUTE}, _GET_ROUTES)

    @app.get("/api/systems")
    def list_systems() -> dict[str, Any]:
        return {"default": pool.default, "systems": list(map(pool.describe, systems.registry()))}

    @app.post(f"/api/<any({', '.join(_TEXT_ROUTES)}):command>")
    def texts(command: str) -> dict[str, Any]:
        body = _TEXT_ROUTES[command][0].read()
        usual = pool.default if command != "detect" or "detect" in systems.find(pool.default).can else systems.DEFAULT
        name = usual if body.system is None else body.system
        results = pool.run(name, lambda system, own: getattr(system, command)(own, **body.options()), body.items())
        return _answer(results, many=body.texts is not None)

    @app.post("/api/dialogue")
    def dialogues() -> dict[str, Any]:
        body = bodies.Dialogues.read()

        def write(system: System, own: Sequence[Any]) -> list[Result]:
            writer = DialogueRewriter(system=system, decline=pool.decline)
            if body.next_turn:
                return writer.reply(own, seed=body.seed, tone=body.tone)
            return writer.rewrite(own, style=body.style, seed=body.seed, tone=body.tone)

        return _answer(pool.run(body.system or pool.default, write, body.items()), many=body.dialogues is not None)


def _answer(results: Sequence[Result], many: bool) -> dict[str, Any]:
    """A caller cannot pass the command's flags, so a reason names the server's."""
    cures = "--no-decline overrides this", "a server started with --no-decline takes it"
    records = [asdict(replace(own, reason=own.reason and own.reason.replace(*cures))) for own in results]
    return {"results": records} if many else records[0]
