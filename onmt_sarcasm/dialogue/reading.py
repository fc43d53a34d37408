"""Dialogue files: JSON Lines, or one JSON document such as MUStARD's. A broken dialogue spoils no other."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from onmt_sarcasm.dialogue.turns import SHAPE, Dialogue, is_dialogue, parse
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.reading import open_lines

_DECODER = json.JSONDecoder(strict=False)
_KEY = r'("(?:[^"\\\n]|\\.)*")\s*:\s*'
_MEMBER = re.compile(_KEY)
_KEYED_DOCUMENT = re.compile(rf"\s*\{{(?=\s*{_KEY}\{{)")
_LISTED_DOCUMENT = re.compile(r'\s*\[(?!\s*\{\s*"(?:speaker|text|role|content)"[^\[\]]*\])')
_INDENTED_OBJECT = re.compile(r'\s*\{\s*\n\s*"')
# A comment or a Markdown fence around a document.
_ASIDE = re.compile(r"\s*(?://|#|```)")
_BETWEEN = re.compile(r"[\s,]*")
_END = re.compile(r"[\]}]?\s*\Z")
# Where reading starts again after broken JSON.
_NEXT_MEMBER = re.compile(rf"{_KEY}\{{")
_NEXT_ITEM = re.compile(r'\{[^{}\[\]]*"(?:turns|messages|utterance|response|context)"\s*:', re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """What starts at a line: a dialogue, a blank line, or text with a ``problem``."""

    line: int
    source: str
    dialogue: Dialogue = ()
    id: Any = None
    problem: str | None = None


def read_entries(path: Path | None, encoding: str | None = None) -> list[Entry]:
    """Read a file whole, or standard input when ``path`` is None."""
    if path and path.is_dir():
        raise SarcasmError(f"{path} is a folder. Name a file of dialogues.")
    with open_lines(path, encoding=encoding) as stream:
        name, lines = stream.name, [line.text for line in stream]
    text = "\n".join("" if _ASIDE.match(line) else line for line in lines)
    if text.strip() and not any(line.lstrip().startswith(("{", "[")) for line in lines):
        raise SarcasmError(f"{name} is not JSON. Give MUStARD's JSON, or one dialogue a line: {SHAPE}")
    start = _document_start(text, lines)
    return list(_json_lines(lines) if start is None else _document(text, *start))


def _document_start(text: str, lines: Sequence[str]) -> tuple[int, bool] | None:
    """Return where the first dialogue starts and whether they have keys, or None for JSON Lines."""
    whole = _attempt(text)
    if whole in ({}, []):
        return len(text), False
    if whole is None and any(is_dialogue(_attempt(line)) for line in lines):
        return None
    if opening := _LISTED_DOCUMENT.match(text):
        return opening.end(), False
    if (opening := _KEYED_DOCUMENT.match(text)) and not is_dialogue(whole):
        return opening.end(), True
    return (0, False) if whole is not None or _INDENTED_OBJECT.match(text) else None


def _attempt(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError):
        return None


def _json_lines(lines: Sequence[str]) -> Iterator[Entry]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            yield Entry(number, line)
            continue
        try:
            yield _entry(number, line, _DECODER.decode(line.rstrip(", \t")))
        except (ValueError, RecursionError) as error:
            yield Entry(number, line, problem=_invalid(error, number))


def _document(text: str, position: int, keyed: bool) -> Iterator[Entry]:
    """Decode the dialogues one at a time, to know the line of each and to get past broken ones."""
    line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
    while True:
        start = _BETWEEN.match(text, position).end()  # type: ignore[union-attr]
        if _END.match(text, start):
            return
        line, member = bisect_right(line_starts, start), _MEMBER.match(text, start) if keyed else None
        key, body = (_attempt(member[1]), member.end()) if member else (None, start)
        try:
            value, position = _DECODER.raw_decode(text, body)
        except (ValueError, RecursionError) as error:
            following = (_NEXT_MEMBER if keyed else _NEXT_ITEM).search(text, body + 1)
            position = following.start() if following else len(text)
            yield Entry(line, " ".join(text[start:position].split()), id=key, problem=_invalid(error, 1))
        else:
            yield _entry(line, " ".join(text[start:position].split()), value, key)


def _entry(line: int, source: str, value: Any, key: str | None = None) -> Entry:
    name = value.get("id") if key is None and isinstance(value, dict) else key
    try:
        return Entry(line, source, parse(value), name)
    except SarcasmError as error:
        return Entry(line, source, id=name, problem=str(error))


def _invalid(error: Exception, first_line: int) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return "its JSON is nested too deeply or holds too long a number; keep only the turns"
    where = f"line {first_line + error.lineno - 1}, character {error.colno}"
    return f"it is not valid JSON: {error.msg.removesuffix(' at')} at {where}"
