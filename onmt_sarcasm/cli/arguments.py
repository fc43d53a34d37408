"""Types of arguments that the commands share."""

import argparse
import codecs
from pathlib import Path
from typing import Any

from onmt_sarcasm.base import TONES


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


def chat(args: argparse.Namespace) -> dict[str, Any]:
    """Return what the flags of ``add_chat`` mean to ``load``."""
    return {"base_url": args.base_url, "cache": args.cache, "thinking": not args.no_thinking}


def add_tone(command: argparse.ArgumentParser) -> None:
    summary = "for rewriter_large and the chat systems (default: whichever is best)"
    command.add_argument("--tone", type=str.lower, choices=TONES, help=summary)
