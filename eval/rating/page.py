"""The routes of the raters' page."""

import hashlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

from flask import Flask, abort, request

from eval.rating.study import Answer, Study
from onmt_sarcasm.web.hosting import json_body, new_app


def create_app(study: Study, host: str) -> Flask:
    app = new_app(host, Path(__file__).with_name("static"))
    # Two files may hold the same texts, and a page must save into its own.
    identity = hashlib.sha256(f"{study.identity} {study.path.resolve()!r}".encode()).hexdigest()[:16]

    def check_study(claimed: str) -> None:
        if claimed != identity:
            abort(409, "another study is now served at this address. Serve this page's study again, or reload.")

    def answers_of(rater: str) -> list[dict[str, Any]]:
        return [Answer(*asked, value)._asdict() for asked, value in study.answers(rater).items()]

    @app.get("/api/items")
    def list_items() -> dict[str, Any]:
        rater = request.args.get("rater", "")
        items = [
            {
                "context": item.context,
                "source": item.source,
                "rewrites": [asdict(rewrite) for rewrite in item.rewrites],
                "questions": [
                    asdict(question) | {"choices": list(choices)}
                    for question in study.questions
                    if (choices := question.choices(len(item.rewrites)))
                ],
            }
            for item in study.items_for(rater)
        ]
        return {"study": identity, "synthetic": study.synthetic, "items": items, "answers": answers_of(rater)}

    @app.get("/api/saved")
    def list_answers() -> dict[str, Any]:
        check_study(request.args.get("study", identity))
        return {"answers": answers_of(request.args.get("rater", ""))}

    @app.post("/api/answers")
    def save_answer() -> dict[str, bool]:
        body = json_body({"rater": str, "rewrite": str, "question": str, "value": int, "study": str}, study=identity)
        check_study(body["study"])
        study.save(body["rater"], [Answer(body["rewrite"], body["question"], body["value"])])
        return {"saved": True}

    return app
