"""Excel workbooks. openpyxl reads one sheet's column, and the new columns go in after its last."""

import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHARED_STRINGS
from openpyxl.xml.functions import iterparse

from onmt_sarcasm.errors import SarcasmError, suggest
from onmt_sarcasm.io.documents import Document, Form, Record
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.io.tables import columns
from onmt_sarcasm.io.tables.escapes import unescape
from onmt_sarcasm.io.tables.layout import LAST_COLUMN, Layout
from onmt_sarcasm.io.tables.sheet_xml import Place, add_columns
from onmt_sarcasm.io.writing import Fields

MAX_UNPACKED_BYTES = 1_000_000_000

_STRICT = b"purl.oclc.org/ooxml"
_UNCALCULATED = "the cell is a formula with no stored value; open the workbook in Excel and save it"


class Workbook(Document[Record]):
    form = Form.WORKBOOK
    unit = "row"

    def __init__(self, path: Path, column: str | None, sheet: str | None) -> None:
        self._path = path
        with _reading(path, formulas=False) as values, _reading(path, formulas=True) as formulas:
            title, place, self._names = _find_header(values.wb, column, sheet, path)
            self.sheet = title
            sheets = enumerate(values.parser.find_sheets())
            self._number, self._part = next((n, link.target) for n, (found, link) in sheets if found.name == title)
            self._book = values.parser.workbook_part_name
            self._macros = b"sheet.macroEnabled.main" in values.archive.read("[Content_Types].xml")
            self._layout = Layout.read(values.archive, self._part)
            self._header = place + 1
            wanted = columns.find_column(column or "", self._names, f"sheet '{title}' of {path}")
            self._records: list[Record] = []
            self._last_row, self._width, self._used = 0, 0, set[int]()
            self._filter = self._layout.growing_filter(self._header, wanted + 1)
            self._table = self._layout.table_at(self._header, wanted + 1)
            rows = zip(_rows(values.wb[title]), _rows(formulas.wb[title]), strict=True)
            for number, (shown, typed) in enumerate(rows, 1):
                if used := [cell.column for cell in typed if cell.value is not None]:
                    self._last_row = number
                    self._width = max(self._width, *used)
                    self._used.update(used if number >= self._header else ())
                if number < self._header:
                    self.title += " ".join(map(_text, shown)) + "\n"
                elif number > self._header:
                    there = wanted < len(shown)
                    record = _record(number, shown[wanted], typed[wanted]) if there else Record(number=number)
                    self._records.append(record)
        del self._records[self._last_row - self._header :]
        if self._table and self._layout.tables[self._table[0]].documentElement.getAttribute("totalsRowCount") == "1":
            self._records = [record for record in self._records if record.number != self._table[1].max_row]
        self.total = len(self._records)

    def records(self) -> Iterator[Record]:
        return iter(self._records)

    def check_name(self, path: Path) -> None:
        wanted = ".xlsm" if self._macros else ".xlsx"
        if path.suffix.lower() in {".xlsm", ".xlsx"} - {wanted}:
            kind = "a workbook with macros" if self._macros else "a workbook without macros"
            raise SarcasmError(
                f"{self._path} is {kind}, which Excel will not open as {path.name}. End -o with {wanted}."
            )

    def write(self, answers: Iterable[tuple[Record, Result]], output: IO[bytes], fields: Fields) -> None:
        names = columns.free_names(fields.columns(), self._names)
        shown, edge = self._room(len(names))
        if shown + len(names) - 1 > LAST_COLUMN:
            raise SarcasmError(f"{self._path} has no room for {len(names)} more columns. Use --format jsonl.")
        # A table has no gaps, so the hidden columns that we pass over get names too.
        passed = columns.free_names([f"column {n}" for n in range(edge + 1, shown)] if edge else [], self._names)
        rows = [(self._header, passed + names)]
        rows += [(record.number, [""] * len(passed) + fields.cells(result)) for record, result in answers]
        parts = {self._table[0]: self._layout.grown(self._table[0], passed + names)} if self._table and edge else {}
        place = Place(self._part, self._number, shown - len(passed), shown, self._last_row, self._width, self._filter)
        with ZipFile(self._path) as source:
            add_columns(source, self._book, output, rows, place, parts)

    def _room(self, count: int) -> tuple[int, int]:
        """Return the first new column, and the last of the table that can grow to take it in, or 0."""
        free = partial(self._layout.first_free, header=self._header, last_row=self._last_row, count=count)
        if self._table:
            cells = self._table[1]
            first = free(cells.max_col)
            added = range(cells.max_col + 1, first + count)
            merged = (
                own for own in self._layout.merged if own.min_row <= cells.max_row and own.max_row >= cells.min_row
            )
            if self._used.isdisjoint(added) and all(own.max_col < added.start for own in merged):
                return first, cells.max_col
            print(
                f"warning: the table in {self._path} has no room on its right, so the new columns lie outside it and "
                f"will not sort with it. To have them inside, insert {count} empty columns after it.",
                file=sys.stderr,
            )
        return free(self._width), 0


class _Reader(ExcelReader):
    def read_strings(self) -> None:
        """openpyxl's own half undoes the escapes, after which they cannot be told from text that looks like one."""
        if part := self.package.find(SHARED_STRINGS):
            with self.archive.open(part.PartName[1:]) as strings:
                for _, node in iterparse(strings):
                    if node.tag.endswith("}si"):
                        self.shared_strings.append(Text.from_tree(node).content)
                        node.clear()


@contextmanager
def _reading(path: Path, formulas: bool) -> Iterator[ExcelReader]:
    """Open a workbook to read either its formulas or their stored values."""
    with (
        path.open("rb") as file,
        warnings.catch_warnings(action="ignore"),
    ):  # Of features openpyxl would drop.
        try:
            reader = _Reader(file, read_only=True, data_only=not formulas, keep_links=False)
            if sum(part.file_size for part in reader.archive.infolist()) > MAX_UNPACKED_BYTES:
                raise SarcasmError(f"{path} unpacks to over 1 GB. Save the sheet as CSV, which has no limit.")
            if "_rels/.rels" in reader.valid_files and _STRICT in reader.archive.read("_rels/.rels"):
                raise SarcasmError(
                    f"{path} is in Strict Open XML, which cannot be read. Save it as a plain Excel Workbook (.xlsx)."
                )
            reader.read()
            with closing(reader.wb):
                yield reader
        except SarcasmError:
            raise
        except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
            raise SarcasmError(
                f"{path} is a binary file, but damaged or not an Excel workbook ({error}). "
                "Save it again as .xlsx or CSV."
            ) from error


def _find_header(book: Any, column: str | None, sheet: str | None, path: Path) -> tuple[str, int, list[str]]:
    """Return the one sheet that has the column, the place of its header row, and the names in that row."""
    sheets = _candidates(book, sheet, path)
    tops = {
        found.title: [[_text(cell) for cell in row] for row in islice(_rows(found), columns.HEADER_ROWS)]
        for found in sheets
    }
    places = {title: columns.find_header(column, rows) for title, rows in tops.items()}
    headers = [(title, place, tops[title][place]) for title, place in places.items() if place is not None]
    if not headers:
        names = [name for rows in tops.values() for name in columns.likely_header(rows)]
        raise columns.missing_column(column, names, f"sheet '{sheet}' of {path}" if sheet else str(path))
    if len(headers) > 1:
        titles = ", ".join(f"'{title}'" for title, _, _ in headers)
        raise SarcasmError(f"several sheets of {path} have a column '{column}'. Name one with --sheet: {titles}.")
    return headers[0]


def _candidates(book: Any, sheet: str | None, path: Path) -> list[Any]:
    if sheet is None:
        return [found for found in book.worksheets if found.sheet_state == "visible"]
    titles = [found.title for found in book.worksheets]
    if places := columns.matches(sheet, titles):
        return [book.worksheets[place] for place in places]
    listed = ", ".join(f"'{title}'" for title in titles)
    raise SarcasmError(f"{path} has no sheet '{sheet}'.{suggest(sheet, titles)} Choose from: {listed}.")


def _rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs state a smaller size than the sheet has.
    return sheet.iter_rows()


def _text(cell: Any) -> str:
    return "" if cell.value is None else unescape(str(cell.value))


def _record(number: int, shown: Any, typed: Any) -> Record:
    problem = None
    if shown.data_type == "e":
        problem = f"the cell holds the error {shown.value}, not text"
    elif typed.data_type == "f" and shown.value is None and shown.data_type == "n":
        problem = _UNCALCULATED
    return Record(number=number, text=_text(shown), problem=problem)
