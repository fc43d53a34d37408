"""Choosing how to read an input, from its name and its first bytes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.binary import ZIP_START
from onmt_sarcasm.io.documents import MAX_RECORD, Document, Form, PlainText
from onmt_sarcasm.io.reading import Lines, open_lines
from onmt_sarcasm.io.tables.columns import HEADER_ROWS
from onmt_sarcasm.io.tables.delimited import Delimited
from onmt_sarcasm.io.tables.jsonlines import JsonLines
from onmt_sarcasm.io.tables.jsonlist import JsonList

_SUFFIXES = {
    ".csv": Form.DELIMITED,
    ".tsv": Form.DELIMITED,
    ".jsonl": Form.JSON_LINES,
    ".ndjson": Form.JSON_LINES,
    ".json": Form.JSON_LINES,
    ".xlsx": Form.WORKBOOK,
    ".xlsm": Form.WORKBOOK,
}
_JSON_START = re.compile(r"\{|\[\s*(?:\{|\]?$)")


def named_form(path: Path | None) -> Form | None:
    """Return the form of table that a file's name promises, if any."""
    return _SUFFIXES.get(path.suffix.lower()) if path else None


@contextmanager
def open_document(
    path: Path | None, column: str | None = None, sheet: str | None = None, encoding: str | None = None
) -> Iterator[Document[Any]]:
    """Open a file, or standard input when ``path`` is None. A table needs a ``column``."""
    form = named_form(path)
    if path and (form or column or sheet) and _is_zip(path):
        from onmt_sarcasm.io.tables.workbook import Workbook

        yield Workbook(path, column, sheet)
        return
    with open_lines(path, MAX_RECORD, encoding) as lines:
        if path:
            lines.peek()  # A binary file is refused before a system is loaded for it.
        if sheet is not None:
            raise SarcasmError(f"{lines.name} is not an Excel workbook, so it has no sheets. Drop --sheet.")
        if form is None and column is None:
            yield PlainText(lines)
        elif form is Form.JSON_LINES or (form is None and _JSON_START.match(_first_text(lines))):
            yield (JsonList if _first_text(lines).startswith("[") else JsonLines)(lines, column)
        else:
            yield Delimited(lines, column, "\t" if path and path.suffix.lower() == ".tsv" else ",")


def _is_zip(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(ZIP_START)) == ZIP_START


def _first_text(lines: Lines) -> str:
    texts = (line.start().strip() for ahead in range(HEADER_ROWS) if (line := lines.peek(ahead)))
    return next(filter(None, texts), "")
