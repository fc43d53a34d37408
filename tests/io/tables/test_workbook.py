import io
import re
from datetime import datetime
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.io.tables import workbook

NEW = ["output", "status", "reason"]
SHEET = "xl/worksheets/sheet1.xml"


def book(**sheets):
    made = openpyxl.Workbook()
    made.remove(made.active)
    for title, rows in sheets.items():
        sheet = made.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return made


def saved(made):
    file = io.BytesIO()
    made.save(file)
    return file.getvalue()


def parts(data):
    with ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(data, pattern, replacement):
    """Change the first sheet's XML to what other programs write and openpyxl does not."""
    contents = parts(data)
    contents[SHEET], changes = re.subn(pattern, replacement, contents[SHEET])
    assert changes
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return file.getvalue()


def opened(data, **options):
    return openpyxl.load_workbook(io.BytesIO(data), **options)


def values(data, title="Data", **options):
    return [list(row) for row in opened(data, **options)[title].values]


def test_numbers_dates_formulas_and_empty_rows_keep_their_place(rewrite):
    day = datetime(2024, 2, 29)
    rows = [["Complaints"], [], ["n", " TEXT", "day"], [1.5, "a & <b>", day], [], ["=A4*2", 42]]
    assert values(rewrite("in.xlsx", saved(book(Data=rows)))) == [
        ["Complaints", *[None] * 5],
        [None] * 6,
        ["n", " TEXT", "day", *NEW],
        [1.5, "a & <b>", day, "A & <B>", "ok", None],
        [None, None, None, None, "blank", "blank"],
        ["=A4*2", 42, None, "42", "ok", None],
    ]


def test_formatting_charts_and_other_sheets_are_kept(rewrite):
    made = book(Data=[["n", "text"], [1, "a"]], Notes=[["keep me"]])
    sheet = made["Data"]
    for place in ("B1", "C2", "H2", "A9"):
        sheet[place].font = Font(bold=True)
    sheet.freeze_panes = "A2"
    chart = BarChart()
    chart.add_data(Reference(sheet, 1, 1, 1, 2))
    sheet.add_chart(chart)
    data = saved(made)

    back = rewrite("in.xlsx", data)
    assert parts(back) | {SHEET: b""} == parts(data) | {SHEET: b""}
    sheet = opened(back)["Data"]
    assert [sheet[place].value for place in ("C1", "C2", "D2", "D9")] == ["output", "A", "ok", None]
    assert all(sheet[place].font.bold for place in ("B1", "C1", "H2", "A9"))
    assert sheet.freeze_panes == "A2"
    assert re.findall(rb'<c r="(\w)2"', parts(back)[SHEET]) == [b"A", b"B", b"C", b"D", b"H"]


def test_a_formula_is_read_by_its_stored_value_and_keeps_it(rewrite):
    data = saved(book(Data=[["text"], ['=LOWER("A")']]))
    data = edited(data, rb'<c r="A2">(<f>.*</f>)<v ?(/>|></v>)', rb'<c r="A2" t="str">\1<v>a</v>')
    back = rewrite("in.xlsx", data)
    assert values(back)[1] == ['=LOWER("A")', "A", "ok", None]
    assert values(back, data_only=True)[1][0] == "a"


def test_an_uncalculated_formula_and_an_error_fail_alone(rewrite):
    _, formula, error, good = values(rewrite("in.xlsx", saved(book(Data=[["text"], ["=A4"], ["#N/A"], ["a"]]))))
    assert "no stored value" in formula[3]
    assert "#N/A" in error[3]
    assert [formula[2], error[2], good[2]] == ["failed", "failed", "ok"]


def test_added_text_is_never_a_formula(rewrite):
    cell = opened(rewrite("in.xlsx", saved(book(Data=[["text"], [" =sum(a1)"]]))))["Data"]["B2"]
    assert (cell.value, cell.data_type) == ("=SUM(A1)", "s")


def test_no_column_is_overwritten(rewrite):
    back = rewrite("in.xlsx", saved(book(Data=[["text", "Output"], ["a", "b", "an unnamed note"]])))
    assert values(back) == [
        ["text", "Output", None, "output_2", "status_2", "reason_2"],
        ["a", "b", "an unnamed note", "A", "ok", None],
    ]


@pytest.mark.parametrize(
    "edits",
    [
        [(rb' r="\w+"', b"")],
        [(rb'<dimension ref="\w+:\w+"', b'<dimension ref="A1"')],
        [(rb"<(/?)(?=\w)", rb"<\1x:"), (b"xmlns=", b"xmlns:x=")],
    ],
    ids=["no cell addresses", "wrong size", "prefixed tags"],
)
def test_sheets_from_other_programs(rewrite, edits):
    data = saved(book(Data=[["n", "text"], [1, "a"]]))
    for edit in edits:
        data = edited(data, *edit)
    assert values(rewrite("in.xlsx", data), read_only=True) == [
        ["n", "text", *NEW],
        [1, "a", "A", "ok", None],
    ]


def test_the_sheet_is_found_by_its_column_or_its_name(rewrite):
    table = [["text"], ["a"]]
    assert values(rewrite("in.xlsx", saved(book(Cover=[["Report"]], Data=table))))[1][1] == "A"
    back = rewrite("in.xlsx", saved(book(Old=table, Data=table)), sheet="data")
    assert (values(back, "Old"), values(back)[1][1]) == (table, "A")


@pytest.mark.parametrize(
    ("column", "sheet", "message"),
    [
        ("text", None, "--sheet: 'Old', 'New'"),
        ("text", "Nwe", "no sheet 'Nwe'. Did you mean 'New'"),
        ("txt", "New", "no column 'txt'. Did you mean 'text'"),
        (None, None, "with --column: 'text'"),
    ],
)
def test_what_is_ambiguous_is_named(rewrite, column, sheet, message):
    with pytest.raises(SarcasmError, match=message):
        rewrite("in.xlsx", saved(book(Old=[["text"]], New=[["text"]])), column, sheet)


def test_damaged_and_oversized_workbooks_are_refused(rewrite, monkeypatch):
    data = saved(book(Data=[["text"], ["a"]]))
    for damaged in (data[:500], edited(data, b"</sheetData>", b"")):
        with pytest.raises(SarcasmError, match="damaged or not an Excel workbook"):
            rewrite("in.xlsx", damaged)
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(SarcasmError, match="unpacks to over"):
        rewrite("in.xlsx", data)


@settings(max_examples=10)
@given(st.lists(st.none() | st.text("aé<&\n\u2028", min_size=1), max_size=6))
def test_no_row_is_lost_added_or_reordered(rewrite, texts):
    texts = [*texts, "last"]
    back = values(rewrite("in.xlsx", saved(book(Data=[["text"], *([text] for text in texts)]))))
    assert [row[:2] for row in back[1:]] == [[text, (text or "").strip().upper() or None] for text in texts]
