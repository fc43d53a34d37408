"""`onmt-sarcasm serve`: the page and the HTTP API."""

import argparse
from importlib.util import find_spec

from onmt_sarcasm.cli import arguments
from onmt_sarcasm.errors import SarcasmError


def configure(command: argparse.ArgumentParser) -> None:
    command.set_defaults(run=run)
    add = command.add_argument
    add("--host", default="127.0.0.1", help="default: %(default)s, this machine only")
    add("--port", type=int, default=8000, metavar="N", help="default: %(default)s")
    add(
        "--system",
        metavar="NAME",
        help="for a request that names none (default: rewriter, or few_shot with --base-url)",
    )
    add("--model", metavar="DIR", help="your own weights, for the systems that they fit; or a chat model's name")
    add("--no-decline", action="store_true", help="take every text, grave subjects too, for research")
    add("--allow-origin", action="append", default=[], metavar="URL", help="a site whose pages may call the API")
    add("--allow-host", action="append", default=[], metavar="NAME", help="another name of this server, as a proxy's")
    arguments.add_chat(command)


def run(args: argparse.Namespace) -> None:
    if missing := [module for module in ("flask", "pydantic", "waitress") if find_spec(module) is None]:
        raise SarcasmError(f'the page needs {" and ".join(missing)}. Run `pip install ".[web]"` in the checkout.')
    from onmt_sarcasm.web.guard import Allowed
    from onmt_sarcasm.web.pool import Pool
    from onmt_sarcasm.web.server import serve

    allowed = Allowed.of(args.allow_origin, args.allow_host)
    serve(args.host, args.port, Pool(args.system, args.model, not args.no_decline, **arguments.chat(args)), allowed)
