"""A result as a line of text, as JSON or as cells, and the file that it goes to."""

import codecs
import errno
import json
import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import atomic_file
from onmt_sarcasm.io.result import Result

_BREAK = re.compile("[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")
# JSON allows these bare, but some readers split lines at them.
_JSON_BREAK = re.compile("[\x85\u2028\u2029]")


@dataclass(frozen=True)
class Fields:
    """Which parts of a result were asked for."""

    n: int = 1
    trace: bool = False
    probability: bool = False

    def values(self, result: Result) -> dict[str, Any]:
        """Return the fields that a result adds to a JSON object."""
        values: dict[str, Any] = {"output": result.output, "status": result.status}
        if result.status != "ok":
            values["reason"] = result.reason
        if self.probability:
            values["probability"] = result.probability
        if self.n > 1:
            values["alternatives"] = result.alternatives
        if self.trace:
            values["trace"] = result.trace
        return values

    def keys(self) -> list[str]:
        """Return every name that ``values`` can use."""
        return list(self.values(Result("", "", "", "failed")))

    def columns(self) -> list[str]:
        alternatives = [f"alternative_{rank}" for rank in range(1, self.n)]
        return [
            "output",
            "status",
            "reason",
            *["probability"] * self.probability,
            *alternatives,
            *["trace"] * self.trace,
        ]

    def cells(self, result: Result) -> list[str]:
        """Return one cell for each of ``columns``."""
        alternatives = (result.alternatives + [""] * self.n)[: self.n - 1]
        trace = [as_json(result.trace)] if self.trace else []
        probability = ["" if result.probability is None else str(result.probability)] * self.probability
        return [result.output, result.status, result.reason or "", *probability, *alternatives, *trace]


def as_json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return _JSON_BREAK.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def as_text_line(result: Result) -> str:
    """Return the outputs with tabs between them, or the input of a result that is not ok."""
    if result.status != "ok":
        return re.sub("\r\n|\r|\n", " ", result.input)
    return "\t".join(_BREAK.sub(" ", text) for text in [result.output, *result.alternatives])


def as_json_line(source: Iterable[str], result: Result, fields: Fields) -> Iterator[str]:
    """Yield a result's JSON record in pieces. So comes ``source``, its input, which can outgrow memory."""
    yield '{"input": "'
    yield from (as_json(piece)[1:-1] for piece in source)
    yield '", ' + as_json({"output": result.output, "system": result.system} | fields.values(result))[1:]


def encoder(encoding: str) -> codecs.IncrementalEncoder:
    """Return an encoder that writes a character which the encoding lacks as a backslash escape."""
    return codecs.getincrementalencoder(encoding)("backslashreplace")


def write_pieces(
    output: IO[bytes], pieces: Iterable[str], end: str, encoding: codecs.IncrementalEncoder | None = None
) -> None:
    encode = (encoding or encoder("utf-8")).encode
    output.writelines(map(encode, pieces))
    output.write(encode(end))


@contextmanager
def open_output(path: Path | None, source: os.stat_result | None) -> Iterator[IO[bytes]]:
    """Yield standard output, or a file that takes the place of ``path`` once it is whole.

    ``source`` is the input's file status. Whatever could stop the writing is checked now, before any work.
    """
    if path is None:
        if _same_file(source, stream_status(sys.stdout)):
            raise SarcasmError("standard output goes to the input file. Send it to another file.")
        with naming_a_full_disk("standard output"):
            yield sys.stdout.buffer
        return
    if path.is_dir():
        raise SarcasmError(f"{path} is a folder. Give -o a file name.")
    if path.exists() and _same_file(source, path.stat()):
        raise SarcasmError(f"-o would overwrite the input, {path}. Choose another name.")
    with naming_a_full_disk(path), ExitStack() as stack:
        try:
            file = _open_file(path, stack)
        except OSError as error:
            raise SarcasmError(
                f"cannot write {path}: {error.strerror}. Close it in other programs, or choose another place."
            ) from None
        yield file


@contextmanager
def naming_a_full_disk(name: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise SarcasmError(
            f"cannot write {name}: {error.strerror}. Free some space, or choose another place."
        ) from None


def stream_status(stream: IO[Any]) -> os.stat_result | None:
    """Return the file status of a standard stream, unless the caller has replaced it with one in memory."""
    try:
        return os.fstat(stream.fileno())
    except OSError:
        return None


def _same_file(one: os.stat_result | None, other: os.stat_result | None) -> bool:
    return bool(one and other and stat.S_ISREG(one.st_mode) and os.path.samestat(one, other))


def _open_file(path: Path, stack: ExitStack) -> IO[bytes]:
    if path.exists() and not path.is_file():  # A device or a pipe cannot be replaced, only written to.
        return stack.enter_context(path.open("wb"))
    if path.exists():
        path.open("r+b").close()  # Fails if the file is read-only, or open in Excel on Windows.
    return stack.enter_context(_staged(path.resolve()))


@contextmanager
def _staged(path: Path) -> Iterator[IO[bytes]]:
    """Yield a file with no name, of which a kill leaves nothing, and put a copy in place of ``path`` at the end."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=path.parent) as file:
        yield file
        file.seek(0)
        with atomic_file(path) as temporary, temporary.open("wb") as copy:
            if path.exists():
                shutil.copymode(path, temporary)
            shutil.copyfileobj(file, copy)
