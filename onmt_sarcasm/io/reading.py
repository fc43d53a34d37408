"""Reading lines of text as people save them, in any common encoding and with any line ends."""

import codecs
import io
import re
import sys
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path
from typing import IO, NamedTuple

import chardet

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.binary import refuse_binary

MARK = "\ufeff"

_ENCODINGS = (
    "ascii",
    "cp1252",
    "utf-8",
    "utf-8-sig",
    *(f"utf-{n}{end}" for n in (16, 32) for end in ("", "-le", "-be")),
)
# How much of a file decides its encoding. A pipe has to be answered, so its first bytes decide.
_SAMPLE = 1 << 23
_CHUNK = 1 << 16
_LONGEST_MARK = 4
_LINE_END = re.compile("(\r\n|\r|\n)")
_AS_UTF_8 = "Mend the line and save the file as UTF-8. generate, interpret and dialogue also take --encoding NAME."


class Line(NamedTuple):
    """A line and its end. One over the reader's limit has no ``text``: it waits on disk, in ``overflow``."""

    number: int
    text: str
    end: str
    overflow: IO[str] | None = None

    def start(self) -> str:
        """Return the line or, of an overflow, its first part."""
        if self.overflow is None:
            return self.text
        self.overflow.seek(0)
        return self.overflow.read(_CHUNK)

    def pieces(self) -> Iterator[str]:
        """Yield the line without its end, in parts that fit in memory. An overflow can be read once."""
        if self.overflow is None:
            yield self.text
            return
        with self.overflow as file:
            file.seek(0)
            while piece := file.read(_CHUNK):
                yield piece


class Lines:
    """The lines of a stream, read only as far as they are asked for. Only LF, CRLF and CR end a line."""

    def __init__(self, stream: IO[bytes], name: str, limit: int = sys.maxsize, encoding: str | None = None) -> None:
        self.name = name
        self.encoding = encoding or "utf-8"
        self._told = encoding is not None
        self._ready: deque[Line] = deque()
        self._arrivals = _split(self._read(stream), limit)

    def __iter__(self) -> Iterator[Line]:
        while self.peek():
            yield self._ready.popleft()

    def peek(self, ahead: int = 0) -> Line | None:
        """Return the line that many past the next one, without taking it, or None past the last."""
        while len(self._ready) <= ahead:
            if (lines := next(self._arrivals, None)) is None:
                return None
            self._ready.extend(lines)
        return self._ready[ahead]

    def take(self, count: int) -> list[Line]:
        """Remove and return the next ``count`` lines, which ``peek`` has seen."""
        return [self._ready.popleft() for _ in range(count)]

    def ready(self) -> bool:
        """Say whether the next line has arrived, so that taking it cannot mean waiting."""
        return bool(self._ready)

    def _read(self, stream: IO[bytes]) -> Iterator[str]:
        read = getattr(stream, "read1", stream.read)
        if stream.seekable():
            start = stream.tell()
            self._detect(stream.read(_SAMPLE))
            stream.seek(start)
            deque(self._decode(iter(partial(read, _CHUNK), b"")), 0)  # A bad byte is found before any work is done.
            stream.seek(start)
            first = b""
        else:
            first = read(_CHUNK)
            while len(first) < _LONGEST_MARK and not first.endswith(b"\n") and (more := read(_CHUNK)):
                first += more
            self._detect(first)
        yield from self._decode(chain([first], iter(partial(read, _CHUNK), b"")))

    def _detect(self, sample: bytes) -> None:
        if not self._told:
            found = chardet.detect(sample, max_bytes=_SAMPLE, include_encodings=_ENCODINGS)
            # chardet finds no encoding in text that has colour codes, or that starts as some file format does.
            self.encoding = "utf-8" if found["encoding"] in (None, "ascii") else codecs.lookup(found["encoding"]).name
        refuse_binary(sample, self.encoding, self.name)

    def _decode(self, chunks: Iterator[bytes]) -> Iterator[str]:
        # This holds back a final CR until it is known whether an LF follows.
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(self.encoding)(), translate=False)
        number = 1
        try:
            for chunk in chunks:
                text = decoder.decode(chunk)
                number += len(_LINE_END.findall(text))
                yield text
            yield decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            number += len(_LINE_END.findall(error.object[: error.start].decode(self.encoding, "ignore")))
            raise SarcasmError(f"{self.name}, line {number}: this is not {self.encoding} text. {_AS_UTF_8}") from None


def _split(chunks: Iterator[str], limit: int) -> Iterator[list[Line]]:
    """Yield the lines that each chunk completes."""
    number, text, overflow = 1, "", None
    for chunk in chunks:
        lines = []
        parts = _LINE_END.split(chunk)
        for part, end in zip_longest(parts[0::2], parts[1::2]):
            # Files joined end to end have a byte-order mark at the start of each.
            text += part if text or overflow else part.removeprefix(MARK)
            if overflow or len(text) > limit:
                overflow = overflow or tempfile.TemporaryFile("w+", encoding="utf-8", newline="")  # noqa: SIM115
                overflow.write(text)
                text = ""
            if end:
                lines.append(Line(number, text, end, overflow))
                number, text, overflow = number + 1, "", None
        yield lines
    if text or overflow:
        yield [Line(number, text, "", overflow)]


@contextmanager
def open_lines(path: Path | None, limit: int = sys.maxsize, encoding: str | None = None) -> Iterator[Lines]:
    """Open a file, or standard input when ``path`` is None."""
    if path is None:
        yield Lines(sys.stdin.buffer, "standard input", limit, encoding)
        return
    if not path.exists():
        raise SarcasmError(f"{path} does not exist. Check the path.")
    if path.is_dir():
        raise SarcasmError(f"{path} is a folder. Name a text file with one sentence a line.")
    with path.open("rb") as file:
        yield Lines(file, str(path), limit, encoding)


def read_lines(path: Path) -> list[str]:
    """Return each line of a user's file, without its end. Blank lines keep their place."""
    with open_lines(path) as lines:
        return [line.text for line in lines]
