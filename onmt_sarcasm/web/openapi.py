"""The OpenAPI description of the routes."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from onmt_sarcasm import __version__
from onmt_sarcasm.web.bodies import Body, Error, Results

_SCHEMAS = "#/components/schemas/"


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}


def describe(posts: Mapping[str, tuple[type[Body], str]], gets: Mapping[str, str]) -> dict[str, Any]:
    """``posts`` holds each route's body and summary, and ``gets`` each one's summary."""
    models: list[type[BaseModel]] = [*dict.fromkeys(body for body, _ in posts.values()), Results, Error]
    _, schemas = models_json_schema([(model, "validation") for model in models], ref_template=_SCHEMAS + "{model}")
    one_or_many = {"oneOf": [{"$ref": _SCHEMAS + name} for name in ("Result", "Results")]}
    answers = {
        "200": {"description": "A result for one input, or results for a list.", **_json(one_or_many)},
        "default": {"description": "An error.", **_json({"$ref": _SCHEMAS + "Error"})},
    }
    paths: dict[str, Any] = {}
    for name, (body, summary) in posts.items():
        sent = {"required": True, **_json({"$ref": _SCHEMAS + body.__name__})}
        paths[f"/api/{name}"] = {
            "post": {"operationId": name, "summary": summary, "requestBody": sent, "responses": answers}
        }
    for name, summary in gets.items():
        answer = {"200": {"description": summary, **_json({"type": "object"})}}
        paths[f"/api/{name}"] = {"get": {"operationId": name, "summary": summary, "responses": answer}}
    info = {"title": "onmt-sarcasm", "version": __version__}
    return {"openapi": "3.1.0", "info": info, "paths": paths, "components": {"schemas": schemas["$defs"]}}
