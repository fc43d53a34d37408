"""Adding cells to a worksheet's XML as it streams past.

Saving a workbook through openpyxl would drop its formulas' values, its shapes and whatever else openpyxl
does not model. Here every other part of the file is copied as it is.
"""

import re
import shutil
import xml.sax
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from itertools import pairwise
from typing import IO, Any, NamedTuple
from xml.sax.saxutils import XMLGenerator, escape
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.utils import coordinate_to_tuple, get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from onmt_sarcasm.io.tables import escapes
from onmt_sarcasm.io.tables.layout import is_hidden, widened, with_wider_filter

_CELL_CHARACTERS = 32_767
_WIDTH = "20"

NewRow = tuple[int, Sequence[str]]


class Place(NamedTuple):
    """The sheet's part and number, the first new column, the first that must be seen, and the sheet's extent.

    The ``filter`` grows to take the new columns in.
    """

    part: str
    sheet: int
    first: int
    shown: int
    last_row: int
    width: int
    filter: CellRange | None


def add_columns(
    source: ZipFile, book: str, output: IO[bytes], rows: Sequence[NewRow], place: Place, parts: Mapping[str, bytes]
) -> None:
    """Copy a workbook, whose own part is ``book``, adding ``rows``, the header first. ``parts`` replace others."""
    with ZipFile(output, "w", ZIP_DEFLATED) as target:
        for name in dict.fromkeys(source.namelist()):
            with source.open(name) as old, target.open(name, "w") as new:
                if name == place.part:
                    xml.sax.parse(old, _Inserter(new, rows, place))
                elif name == book and place.filter:
                    new.write(with_wider_filter(old.read(), place.sheet, place.first + len(rows[0][1]) - 1))
                else:
                    shutil.copyfileobj(BytesIO(parts[name]) if name in parts else old, new)


class _Inserter(XMLGenerator):
    """Copies a sheet, and writes the new cells as inline strings, which are never formulas."""

    def __init__(self, output: IO[bytes], rows: Iterable[NewRow], place: Place) -> None:
        super().__init__(output, "UTF-8", short_empty_elements=True)
        self._rows = deque(rows)
        self._header, names = self._rows[0]
        self._columns = range(place.first, place.first + len(names))
        self._shown = range(place.shown, self._columns.stop)
        self._last_row = place.last_row
        self._width = place.width
        self._filter = place.filter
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
                attributes["ref"] = f"A1:{get_column_letter(max(self._width, self._columns[-1]))}{self._last_row}"
            case "row" if name == f"{self._prefix}row":
                self._start_row(attributes)
            case "col" if is_hidden(attributes):
                self._show(name, attributes)
            case "autoFilter" | "sortState" if self._is_in_filter(attributes.get("ref", "")):
                attributes["ref"] = widened(attributes["ref"], self._columns[-1])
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

    def _is_in_filter(self, cells: str) -> bool:
        return bool(self._filter and re.fullmatch(r"[A-Z]+\d+:[A-Z]+\d+", cells) and CellRange(cells) <= self._filter)

    def _show(self, name: str, attributes: dict[str, str]) -> None:
        """Split a hidden run of columns around ours. ``attributes`` become those of its last part."""
        run, ours = range(int(attributes["min"]), int(attributes["max"]) + 1), self._shown
        edges = sorted({run.start, run.stop, *(edge for edge in (ours.start, ours.stop) if edge in run)})
        *earlier, last = (
            ({"width": _WIDTH} if start in ours else attributes) | {"min": str(start), "max": str(stop - 1)}
            for start, stop in pairwise(edges)
        )
        for own in earlier:
            super().startElement(name, own)  # type: ignore[arg-type]
            super().endElement(name)
        attributes.clear()
        attributes.update(last)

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
        # Where ours go, the row's cells are empty, and hold only formatting.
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
                self.characters(escapes.escape(text[:_CELL_CHARACTERS]))
                for name in ("t", "is", "c"):
                    super().endElement(self._prefix + name)
        self._due = ()

    def _open(self, name: str, /, **attributes: str) -> None:
        super().startElement(self._prefix + name, attributes)  # type: ignore[arg-type]
