"""New columns of a workbook can be seen and sort with their rows, in openpyxl's reading and in LibreOffice's."""

import csv
import io
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.worksheet.table import Table

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.cli import main
from onmt_sarcasm.io.tables.escapes import escape, unescape
from tests.io.tables.test_workbook import NEW, book, parts, saved

ROWS = [["id", "text"], [1, "late _xD83D__xDE21_"], [2, "a_x005F_x0041_b"]]
SHOUTED = ["output", "LATE 😡", "A_X0041_B"]


def laid_out(merged=(), hidden=None, filtered=None, table=None, beside=None):
    made = book(One=ROWS)
    sheet = made.active
    for cells in merged:
        sheet.merge_cells(cells)
    if hidden:
        sheet.column_dimensions.group(*hidden, hidden=True)
    sheet.auto_filter.ref = filtered
    if table:
        sheet.add_table(Table(displayName="Notes", ref=table))
    if beside:
        sheet[beside] = "a note"
    return saved(made)


# Each layout, the column of `output`, and the range of its table or filter afterwards.
LAYOUTS = {
    "merged": ({"merged": ["B1:E1", "B3:E3"], "filtered": "A1:B3"}, "F", "A1:H3"),
    "another list's filter": ({"filtered": "D1:D3", "beside": "D1"}, "E", "D1:D3"),
    "hidden": ({"hidden": ("D", "E")}, "F", None),
    "hidden to the edge": ({"hidden": ("C", "XFD")}, "C", None),
    "table": ({"table": "A1:B3"}, "C", "A1:E3"),
    "table and hidden": ({"table": "A1:B3", "hidden": ("C", "C")}, "D", "A1:F3"),
    "table and a far note": ({"table": "A1:B3", "beside": "H2"}, "C", "A1:E3"),
}


def test_new_columns_are_shown_and_join_the_table_or_filter(rewrite, tmp_path, libreoffice):
    paths = [tmp_path / f"{name}.xlsx" for name in LAYOUTS]
    for path, (layout, _, _) in zip(paths, LAYOUTS.values(), strict=True):
        path.write_bytes(rewrite("in.xlsx", laid_out(**layout)))
    for path in [*paths, *libreoffice("xlsx", *paths)]:
        (layout, letter, cells), sheet = LAYOUTS[path.stem], openpyxl.load_workbook(path).active
        first = sheet[f"{letter}1"].column
        assert [cell.value for cell in sheet[1][first - 1 : first + 2]] == NEW, path
        assert [cell.value for cell in sheet[letter]] == SHOUTED, path
        hidden = [range(own.min, own.max + 1) for own in sheet.column_dimensions.values() if own.hidden]
        assert bool(hidden) == ("hidden" in layout), path
        assert not any(column in run for run in hidden for column in range(first, first + 3)), path
        assert next((own.ref for own in sheet.tables.values()), sheet.auto_filter.ref) == cells, path
        for table in sheet.tables.values():
            assert table.column_names == [cell.value for cell in sheet[table.ref][0]], path
            assert table.autoFilter.ref == table.ref, path
        assert "beside" not in layout or sheet[layout["beside"]].value == "a note", path
    assert b"$A$1:$H$3" in parts(paths[0].read_bytes())["xl/workbook.xml"]


def test_a_table_with_no_room_to_grow_gets_a_warning(rewrite, capsys):
    sheet = openpyxl.load_workbook(io.BytesIO(rewrite("in.xlsx", laid_out(table="A1:B3", beside="D2")))).active
    assert (sheet["D2"].value, sheet["E1"].value, sheet.tables["Notes"].ref) == ("a note", "output", "A1:B3")
    assert "will not sort with it" in capsys.readouterr().err


@given(st.lists(st.sampled_from(["_", "x", "0041", "005F", "_x", "\r", "\x01", "😡"])).map("".join))
def test_any_text_survives_being_escaped(text):
    assert unescape(escape(text)) == text


def test_libreoffice_and_we_agree_on_escapes_in_both_directions(tmp_path, libreoffice, capsys):
    (table := tmp_path / "in.csv").write_text("text\na_x0041_b is late\n")
    (theirs,) = libreoffice("xlsx", table)
    assert (
        main(["generate", "--no-decline", "-i", str(theirs), "--column", "text", "-o", str(tmp_path / "out.xlsx")]) == 0
    )
    (shown,) = libreoffice("csv", tmp_path / "out.xlsx")
    (row,) = csv.DictReader(shown.open())
    assert "a_x0041_b" in row["output"]


def with_part(name, old, new):
    file, contents = io.BytesIO(), parts(laid_out())
    assert old in contents[name]
    with ZipFile(file, "w") as archive:
        for own, content in contents.items():
            archive.writestr(own, content.replace(old, new) if own == name else content)
    return file.getvalue()


def test_strict_xml_and_a_macro_workbook_under_a_plain_name_are_explained(rewrite, tmp_path, capsys):
    strict = with_part(
        "_rels/.rels", b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"
    )
    with pytest.raises(SarcasmError, match="Strict Open XML"):
        rewrite("in.xlsx", strict)
    plain, macros = (
        b"vnd.openxmlformats-officedocument.spreadsheetml.sheet.main",
        b"vnd.ms-excel.sheet.macroEnabled.main",
    )
    (path := tmp_path / "in.xlsm").write_bytes(with_part("[Content_Types].xml", plain, macros))
    assert main(["generate", "-i", str(path), "--column", "text", "-o", str(tmp_path / "out.xlsx")]) == 2
    assert "End -o with .xlsm" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [path]
