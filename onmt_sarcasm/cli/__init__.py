"""The `onmt-sarcasm` command and OpenNMT's. Each has a module, whose ``configure`` adds its flags."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial

from onmt_sarcasm import __version__
from onmt_sarcasm.cli import dialogue, finetune, rewrite, serve, systems, train
from onmt_sarcasm.errors import run_command

_COMMANDS = {
    "generate": (rewrite.configure_generate, "make literal text sarcastic"),
    "interpret": (rewrite.configure, "say what sarcasm means"),
    "reply": (rewrite.configure_reply, "answer each message sarcastically"),
    "detect": (rewrite.configure, "say whether text is sarcastic"),
    "finetune": (finetune.configure, "tune the default system on your own pairs"),
    "dialogue": (dialogue.configure, "rewrite the last turn of each dialogue, or write its next"),
    "systems": (systems.configure, "list the systems"),
    "serve": (serve.configure, "serve the page and the HTTP API"),
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if argv and argv[0] in train.COMMANDS:
        return _opennmt(argv[0], argv[1:])
    args = _parser().parse_args(argv)
    return run_command(lambda: args.run(args))


def _opennmt(command: str, argv: Sequence[str] | None = None) -> int:
    return run_command(lambda: train.run(command, sys.argv[1:] if argv is None else argv))


train_main, translate_main, average_main, release_main = (partial(_opennmt, name) for name in train.COMMANDS)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="onmt-sarcasm", description="Turn a literal complaint into sarcasm.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")
    for name, (configure, summary) in _COMMANDS.items():
        configure(commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.", allow_abbrev=False))
    for name, (_, summary) in train.COMMANDS.items():
        commands.add_parser(name, help=f"{summary}: the same as onmt_{name}")
    return parser
