"""JSON Lines. New fields go in before an object's closing brace, so the rest stays as it was written."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import IO, Any

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.documents import TOO_LARGE, Form, LineDocument, Record
from onmt_sarcasm.io.reading import Line, Lines
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.io.tables import columns
from onmt_sarcasm.io.writing import Fields, as_json, as_json_line, write_pieces

_KINDS = {bool: "true or false", float: "a number", list: "a list", tuple: "an object"}


@dataclass(frozen=True, kw_only=True)
class Entry(Record):
    """``keys`` is None if the line is not a JSON object."""

    line: Line
    keys: Sequence[str] | None = None


class JsonLines(LineDocument[Entry]):
    form = Form.JSON_LINES

    def __init__(self, lines: Lines, column: str | None) -> None:
        super().__init__(lines)
        self._column = _check_column(lines, column)

    def records(self) -> Iterator[Entry]:
        return map(self._entry, self._lines)

    def write(self, answers: Iterable[tuple[Entry, Result]], output: IO[bytes], fields: Fields) -> None:
        names = fields.keys()
        # Keys that ours could clash with are remembered, so that later objects get the same new names.
        taken: set[str] = set()
        for entry, result in answers:
            pieces: Iterable[str]
            if entry.keys is not None:
                taken.update(key for key in entry.keys if key.strip().casefold().startswith(tuple(names)))
                suffix = columns.free_suffix(names, taken)
                added = as_json({name + suffix: value for name, value in fields.values(result).items()})
                pieces = [entry.line.text.rstrip()[:-1], ", " if entry.keys else "", added[1:]]
            elif entry.problem:
                pieces = as_json_line(entry.line.pieces(), result, fields)
            else:
                pieces = [entry.line.text]
            write_pieces(output, pieces, entry.line.end or "\n")

    def _entry(self, line: Line) -> Entry:
        entry = Entry(number=line.number, line=line)
        if line.overflow:
            return replace(entry, problem=TOO_LARGE, oversized=line)
        if not line.text.strip():
            return entry
        try:
            pairs = parse_object(line.text)
        except SarcasmError as error:
            return replace(entry, text=line.text, problem=str(error))
        keys = [key for key, _ in pairs]
        entry = replace(entry, keys=keys)
        match [pairs[place][1] for place in columns.matches(self._column, keys)]:
            case [str() | None as text]:
                return replace(entry, text=text or "")
            case [value]:
                problem = f"'{self._column}' holds {_KINDS[type(value)]}, not text"
                return replace(entry, problem=problem, scalar=str(value) if isinstance(value, bool | float) else None)
            case []:
                return replace(entry, problem=f"the object has no '{self._column}'")
            case _:
                return replace(entry, problem=f"the object has more than one '{self._column}'; keep one")


def parse_object(text: str) -> tuple[tuple[str, Any], ...]:
    """Return an object's keys and values, repeated keys included."""
    try:
        # Numbers are never used, and ``int`` refuses very long ones.
        value = json.loads(text, object_pairs_hook=tuple, parse_int=float, strict=False)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise SarcasmError(f"the line is not valid JSON: {cause} at character {error.pos + 1}") from None
    except RecursionError:
        raise SarcasmError("the line's JSON is nested too deeply") from None
    if not isinstance(value, tuple):
        raise SarcasmError("the line is not a JSON object; write each as {…}")
    return value


def _check_column(lines: Lines, column: str | None) -> str:
    """Return ``column``, if one of the first objects has it or there are none."""
    keys: list[str] = []
    written = False
    for ahead in range(columns.HEADER_ROWS):
        if (line := lines.peek(ahead)) is None:
            break
        text = line.text.strip()
        if not written and text == "{":
            raise SarcasmError(
                f"{lines.name} is one JSON document, and no list. Write a list of objects, or one object a line."
            )
        written = written or bool(text)
        with suppress(SarcasmError):
            found = [key for key, _ in parse_object(text)]
            if column and columns.matches(column, found):
                return column
            keys += found
    if column and not written:
        return column
    if written and not keys:
        raise SarcasmError(
            f"{lines.name} is not JSON Lines: none of its first {columns.HEADER_ROWS} lines is a JSON object "
            'with keys. Write one a line, such as {"text": "…"}.'
        )
    raise columns.missing_column(column, keys, lines.name)
