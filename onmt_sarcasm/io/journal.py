"""The finished results of a run that writes a file, kept beside that file until it is whole."""

import glob
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import check_version
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.io.writing import naming_a_full_disk, open_output

VERSION = 1
SUFFIX = ".partial"


class Journal:
    """JSON Lines: the run's settings, and then each result. With no ``file`` it keeps nothing."""

    def __init__(self, file: IO[bytes] | None = None, path: Path = Path()) -> None:
        self._file, self._path = file, path
        self.kept = 0

    def results(self, inputs: Sequence[str], work: Callable[[], list[Result]]) -> list[Result]:
        """Return the next batch's results. A batch that was not kept whole is done again, as an unbroken run did it."""
        if self._file is None:
            return work()
        start, found = self._file.tell(), []
        with suppress(ValueError, TypeError, KeyError):
            for text in inputs:
                line = self._file.readline()
                record = json.loads(line if line.endswith(b"\n") else b"")
                if record.pop("given") != text:
                    raise _changed(self._path, "the input")
                found.append(Result(**record))
        if len(found) < len(inputs):
            self._file.truncate(self._file.seek(start))
            found = work()
            records = (asdict(result) | {"given": text} for text, result in zip(inputs, found, strict=True))
            _append(self._file, self._path, *records)
        elif any(result.trace.get("failure") == "unanswered" for result in found):  # The server may be back.
            found = work()
        self.kept += len(found)
        return found


@contextmanager
def resumable_output(
    path: Path | None, source: os.stat_result | None, settings: Callable[[], dict[str, Any]], resume: bool
) -> Iterator[tuple[IO[bytes], Journal]]:
    """As ``open_output``, with a journal. ``settings`` gives all that decides the output, by name."""
    # The output is checked first, and the journal goes last, once the output is in its place.
    with ExitStack() as last, open_output(path, source) as output:
        yield output, last.enter_context(_open_journal(path, settings, resume))


@contextmanager
def _open_journal(output: Path | None, settings: Callable[[], dict[str, Any]], resume: bool) -> Iterator[Journal]:
    if output is None or (output.exists() and not output.is_file()):
        if resume:
            raise SarcasmError("--resume goes on with a run that writes a file. Add that run's -o FILE.")
        yield Journal()
        return
    path, earlier = (output.with_name(f"{output.name}{SUFFIX}{end}") for end in ("", ".old"))
    header = json.loads(json.dumps({"version": VERSION, "settings": settings()}, default=str))
    _keep_the_longer(path, earlier, header, resume)
    if earlier.exists() and not resume:
        _say(f"warning: starting again. The stopped run's work is in {earlier}. Until this ends, --resume takes it up.")
    elif resume and not path.exists():
        _say(f"There is no {path} to go on from, so this run starts at the beginning.")
    for left_by_a_kill in output.parent.glob(f".{glob.escape(output.name)}.{'[0-9a-f]' * 8}.tmp"):
        left_by_a_kill.unlink()
    with naming_a_full_disk(output), path.open("r+b" if path.exists() else "w+b") as file:
        if (first := file.readline()).endswith(b"\n"):
            _check_header(first, header, path)
        else:
            file.truncate(file.seek(0))
            _append(file, path, header)
        journal, empty = Journal(file, path), file.tell()
        try:
            yield journal
        except BaseException:
            if path.stat().st_size <= empty:
                with suppress(OSError):
                    file.close()
                path.unlink()
            elif journal.kept:
                _say(
                    f"The finished results, {journal.kept:,}, are kept in {path}. Add --resume to the command to go on."
                )
            raise
    path.unlink()
    earlier.unlink(missing_ok=True)


def _keep_the_longer(path: Path, earlier: Path, header: dict[str, Any], resume: bool) -> None:
    """Set a journal aside for a run that starts again, or bring it back for one that resumes."""
    size, earlier_size = (own.stat().st_size if own.exists() else -1 for own in (path, earlier))
    if not resume and size > earlier_size:
        path.replace(earlier)
    elif not resume:
        path.unlink(missing_ok=True)
    elif earlier_size > size:
        with suppress(SarcasmError):
            with earlier.open("rb") as file:
                _check_header(file.readline(), header, earlier)
            earlier.replace(path)


def _check_header(line: bytes, header: dict[str, Any], path: Path) -> None:
    cure = "Run the command without --resume to start again."
    try:
        found = json.loads(line)
    except ValueError:
        found = None
    check_version(found, path, VERSION, cure)
    if changed := [name for name, value in header["settings"].items() if found["settings"].get(name) != value]:
        raise _changed(path, " and ".join(changed))


def _changed(path: Path, what: str) -> SarcasmError:
    return SarcasmError(
        f"{what} changed since the run in {path} stopped. Undo the change, or drop --resume to start again."
    )


def _append(file: IO[bytes], path: Path, *records: dict[str, Any]) -> None:
    with naming_a_full_disk(path):
        file.write("".join(f"{json.dumps(record, default=str)}\n" for record in records).encode())
        file.flush()


def _say(message: str) -> None:
    print(message, file=sys.stderr)
