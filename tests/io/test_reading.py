import gzip
import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.io.reading import Lines, read_lines

LINES = ["My café is “closed”.", "", "It isn’t fair."]
TEXT = "\n".join(LINES) + "\n"

line_texts = st.text(
    st.characters(codec="utf-8", exclude_categories=["Cc"], exclude_characters="\ufeff")
    | st.sampled_from("\t\v\f\x1c\x85\u2028\u2029"),
    max_size=12,
)


class Trickle(io.BytesIO):
    """Gives a few bytes at a time, as a pipe may."""

    def __init__(self, data, step):
        super().__init__(data)
        self.step = step

    def read1(self, size=-1):
        return super().read1(self.step)


def stream_lines(stream, name):
    return (line.text for line in Lines(stream, name))


class Pipe(Trickle):
    def seekable(self):
        return False


def read(data):
    return list(stream_lines(io.BytesIO(data), "input"))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_encodings_and_line_ends_read_as_a_clean_file(codec, end):
    assert read(TEXT.replace("\n", end).encode(codec)) == LINES


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (b"", []),
        (b"\xef\xbb\xbf", []),
        (b"\n", [""]),
        (b"a", ["a"]),
        (b"a\r\nb\rc\n\n", ["a", "b", "c", ""]),
        ("a\x85b\u2028c\n".encode(), ["a\x85b\u2028c"]),
        (b"wait\x85 what\n", ["wait… what"]),
        (b"BM is late\n\x1b[31mred\x1b[0m\n", ["BM is late", "\x1b[31mred\x1b[0m"]),
        ("£5 fee".encode(), ["£5 fee"]),
        ("a\n".encode("utf-8-sig") * 2, ["a", "a"]),
        (b"a padded line\0\0\n", ["a padded line\0\0"]),
    ],
)
def test_edge_cases(data, lines):
    assert read(data) == lines


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(b"text"),
        b"%PDF-1.7\n",
        b"PK\x03\x04",
        b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0>\0",
        bytes(100),
        random.Random(0).randbytes(1000),
        random.Random(0).randbytes(1000).replace(b"\0", b""),
    ],
    ids=["gzip", "pdf", "zip", "program", "zeros", "noise", "noise without NUL"],
)
def test_a_binary_file_is_named_as_one(data):
    with pytest.raises(SarcasmError, match="input is a binary file"):
        read(data)


@pytest.mark.parametrize(
    ("data", "line"),
    [
        ("Zoë’s café was shut 😡".encode()[:-2] + b"\n", 1),
        ("Zoë’s café was shut\r\n".encode() * 9000 + "the café\n".encode("cp1252"), 9001),
    ],
    ids=["cut emoji", "two encodings"],
)
def test_text_that_does_not_decode_names_its_line_before_any_is_read(data, line):
    with pytest.raises(SarcasmError, match=f"input, line {line}: .*--encoding"):
        Lines(io.BytesIO(data), "input").peek()


def test_a_named_encoding_overrides_detection():
    assert [line.text for line in Lines(io.BytesIO("Привет\n".encode("cp1251")), "input", encoding="cp1251")] == [
        "Привет"
    ]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("step", [1, 8])
def test_a_pipe_is_read_as_it_arrives_also_when_it_starts_in_ascii(codec, step):
    pipe = Pipe(f"The bus is late\n{TEXT}".encode(codec), step)
    lines = stream_lines(pipe, "input")
    assert (next(lines), pipe.tell() < len(pipe.getvalue())) == ("The bus is late", True)
    assert list(lines) == LINES


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(SarcasmError, match="does not exist"):
        read_lines(tmp_path / "missing.txt")
    with pytest.raises(SarcasmError, match="is a folder"):
        read_lines(tmp_path)


def test_only_what_is_asked_for_is_read():
    stream = io.BytesIO(b"a line\n" * 100_000)
    assert next(stream_lines(stream, "input")) == "a line"
    assert stream.tell() < 100_000


@given(
    st.lists(line_texts, max_size=8),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.booleans(),
    st.integers(1, 40),
)
def test_no_line_is_lost_added_or_reordered(lines, end, codec, final_end, step):
    text = end.join(lines) + (end if lines and (final_end or not lines[-1]) else "")
    assert list(stream_lines(Trickle(text.encode(codec), step), "input")) == lines


@given(st.lists(st.binary(max_size=8) | st.sampled_from([b"\n", b"\r", b"\r\n"])), st.integers(4, 9))
def test_any_bytes_in_a_named_encoding_give_one_line_for_each_end(parts, step):
    data = b"clean start\n" + b"".join(parts) + b"."
    assert len(list(Lines(Pipe(data, step), "input", encoding="latin-1"))) == len(data.splitlines())


@given(st.lists(line_texts, max_size=8), st.integers(1, 12), st.integers(1, 40))
def test_a_line_over_the_limit_is_set_aside_whole(texts, limit, step):
    data = "".join(f"{text}\r\n" for text in texts).encode()
    lines = list(Lines(Trickle(data, step), "input", limit))
    assert ["".join(line.pieces()) for line in lines] == texts
    assert [line.overflow is not None for line in lines] == [len(text) > limit for text in texts]
    assert [line.number for line in lines] == list(range(1, len(texts) + 1))
