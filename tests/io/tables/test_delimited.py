import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.cli import main
from onmt_sarcasm.io.documents import MAX_RECORD

NEW = ["output", "status", "reason"]


def rows(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        pytest.param(
            '"id","text"\r\n"007","a, ""b"""\r\n',
            '"id","text",output,status,reason\r\n"007","a, ""b""","A, ""B""",ok,\r\n',
            id="quoting and line ends kept",
        ),
        pytest.param("n;text\r1,5;a, b", "n;text;output;status;reason\r1,5;a, b;A, B;ok;", id="semicolons and CR"),
        pytest.param("sep=:\nn:text\n1:a\n", "sep=:\nn:text:output:status:reason\n1:a:A:ok:\n", id="sep line"),
        pytest.param(
            "Complaints, by month\n\nn; TEXT \n1;a\n",
            "Complaints, by month\n\nn; TEXT ;output;status;reason\n1;a;A;ok;\n",
            id="title and letter case",
        ),
        pytest.param(
            "Text,\nn,text\n1,text\n",
            "Text,\nn,text,output,status,reason\n1,text,TEXT,ok,\n",
            id="title and cell that repeat the name",
        ),
        pytest.param(
            '"two\nlines",text\n1,"a\r\nb"\n',
            '"two\nlines",text,output,status,reason\n1,"a\r\nb","A\r\nB",ok,\n',
            id="quoted line breaks",
        ),
        pytest.param(
            "text,Status\na,open\n",
            "text,Status,output_2,status_2,reason_2\na,open,A,ok,\n",
            id="clashing name",
        ),
        pytest.param("Text,text\na,b\n", "Text,text,output,status,reason\na,b,B,ok,\n", id="exact case wins"),
        pytest.param(
            "n,text,x\n1,a\n2\n\n,,\n3,b,c,,\n",
            "n,text,x,output,status,reason\n1,a,,A,ok,\n2,,,,blank,blank\n\n,,,,blank,blank\n3,b,c,B,ok,\n",
            id="short, empty and overlong rows",
        ),
        pytest.param(
            "text\na, b\n\nc\n",
            'text,output,status,reason\n"a, b","A, B",ok,\n,,blank,blank\nc,C,ok,\n',
            id="one column",
        ),
        pytest.param(
            'n, text\n1, "a, b" \n',
            'n, text,output,status,reason\n1, "a, b" ,"A, B",ok,\n',
            id="spaces around quotes",
        ),
        pytest.param("n,text\n=1,=sum(a1)\n", "n,text,output,status,reason\n=1,=sum(a1),'=SUM(A1),ok,\n", id="formula"),
    ],
)
def test_a_csv_comes_back_as_it_came_with_a_mark_for_excel(rewrite, given, wanted):
    assert rewrite("in.csv", given).decode() == "\ufeff" + wanted


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_is_kept(rewrite, codec):
    wanted = "text;output;status;reason\r\ncafé €;CAFÉ €;ok;\r\n"
    assert rewrite("in.csv", "sep=;\r\ntext\r\ncafé €\r\n".encode(codec)) == f"sep=;\r\n{wanted}".encode(codec)


def test_columns_in_another_code_page_keep_their_bytes_and_need_its_name_if_windows_1252_lacks_one(rewrite):
    for city, encoding in (("Łódź", None), ("Ťahanovce", "cp1250")):
        back = rewrite("in.csv", f"city,text\n{city},late\n".encode("cp1250"), encoding=encoding)
        assert back.decode("cp1250") == f"city,text,output,status,reason\n{city},late,LATE,ok,\n"
    with pytest.raises(SarcasmError, match=r"line 2: .*--encoding"):
        rewrite("in.csv", "city,text\nŤahanovce,late\n".encode("cp1250"))


def test_quotes_in_an_unquoted_tsv_are_text(rewrite):
    back = rewrite("in.tsv", 'n\ttext\n1\t"Fine" he said\n2\t"open\n3\tshut"\n')
    assert back.startswith(b"n\ttext\toutput")
    assert [row[2] for row in rows(back, "\t")[1:]] == ['"FINE" HE SAID', '"OPEN', 'SHUT"']


@pytest.mark.parametrize("following", ["b", '"b"'])
def test_an_unclosed_quote_fails_its_own_line_alone(rewrite, following):
    _, bad, good = rows(rewrite("in.csv", f'n,text\n1,"a\n2,{following}\n'))
    assert bad[:4] == ["1", '"a', "", "failed"]
    assert "never closed" in bad[4]
    assert good == ["2", "b", "B", "ok", ""]


def test_a_row_with_too_many_cells_fails_and_keeps_them(rewrite):
    _, bad, good = rows(rewrite("in.csv", "text,n\nlate, again,1\nb,2\n"))
    assert bad[:4] + bad[5:] == ["late", "again", "", "failed", "1"]
    assert "3 cells and the header has 2" in bad[4]
    assert good == ["b", "2", "B", "ok", ""]


def test_an_oversized_row_is_refused_alone_and_copied(rewrite):
    huge = b"1," + b"x" * MAX_RECORD
    _, bad, good = rewrite("in.csv", b"n,text\n" + huge + b"\n2,b\n").splitlines()
    assert bad.startswith(huge + b',,failed,"the line has over 10,000,000 characters')
    assert good == b"2,b,B,ok,"


@pytest.mark.parametrize(
    ("given", "column", "message"),
    [
        ("Title\nn;text\n1;a, b, c, d\n", "txet", "no column 'txet'. Did you mean 'text'.*'n', 'text'"),
        ("n,text\n1,a\n", None, "with --column: 'n', 'text'"),
        ("text,n,text\na,1,b\n", "text", "columns 1 and 3 .* Rename"),
        ("", "text", "Is it empty"),
    ],
)
def test_what_is_ambiguous_is_named(rewrite, given, column, message):
    with pytest.raises(SarcasmError, match=message):
        rewrite("in.csv", given, column)


@given(
    st.lists(st.lists(st.text('aé ,;"\r\n\x85\u2028', max_size=6), min_size=3, max_size=3), max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_no_row_or_cell_is_lost_added_or_reordered(rewrite, table, delimiter, quoting):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, quoting=quoting).writerows([["a", "text", "b"], *table])
    header, *back = rows(rewrite("in.csv", file.getvalue()), delimiter)
    assert header == ["a", "text", "b", *NEW]
    assert [row[:4] for row in back] == [[*row, row[1].strip().upper()] for row in table]


@given(st.text('a ,"\n', max_size=30))
def test_any_body_comes_back_with_a_status_under_its_name(rewrite, body):
    _, *back = csv.reader(io.StringIO(rewrite("in.csv", f"n,text\n{body}").decode("utf-8-sig")), skipinitialspace=True)
    assert {row[3] for row in back if len(row) > 1} <= {"ok", "blank", "failed"}
    assert sum(cell.count("a") for row in back for cell in row[:2] + row[5:]) == body.count("a")


@pytest.mark.parametrize(
    ("rows", "warned"),
    [('1,"Premium was awful\n2,The bus is late\n3,A screen of 15"', True), ('1,"Late, again\nand wet, too"', False)],
)
def test_a_quote_that_swallows_rows_gets_a_warning(tmp_path, capsys, rows, warned):
    (path := tmp_path / "in.csv").write_text(f"id,text\n{rows}\n")
    assert main(["detect", "-i", str(path), "--column", "text"]) == 0
    assert ("warning: lines 2 to 4 look like rows" in capsys.readouterr().err) == warned
