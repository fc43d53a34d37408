"""Types of arguments that the commands share."""

import argparse
import codecs
from pathlib import Path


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
