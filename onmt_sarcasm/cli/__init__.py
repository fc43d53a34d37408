"""The `onmt-sarcasm` and `onmt_train` commands. Each has a module, whose ``configure`` adds its flags."""

import argparse
import sys
from collections.abc import Sequence

from onmt_sarcasm.cli import dialogue, finetune, rewrite, serve, systems, train
from onmt_sarcasm.errors import run_command

_COMMANDS = {
    "generate": (rewrite.configure_generate, "make literal text sarcastic"),
    "interpret": (rewrite.configure, "say what sarcasm means"),
    "detect": (rewrite.configure, "say whether text is sarcastic"),
    "finetune": (finetune.configure, "tune the default system on your own pairs"),
    "dialogue": (dialogue.configure, "rewrite the last turn of each dialogue with a chat model"),
    "systems": (systems.configure, "list the systems"),
    "serve": (serve.configure, "serve a local page for trying the systems"),
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if argv and argv[0] == "train":  # Its flags are OpenNMT's, and depend on the recipe.
        return train_main(argv[1:])
    args = _parser().parse_args(argv)
    return run_command(lambda: args.run(args))


def train_main(argv: Sequence[str] | None = None) -> int:
    return run_command(lambda: train.run(sys.argv[1:] if argv is None else argv))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="onmt-sarcasm", description="Turn a literal complaint into sarcasm.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")
    for name, (configure, summary) in _COMMANDS.items():
        configure(commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.", allow_abbrev=False))
    commands.add_parser("train", help="train a model: the same as onmt_train")
    return parser
