"""Adding cells to a worksheet's XML as it streams past.

Saving a workbook through openpyxl would drop its formulas' values, its shapes and whatever else openpyxl
does not model. Here every other part of the file is copied as it is.
"""

import re
import shutil
import xml.sax
from collections import deque
from collections.abc import Iterable, Sequence
from typing import IO, Any
from xml.sax.saxutils import XMLGenerator, escape
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.utils import coordinate_to_tuple, get_column_letter

_CELL_CHARACTERS = 32_767
_NOT_XML = re.compile("[\0-\x08\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

NewRow = tuple[int, Sequence[str]]


def add_columns(
    source: ZipFile, part: str, output: IO[bytes], rows: Iterable[NewRow], first: int, last_row: int
) -> None:
    """Copy a workbook, adding ``rows``, the header first, to the sheet ``part`` from column ``first`` on."""
    with ZipFile(output, "w", ZIP_DEFLATED) as target:
        for name in dict.fromkeys(source.namelist()):
            with source.open(name) as old, target.open(name, "w") as new:
                if name == part:
                    xml.sax.parse(old, _Inserter(new, rows, first, last_row))
                else:
                    shutil.copyfileobj(old, new)


class _Inserter(XMLGenerator):
    """Copies a sheet, and writes the new cells as inline strings, which are never formulas."""

    def __init__(self, output: IO[bytes], rows: Iterable[NewRow], first: int, last_row: int) -> None:
        super().__init__(output, "UTF-8", short_empty_elements=True)
        self._rows = deque(rows)
        self._header, names = self._rows[0]
        self._columns = range(first, first + len(names))
        self._last_row = last_row
        self._prefix = ""
        self._row = self._column = 0
        self._style: dict[str, str] = {}
        self._due: Sequence[str] = ()
        self._replacing = False

    def startElement(self, name: str, attrs: Any) -> None:
        attributes = dict(attrs)
        match name.rpartition(":")[2]:
            case "worksheet":
                self._prefix = name.removesuffix("worksheet")
            case "dimension":
                attributes["ref"] = f"A1:{get_column_letter(self._columns[-1])}{self._last_row}"
            case "row" if name == f"{self._prefix}row":
                self._start_row(attributes)
            case "c":
                self._start_cell(attributes)
        if not self._replacing:
            super().startElement(name, attributes)  # type: ignore[arg-type]

    def endElement(self, name: str) -> None:
        if name == f"{self._prefix}row":
            self._write_due()
        if not self._replacing:
            super().endElement(name)
        elif name == f"{self._prefix}c":
            self._replacing = False

    def characters(self, content: str) -> None:
        if not self._replacing:
            # Written without further escaping. A bare CR would be read back as an LF.
            self.ignorableWhitespace(escape(content, {"\r": "&#13;"}))

    def _start_row(self, attributes: dict[str, str]) -> None:
        number = int(float(attributes.get("r", self._row + 1)))
        while self._rows and self._rows[0][0] < number:  # A sheet leaves out its empty rows.
            self._row, self._due = self._rows.popleft()
            self._open("row", r=str(self._row))
            self.endElement(f"{self._prefix}row")
        self._row, self._column = number, 0
        if self._rows and self._rows[0][0] == number:
            self._due = self._rows.popleft()[1]
            attributes.pop("spans", None)

    def _start_cell(self, attributes: dict[str, str]) -> None:
        self._column = coordinate_to_tuple(attributes["r"])[1] if "r" in attributes else self._column + 1
        if self._column < self._columns[0]:
            self._style = {"s": attributes["s"]} if "s" in attributes else {}
            return
        # From here on the row's cells are empty, and hold only formatting.
        self._write_due()
        self._replacing = self._column in self._columns and self._header <= self._row <= self._last_row
        attributes["r"] = f"{get_column_letter(self._column)}{self._row}"

    def _write_due(self) -> None:
        style = self._style if self._row == self._header else {}
        for column, text in zip(self._columns, self._due, strict=False):
            if text:
                self._open("c", r=f"{get_column_letter(column)}{self._row}", t="inlineStr", **style)
                self._open("is")
                self._open("t", **{"xml:space": "preserve"})
                self.characters(_NOT_XML.sub("", text)[:_CELL_CHARACTERS])
                for name in ("t", "is", "c"):
                    super().endElement(self._prefix + name)
        self._due = ()

    def _open(self, name: str, /, **attributes: str) -> None:
        super().startElement(self._prefix + name, attributes)  # type: ignore[arg-type]
