"""The app: the page's files, and the API behind it."""

from flask import Flask

from onmt_sarcasm.web.api import add_routes
from onmt_sarcasm.web.guard import NOBODY, Allowed
from onmt_sarcasm.web.hosting import new_app
from onmt_sarcasm.web.pool import Pool


def create_app(host: str, pool: Pool | None = None, allowed: Allowed = NOBODY) -> Flask:
    app = new_app(host, allowed=allowed)
    add_routes(app, pool or Pool())
    return app
