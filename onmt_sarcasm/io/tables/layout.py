"""Where a sheet has room for new columns that can be seen, and the table that must grow so that they sort with it."""

import re
from dataclasses import dataclass, field
from typing import Any
from xml.dom import minidom
from xml.parsers import expat
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from onmt_sarcasm.io.tables.escapes import escape

LAST_COLUMN = 16_384
_CELLS = re.compile(r"[A-Z]+\d+:[A-Z]+\d+")


@dataclass
class Layout:
    """A sheet's merged ranges, its hidden runs of columns, its filter, and each table by the name of its part."""

    merged: list[CellRange] = field(default_factory=list)
    hidden: list[range] = field(default_factory=list)
    filter: CellRange | None = None
    tables: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, archive: ZipFile, part: str) -> "Layout":
        layout, parser = cls(), expat.ParserCreate()

        def note(name: str, attributes: dict[str, str]) -> None:
            name = name.rpartition(":")[2]
            if name == "mergeCell":
                layout.merged.append(CellRange(attributes["ref"]))
            elif name == "autoFilter" and _CELLS.fullmatch(attributes.get("ref", "")):
                layout.filter = CellRange(attributes["ref"])
            elif name == "col" and is_hidden(attributes):
                layout.hidden.append(range(int(attributes["min"]), int(attributes["max"]) + 1))

        parser.StartElementHandler = note
        with archive.open(part) as sheet:
            parser.ParseFile(sheet)
        if (links := get_rels_path(part)) in archive.namelist():
            parts = [link.target for link in get_dependents(archive, links) if link.Type.endswith("/table")]
            layout.tables = {name: minidom.parseString(archive.read(name)) for name in parts}
        return layout

    def first_free(self, after: int, header: int, last_row: int, count: int) -> int:
        """Return the first of ``count`` columns past ``after``, the merged ranges beside the rows, and hidden columns.

        Columns that are hidden up to the sheet's edge are taken all the same, and shown.
        """
        beside = [own.max_col for own in self.merged if own.max_row >= header and own.min_row <= last_row]
        first = max([after, *beside]) + 1
        for run in sorted(self.hidden, key=lambda run: run.start):
            if run.start < first + count and first < run.stop <= LAST_COLUMN - count:
                first = run.stop
        return first

    def table_at(self, row: int, column: int) -> tuple[str, CellRange] | None:
        """Return the part and the range of the table that has this cell in its first row."""
        ranges = ((name, CellRange(table.documentElement.getAttribute("ref"))) for name, table in self.tables.items())
        return next(
            (own for own in ranges if own[1].min_row == row and own[1].min_col <= column <= own[1].max_col), None
        )

    def growing_filter(self, row: int, column: int) -> CellRange | None:
        """Return the filter if it has this cell in its first row, and no table on its right to run into."""
        own, tables = self.filter, (CellRange(t.documentElement.getAttribute("ref")) for t in self.tables.values())
        if own is None or own.min_row != row or not own.min_col <= column <= own.max_col:
            return None
        return None if any(table.max_col > own.max_col for table in tables) else own

    def grown(self, part: str, names: list[str]) -> bytes:
        """Return a table's part with more columns on its right."""
        document = self.tables[part].cloneNode(deep=True)
        last = CellRange(document.documentElement.getAttribute("ref")).max_col + len(names)
        for name in ("table", "autoFilter", "sortState"):
            for element in document.getElementsByTagNameNS("*", name):
                if cells := element.getAttribute("ref"):
                    element.setAttribute("ref", widened(cells, last))
        (listed,) = document.getElementsByTagNameNS("*", "tableColumns")
        old = listed.getElementsByTagNameNS("*", "tableColumn")
        for number, name in enumerate(names, max(int(column.getAttribute("id")) for column in old) + 1):
            column = listed.appendChild(document.createElement(old[0].tagName))
            column.setAttribute("id", str(number))
            column.setAttribute("name", escape(name))
        listed.setAttribute("count", str(len(old) + len(names)))
        return bytes(document.toxml("UTF-8"))


def is_hidden(column: dict[str, str]) -> bool:
    return column.get("hidden") in ("1", "true") or float(column.get("width", 1)) == 0


def widened(cells: str, last_column: int) -> str:
    """Return a range, such as A1:B9 or $A$1:$B$9, with its right edge at that column or beyond."""
    own, fixed = CellRange(cells.replace("$", "")), "$" * ("$" in cells)
    left, right = map(get_column_letter, (own.min_col, max(own.max_col, last_column)))
    return f"{fixed}{left}{fixed}{own.min_row}:{fixed}{right}{fixed}{own.max_row}"


def with_wider_filter(workbook: bytes, sheet: int, last_column: int) -> bytes:
    """Return the workbook's own part, in which a hidden name repeats the range of a sheet's filter."""
    document = minidom.parseString(workbook)
    for name in document.getElementsByTagNameNS("*", "definedName"):
        if (name.getAttribute("name"), name.getAttribute("localSheetId")) == ("_xlnm._FilterDatabase", str(sheet)):
            text: Any = name.firstChild
            title, _, cells = text.data.rpartition("!")
            text.data = f"{title}!{widened(cells, last_column)}" if ":" in cells else text.data
    return document.toxml("UTF-8")
