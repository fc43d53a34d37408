"""Excel workbooks. openpyxl reads one sheet's column, and the new columns go in after its last."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape

from onmt_sarcasm.errors import SarcasmError, suggest
from onmt_sarcasm.io.documents import Document, Form, Record
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.io.tables import columns
from onmt_sarcasm.io.tables.sheet_xml import add_columns
from onmt_sarcasm.io.writing import Fields

MAX_UNPACKED_BYTES = 1_000_000_000

_LAST_COLUMN = 16_384
_UNCALCULATED = "the cell is a formula with no stored value; open the workbook in Excel and save it"


class Workbook(Document[Record]):
    form = Form.WORKBOOK
    unit = "row"

    def __init__(self, path: Path, column: str | None, sheet: str | None) -> None:
        self._path = path
        with _reading(path, formulas=False) as values, _reading(path, formulas=True) as formulas:
            title, place, self._names = _find_header(values.wb, column, sheet, path)
            self.sheet = title
            self._part = next(link.target for found, link in values.parser.find_sheets() if found.name == title)
            self._header = place + 1
            wanted = columns.find_column(column or "", self._names, f"sheet '{title}' of {path}")
            self._records: list[Record] = []
            self._last_row = self._last_column = 0
            rows = zip(_rows(values.wb[title]), _rows(formulas.wb[title]), strict=True)
            for number, (shown, typed) in enumerate(rows, 1):
                if used := [cell.column for cell in typed if cell.value is not None]:
                    self._last_row, self._last_column = number, max(self._last_column, *used)
                if number > self._header:
                    there = wanted < len(shown)
                    record = _record(number, shown[wanted], typed[wanted]) if there else Record(number=number)
                    self._records.append(record)
        del self._records[self._last_row - self._header :]
        self.total = len(self._records)

    def records(self) -> Iterator[Record]:
        return iter(self._records)

    def write(self, answers: Iterable[tuple[Record, Result]], output: IO[bytes], fields: Fields) -> None:
        names = columns.free_names(fields.columns(), self._names)
        if self._last_column + len(names) > _LAST_COLUMN:
            raise SarcasmError(f"{self._path} has no room for {len(names)} more columns. Use --format jsonl.")
        rows = [(self._header, names), *((record.number, fields.cells(result)) for record, result in answers)]
        with ZipFile(self._path) as source:
            add_columns(source, self._part, output, rows, self._last_column + 1, self._last_row)


@contextmanager
def _reading(path: Path, formulas: bool) -> Iterator[ExcelReader]:
    """Open a workbook to read either its formulas or their stored values."""
    with (
        path.open("rb") as file,
        warnings.catch_warnings(action="ignore"),
    ):  # Of features openpyxl would drop.
        try:
            reader = ExcelReader(file, read_only=True, data_only=not formulas, keep_links=False)
            if sum(part.file_size for part in reader.archive.infolist()) > MAX_UNPACKED_BYTES:
                raise SarcasmError(f"{path} unpacks to over 1 GB. Save the sheet as CSV, which has no limit.")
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
