"""CSV and TSV. A well-formed row goes back as it came, with the new cells after it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import IO, NamedTuple

from onmt_sarcasm.io.cells import as_text_cell
from onmt_sarcasm.io.documents import MAX_RECORD, TOO_LARGE, Form, LineDocument, Record
from onmt_sarcasm.io.reading import MARK, Lines
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.io.tables import columns
from onmt_sarcasm.io.writing import Fields, encoder, write_pieces

_DELIMITERS = ",;\t|"
_DECLARATION = re.compile(r'"?sep=([^"\s]|\t)"?[,;\s]*', re.IGNORECASE)
_UNCLOSED = 'a quote opens on this line and is never closed; close it, and write a quote inside a cell as ""'

_SWALLOWED = (
    "lines {} to {} look like rows, but a pair of quotes joins them into one. "
    'If they are rows, put quotes around each cell that has one, and write it as ""'
)


class _Parsed(NamedTuple):
    """A row's cells, and where it lies among the lines not yet taken."""

    cells: list[str]
    delimiter: str
    start: int
    length: int = 1
    closed: bool = True


@dataclass(frozen=True, kw_only=True)
class Row(Record):
    """``before`` and ``after`` go around the new cells. An empty line has no ``before``, and gets none."""

    before: str | None
    after: str


class Delimited(LineDocument[Row]):
    form = Form.DELIMITED

    def __init__(self, lines: Lines, column: str | None, usual_delimiter: str = ",") -> None:
        super().__init__(lines)
        csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
        header = _find_header(lines, column, usual_delimiter)
        self._names, self._delimiter = header.cells, header.delimiter
        self._column = columns.find_column(column or "", header.cells, lines.name)
        self._title = lines.take(header.start)
        self._spaced = bool((first := lines.peek()) and f"{self._delimiter} " in first.text)
        self.title = "\n".join(line.text for line in self._title)
        self._header = self._take(header)

    def records(self) -> Iterator[Row]:
        while self._lines.peek():
            yield self._take(_parse(self._lines, 0, self._delimiter))

    def write(self, answers: Iterable[tuple[Row, Result]], output: IO[bytes], fields: Fields) -> None:
        name = "utf-8" if output.isatty() else self._lines.encoding
        encoding = encoder(name)
        # Excel reads a CSV file as Unicode only if it has a byte-order mark, which these encodings leave out.
        unmarked = name == "utf-8" or name.endswith(("-le", "-be"))
        if unmarked and self._delimiter != "\t" and output.seekable() and not output.isatty():
            output.write(encoding.encode(MARK))
        for line in self._title:
            write_pieces(output, line.pieces(), line.end, encoding)

        def write_row(row: Row, cells: Sequence[str]) -> None:
            added = "" if row.before is None else self._join(["", *map(as_text_cell, cells)])
            before = row.oversized.pieces() if row.oversized else [row.before or ""]
            write_pieces(output, before, added + row.after, encoding)

        write_row(self._header, columns.free_names(fields.columns(), self._names))
        for row, result in answers:
            write_row(row, fields.cells(result))

    def _take(self, parsed: _Parsed) -> Row:
        lines = self._lines.take(parsed.length)
        first, last = lines[0], lines[-1]
        if first.overflow:
            return Row(number=first.number, problem=TOO_LARGE, oversized=first, before="", after=last.end)
        source = "".join(line.text + line.end for line in lines[:-1]) + last.text
        width, cells = len(self._names), parsed.cells
        row = Row(number=first.number, before=source, after=last.end)
        if len(lines) > 1 and 2 * sum(self._is_like_a_row(line.text) for line in lines[1:]) >= len(lines) - 1:
            row = replace(row, warning=_SWALLOWED.format(first.number, last.number))
        if width > 1 and not source.strip(" "):
            return replace(row, before=None, after=source + last.end)
        if width == 1 and len(cells) > 1:  # A file of one column has no delimiter, so commas go unquoted.
            return replace(row, text=source, before=self._join([source]))

        padding = [""] * (width - len(cells))
        row = replace(row, text=(cells + padding)[self._column])
        if parsed.closed and len(cells) <= width:
            return replace(row, before=source + self._delimiter * (width - max(len(cells), 1)))
        # The row is written afresh, so that the new cells come under their names.
        surplus = cells[width:]
        after = self._join(["", *surplus]) if any(map(str.strip, surplus)) else ""
        problem = None
        if not parsed.closed and self._delimiter != "\t":
            problem = _UNCLOSED
        elif after:
            problem = (
                f"the row has {len(cells)} cells and the header has {width}; "
                f"name every column, and put quotes around a cell that holds {self._delimiter!r}"
            )
        return replace(row, problem=problem, before=self._join(cells[:width] + padding), after=after + last.end)

    def _is_like_a_row(self, text: str) -> bool:
        """In prose a space follows a comma or a semicolon, so such a one counts only if the header has them too."""
        prose = 0 if self._spaced else text.count(f"{self._delimiter} ")
        return bool(text.strip()) and text.count(self._delimiter) - prose >= len(self._names) - 1

    def _join(self, cells: Sequence[str]) -> str:
        text = io.StringIO()
        csv.writer(text, delimiter=self._delimiter).writerow(cells)
        return text.getvalue().removesuffix("\r\n")


def _find_header(lines: Lines, column: str | None, usual_delimiter: str) -> _Parsed:
    """Find the header and the delimiter together: the right delimiter is the one that shows the column."""
    first = lines.peek()
    declared = _DECLARATION.fullmatch(first.text) if first else None
    delimiters = declared[1] if declared else dict.fromkeys(usual_delimiter + _DELIMITERS)
    readings = [list(_first_rows(lines, 1 if declared else 0, delimiter)) for delimiter in delimiters]
    rows = sorted((row for rows in readings for row in rows), key=lambda row: (row.start, -len(row.cells)))
    place = columns.find_header(column, [row.cells for row in rows])
    if place is None:
        best = max(readings, key=lambda rows: sum(len(row.cells) > 1 for row in rows))
        raise columns.missing_column(column, columns.likely_header([row.cells for row in best]), lines.name)
    return rows[place]


def _first_rows(lines: Lines, start: int, delimiter: str) -> Iterator[_Parsed]:
    while start < columns.HEADER_ROWS and lines.peek(start):
        yield (row := _parse(lines, start, delimiter))
        start += row.length


def _parse(lines: Lines, start: int, delimiter: str) -> _Parsed:
    """Parse the row that begins ``start`` lines ahead. A stray quote spoils no line but its own."""
    seen: list[str] = []

    def following() -> Iterator[str]:
        size = 0
        while line := lines.peek(start + len(seen)):
            seen.append(line.text)
            size += len(line.text)
            if line.overflow or size > MAX_RECORD:
                return
            yield line.text + line.end
            size += len(line.end)

    try:
        cells = next(csv.reader(following(), delimiter=delimiter, skipinitialspace=True, strict=True), [])
        if not (delimiter == "\t" and _separate_rows(seen, cells)):
            return _Parsed(cells, delimiter, start, len(seen))
    except csv.Error:
        pass
    alone = csv.reader([seen[0], ""], delimiter=delimiter, skipinitialspace=True)
    cells = next(alone)
    closed = alone.line_num == 1
    if not closed or delimiter == "\t":  # Many programs write TSV with no quoting at all.
        cells = seen[0].split(delimiter)
    return _Parsed(cells, delimiter, start, closed=closed)


def _separate_rows(texts: Sequence[str], cells: Sequence[str]) -> bool:
    """Say whether lines that a pair of quotes joins are rows of a TSV file with no quoting."""
    tabs = {text.count("\t") for text in texts}
    return len(texts) > 1 and len(tabs) == 1 and any("\t" in cell for cell in cells)
