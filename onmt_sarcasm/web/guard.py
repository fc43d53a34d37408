"""Keeping other sites away from a server that has no passwords."""

import ipaddress
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

from onmt_sarcasm.errors import SarcasmError

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Allowed(NamedTuple):
    """The other sites whose pages may call the API, and the other names that the server goes by."""

    origins: frozenset[str] = frozenset()
    hosts: frozenset[str] = frozenset()

    @classmethod
    def of(cls, origins: Iterable[str], hosts: Iterable[str]) -> "Allowed":
        return cls(frozenset(map(_origin, origins)), frozenset(map(_host, hosts)))


NOBODY = Allowed()


def _origin(url: str) -> str:
    """Return a site as browsers name it."""
    if not (found := re.fullmatch(r"([a-z][a-z+-]*://(?:[\w.-]+|\[[\da-f:]+\]))(:\d+)?/?", url.lower(), re.ASCII)):
        raise SarcasmError(f"'{url}' is no origin. Name one site, with no path, like https://app.example.com.")
    return found[1] + ("" if found[2] in (None, ":443" if url.lower().startswith("https") else ":80") else found[2])


def _host(name: str) -> str:
    if not (found := re.fullmatch(r"([\w.-]+)(?::\d+)?", name.lower(), re.ASCII)):
        raise SarcasmError(f"'{name}' is no host name. Give one name, like sarcasm.example.com.")
    return found[1]


def guard(app: Flask, host: str, allowed: Allowed) -> None:
    """Make ``app``, which listens on ``host``, answer only its own pages, ``allowed`` ones and other programs."""

    def is_invited() -> bool:
        return request.origin in allowed.origins

    @app.before_request
    def refuse_other_sites() -> None:
        if not _is_our_name(request.headers.get("Host", ""), {"localhost", host.lower(), *allowed.hosts}):
            abort(403, "this server does not go by that name. Open the address that it printed, or add --allow-host.")
        if _is_from_elsewhere() and not is_invited():
            abort(403, "requests from other sites are refused. Use this server's own page, or add --allow-origin.")

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.vary.add("Origin")
        if is_invited():
            response.access_control_allow_origin = request.origin
            response.headers["Access-Control-Allow-Headers"] = "Content-Type"
        return response


def _is_our_name(authority: str, names: set[str]) -> bool:
    """DNS rebinding points another site's name at this server. It cannot do so with an IP address."""
    try:
        name = urlsplit(f"//{authority}").hostname or ""
        if name not in names:
            ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _is_from_elsewhere() -> bool:
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2].lower() != request.headers["Host"].lower():
        return True
    # An invitation may link to the page, which holds no data until its own script asks for some.
    if (request.method, request.path, request.headers.get("Sec-Fetch-Dest")) == ("GET", "/", "document"):
        return False
    return request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
