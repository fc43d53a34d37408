"""What every form of input has in common: records come out of it, and results go back in."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import IO, Generic, TypeVar

from onmt_sarcasm.io.reading import Line, Lines
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.io.writing import Fields, as_json_line, as_text_line, write_pieces

MAX_RECORD = 10_000_000
TOO_LARGE = f"the line has over {MAX_RECORD:,} characters; split it, or check the file's line ends"


class Form(Enum):
    TEXT = "plain text"
    DELIMITED = "CSV or TSV"
    JSON_LINES = "JSON Lines"
    JSON = "a JSON list"
    WORKBOOK = "an Excel workbook"


@dataclass(frozen=True, kw_only=True)
class Record:
    """One text and its line or row number. With a ``problem``, it fails without reaching a system.

    A ``warning`` says that it may not be what the user meant. ``scalar`` is a JSON number or truth value that
    stands in the text's place.
    """

    number: int
    text: str = ""
    problem: str | None = None
    warning: str | None = None
    oversized: Line | None = None
    scalar: str | None = None


R = TypeVar("R", bound=Record)


class Document(ABC, Generic[R]):
    """An input. ``write`` takes the records of ``records``, in order, each with its result."""

    form: Form
    unit = "line"
    total: int | None = None
    sheet: str | None = None
    # What stands above a table's header.
    title = ""

    @abstractmethod
    def records(self) -> Iterator[R]: ...

    @abstractmethod
    def write(self, answers: Iterable[tuple[R, Result]], output: IO[bytes], fields: Fields) -> None:
        """Write the document back in its own form, with the results."""

    def check_name(self, path: Path) -> None:
        """Refuse a name for its output that its form alone would allow."""
        return

    def ready(self) -> bool:
        """Say whether the next record can be had without waiting for input."""
        return True


class Texts(Document[Record]):
    """Texts given on the command line."""

    form = Form.TEXT

    def __init__(self, texts: Sequence[str]) -> None:
        # Under an ASCII locale, Python hands over the bytes of other characters undecoded.
        self._texts = [text.encode(errors="surrogateescape").decode(errors="replace") for text in texts]

    def records(self) -> Iterator[Record]:
        return (Record(number=number, text=text) for number, text in enumerate(self._texts, 1))

    def write(self, answers: Iterable[tuple[Record, Result]], output: IO[bytes], fields: Fields) -> None:
        write_text(answers, output)


class LineDocument(Document[R]):
    """A document that streams from a text file."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines

    def ready(self) -> bool:
        return self._lines.ready()


class PlainText(LineDocument[Record]):
    """One text a line."""

    form = Form.TEXT

    def records(self) -> Iterator[Record]:
        for line in self._lines:
            if line.overflow:
                yield Record(number=line.number, problem=TOO_LARGE, oversized=line)
            else:
                yield Record(number=line.number, text=line.text)

    def write(self, answers: Iterable[tuple[Record, Result]], output: IO[bytes], fields: Fields) -> None:
        write_text(answers, output)


def write_text(answers: Iterable[tuple[Record, Result]], output: IO[bytes]) -> None:
    for record, result in answers:
        write_pieces(output, record.oversized.pieces() if record.oversized else [as_text_line(result)], "\n")


def write_json_lines(answers: Iterable[tuple[Record, Result]], output: IO[bytes], fields: Fields) -> None:
    for record, result in answers:
        source = record.oversized.pieces() if record.oversized else [result.input]
        write_pieces(output, as_json_line(source, result, fields), "\n")
