"""Types of arguments that the commands share."""

import argparse
import codecs
from pathlib import Path
from typing import Any

from onmt_sarcasm.base import TONES
from onmt_sarcasm.dialogue.settings import Settings

_LIMITS = {
    "temperature": (float, "of sampling, from 0 to 2"),
    "max_tokens": (int, "the longest reply"),
    "context": (int, "the tokens of a prompt and its reply together; older turns are dropped to fit"),
    "timeout": (float, "the seconds to wait for a server's reply"),
    "concurrency": (int, "the requests sent to a server at once"),
}
# The chat models' flags that change no result.
FREE = ("cache", "timeout", "concurrency")


def file(name: str) -> Path | None:
    """Return None for "-", which stands for a standard stream."""
    return None if name == "-" else Path(name)


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a count. Ask for at least one.")
    return int(text)


def names(text: str) -> list[str]:
    return [name.strip().lower() for name in text.split(",")]


def encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"'{name}' is no text encoding. Try utf-8, cp1252 or shift_jis.") from None
    return codecs.lookup(name).name


def add_chat(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("chat models").add_argument
    add("--base-url", metavar="URL", help="an OpenAI-compatible server; any key is read from OPENAI_API_KEY")
    add("--cache", type=Path, metavar="FILE", help="keep each reply here, and never pay for one twice")
    add("--no-thinking", action="store_true", help="ask the server's model not to reason before it answers")
    add("--samples", type=count, metavar="N", help="how many to draw at first, for the critic to choose from")
    add("--prompts", type=Path, metavar="DIR", help="your own prompt files, in place of the shipped ones")
    add("--plain", action="store_true", help="run a local model in plain transformers, with no int8")
    for name, (kind, summary) in _LIMITS.items():
        add(
            f"--{name.replace('_', '-')}",
            type=kind,
            metavar="N",
            help=f"{summary} (default: {getattr(Settings, name)})",
        )


def chat(args: argparse.Namespace) -> dict[str, Any]:
    """Return the flags of ``add_chat`` that were given, as arguments."""
    values = {name: getattr(args, name) for name in ("base_url", "cache", "samples", "prompts", *_LIMITS)}
    values |= {"plain": args.plain or None, "thinking": False if args.no_thinking else None}
    return {name: value for name, value in values.items() if value is not None}


def add_tone(command: argparse.ArgumentParser) -> None:
    summary = "for rewriter_large and the chat systems (default: whichever is best)"
    command.add_argument("--tone", type=str.lower, choices=TONES, help=summary)
