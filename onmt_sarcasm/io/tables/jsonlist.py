"""One JSON list of objects. It is written back as it came, with new fields in each object."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.documents import Form
from onmt_sarcasm.io.reading import Line, Lines
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.io.tables import columns
from onmt_sarcasm.io.tables.jsonlines import Entry, JsonLines, parse_object
from onmt_sarcasm.io.writing import Fields, write_pieces

MAX_CHARACTERS = 200_000_000
_OPENING, _BETWEEN, _CLOSING = map(re.compile, (r"\s*\[\s*", r"\s*,\s*", r"\s*\]\s*"))


class JsonList(JsonLines):
    """Each item stands for a line, whose end is the text up to the next item."""

    form = Form.JSON
    unit = "item"

    def __init__(self, lines: Lines, column: str | None) -> None:
        self._opening, self._items = _split(_whole(lines), lines.name)
        self.total = len(self._items)
        keys: list[str] = []
        for item in self._items[: columns.HEADER_ROWS]:
            with suppress(SarcasmError):
                keys += [key for key, _ in parse_object(item.text)]
        if self._items and not keys:
            raise SarcasmError(f'{lines.name} is a JSON list, but not of objects. Write each item as {{"text": "…"}}.')
        if not column or (self._items and not columns.matches(column, keys)):
            raise columns.missing_column(column, keys, lines.name)
        self._column = column

    def ready(self) -> bool:
        return True

    def records(self) -> Iterator[Entry]:
        return map(self._entry, self._items)

    def write(self, answers: Iterable[tuple[Entry, Result]], output: IO[bytes], fields: Fields) -> None:
        write_pieces(output, [self._opening], "")
        super().write(answers, output, fields)


def _whole(lines: Lines) -> str:
    pieces, size = [], 0
    for piece in (piece for line in lines for own in (line.pieces(), [line.end]) for piece in own):
        pieces.append(piece)
        if (size := size + len(piece)) > MAX_CHARACTERS:
            raise SarcasmError(
                f"{lines.name} is a JSON list of over {MAX_CHARACTERS:,} characters. "
                "Write one object a line, as `jq -c '.[]'` does, which has no limit."
            )
    return "".join(pieces)


def _split(text: str, name: str) -> tuple[str, list[Line]]:
    """Return what stands before the first item, and the items."""
    decoder, items = json.JSONDecoder(parse_int=float, strict=False), list[Line]()
    start = first = opening.end() if (opening := _OPENING.match(text)) else 0
    if _CLOSING.fullmatch(text, start):
        return text, []
    try:
        while start < len(text) or not items or "," in items[-1].end:
            _, end = decoder.raw_decode(text, start)
            if not (after := _BETWEEN.match(text, end) or _CLOSING.fullmatch(text, end)):
                raise json.JSONDecodeError("Expecting a comma, or the list's end and nothing after it", text, end)
            items.append(Line(len(items) + 1, text[start:end], after[0]))
            start = after.end()
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise SarcasmError(f"{name}, line {error.lineno}: this is not a valid JSON list ({cause}). Mend it.") from None
    except RecursionError:
        raise SarcasmError(f"item {len(items) + 1} of {name} is nested too deeply. Flatten or remove it.") from None
    return text[:first], items
