"""`onmt-sarcasm serve`: the local page."""

import argparse
from importlib.util import find_spec

from onmt_sarcasm.errors import SarcasmError


def configure(command: argparse.ArgumentParser) -> None:
    command.set_defaults(run=run)
    command.add_argument("--host", default="127.0.0.1", help="default: %(default)s, this machine only")
    command.add_argument("--port", type=int, default=8000, metavar="N", help="default: %(default)s")


def run(args: argparse.Namespace) -> None:
    if missing := [module for module in ("flask", "waitress") if find_spec(module) is None]:
        raise SarcasmError(f'the page needs {" and ".join(missing)}. Run `pip install ".[web]"` in the checkout.')
    from onmt_sarcasm.web.server import serve

    serve(args.host, args.port)
