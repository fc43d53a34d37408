"""`generate`, `interpret`, `reply` and `detect`: records in, through a system in batches, results out."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO, Any

from onmt_sarcasm import systems
from onmt_sarcasm.base import System
from onmt_sarcasm.cli import arguments, resuming
from onmt_sarcasm.engines.embedded.vocabulary import DEVICES
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.documents import Document, Form, Record, Texts, write_json_lines, write_text
from onmt_sarcasm.io.forms import named_form, open_document
from onmt_sarcasm.io.journal import Journal, resumable_output
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.io.writing import Fields, stream_status

_REASONS_SHOWN = 5
_FORMATS = {"text": Form.TEXT, "jsonl": Form.JSON_LINES}

Answer = tuple[Record, Result]


def configure(command: argparse.ArgumentParser) -> None:
    command.set_defaults(run=rewrite, trope=None, tone=None)
    add = command.add_argument
    add("text", nargs="*", metavar="TEXT", help="each in quotes; with none, -i or standard input is read")
    add("-i", "--input", type=arguments.file, metavar="FILE", help="text, one input a line, or a table with --column")
    add("-o", "--output", type=arguments.file, metavar="FILE", help="write here, whole or not at all")
    add("--resume", action="store_true", help="go on with a run to the same -o that was stopped")
    add("--column", metavar="NAME", help="the column to rewrite in a CSV, TSV, Excel or JSON Lines file")
    add("--sheet", metavar="NAME", help="the Excel sheet, if several have that column")
    add("--encoding", type=arguments.encoding, metavar="NAME", help="the input's, such as cp1251 (default: detect it)")
    add("--system", metavar="NAME", help="see `systems` (default: rewriter, or few_shot with --base-url)")
    add("--model", metavar="DIR", help="your own weights, in place of the shipped ones; or a chat model's name")
    add("-n", type=arguments.count, default=1, metavar="K", help="up to K different outputs for each input")
    add("--seed", type=int, default=0, metavar="N", help="the same input and seed give the same output")
    add("--format", choices=["text", "jsonl"], help="default: the form of the input")
    add("--trace", action="store_true", help="show each stage (on standard error, in text format)")
    add("--no-decline", action="store_true", help="take every text, grave subjects too, for research")
    arguments.add_chat(command)


def configure_generate(command: argparse.ArgumentParser) -> None:
    configure(command)
    command.add_argument("--trope", type=arguments.names, metavar="NAME[,NAME]", help=f"of {', '.join(DEVICES)}")
    arguments.add_tone(command)


def configure_reply(command: argparse.ArgumentParser) -> None:
    configure(command)
    arguments.add_tone(command)


def rewrite(args: argparse.Namespace) -> int:
    """Run the command and return its exit status."""
    args.system = systems.chosen(args.system, args.base_url)
    with _open_input(args) as document:
        form = _FORMATS.get(args.format, document.form)
        _check_name(args.output, form)
        if args.output and form is document.form:
            document.check_name(args.output)
        settings = partial(resuming.settings, args, args.input, free=arguments.FREE)
        with resumable_output(args.output, _input_status(args), settings, args.resume) as (output, journal):
            system = systems.load(args.system, model=args.model, decline=not args.no_decline, **arguments.chat(args))
            run = partial(getattr(system, args.command), seed=args.seed, n=args.n)
            run = partial(run, tropes=args.trope) if args.trope else run
            run = partial(run, tone=args.tone) if args.tone else run
            answers: Iterable[Answer] = _answers(document, run, system, output, journal)
            traced = args.trace and form is Form.TEXT
            bar = sys.stderr.isatty() and not (output.isatty() or traced)
            report = _Report(document.unit, reasons=args.format != "jsonl", trace=traced, hold=bar)
            answers = report.watch(_with_bar(answers, document, args.input) if bar else answers)
            fields = Fields(args.n, args.trace, probability=args.command == "detect")
            if form is document.form:
                document.write(answers, output, fields)
            elif form is Form.TEXT:
                write_text(answers, output)
            else:
                write_json_lines(answers, output, fields)
            output.flush()
    return report.finish()


def _open_input(args: argparse.Namespace) -> AbstractContextManager[Document[Any]]:
    if not args.text:
        return open_document(args.input, args.column, args.sheet, args.encoding)
    if args.input:
        raise SarcasmError("both TEXT and -i were given. Give one of them.")
    if args.column is not None or args.sheet is not None:
        raise SarcasmError("--column and --sheet are for a table, and TEXT was given. Name the file with -i.")
    return nullcontext(Texts(args.text))


def _input_status(args: argparse.Namespace) -> os.stat_result | None:
    if args.text:
        return None
    return args.input.stat() if args.input else stream_status(sys.stdin)


def _check_name(path: Path | None, form: Form) -> None:
    """Refuse to write one form under the name of another, which would not open or would open wrongly."""
    promised = named_form(path)
    if form is Form.WORKBOOK and path is None:
        raise SarcasmError("a workbook comes back as a workbook. Add -o FILE.xlsx, or --format text or jsonl.")
    if form is Form.JSON and path and path.suffix.lower() == ".json":
        return
    if promised not in (None, form):
        other = ", or add --format jsonl" if promised is Form.JSON_LINES else ""
        raise SarcasmError(f"the output is {form.value}, which {path} is no name for. Rename it{other}.")


def _answers(
    document: Document[Any],
    run: Callable[[list[str]], list[Result]],
    system: System,
    output: IO[bytes],
    journal: Journal,
) -> Iterator[Answer]:
    for batch in _batches(document, system.batch_size):
        texts = [record.text for record in batch if not record.problem]
        results = iter(journal.results(texts, partial(run, texts)))
        for record in batch:
            refusal = record.problem and Result(record.text, "", system.name, "failed", record.problem)
            yield record, refusal or next(results)
        output.flush()


def _batches(document: Document[Any], size: int) -> Iterator[list[Record]]:
    """Group the records that have arrived: whoever sends one line and waits gets its answer."""
    batch = []
    for record in document.records():
        batch.append(record)
        if len(batch) == size or not document.ready():
            yield batch
            batch = []
    if batch:
        yield batch


def _with_bar(answers: Iterable[Answer], document: Document[Any], path: Path | None) -> Iterable[Answer]:
    from onmt_sarcasm.progress import progress

    total = document.total
    if total is None and path and path.is_file():
        with path.open("rb") as file:
            total = sum(chunk.count(b"\n") for chunk in iter(partial(file.read, 1 << 20), b""))
    return progress(answers, f"{document.unit}s", total or None)


class _Report:
    """What goes to standard error. With ``hold``, it waits for the end, clear of the progress bar."""

    def __init__(self, unit: str, reasons: bool, trace: bool, hold: bool) -> None:
        self._unit, self._trace = unit, trace
        self._reasons_left = _REASONS_SHOWN if reasons else 0
        self._counts: Counter[str] = Counter()
        self._held: list[str] = []
        self._say = self._held.append if hold else _print

    def watch(self, answers: Iterable[Answer]) -> Iterator[Answer]:
        for record, result in answers:
            self._counts[result.status] += 1
            if record.warning:
                self._say(f"warning: {record.warning}.")
            if result.status in ("declined", "failed") and self._reasons_left:
                self._reasons_left -= 1
                self._say(f"{self._unit} {record.number} {result.status}: {result.reason}")
            if self._trace:
                for stage, value in result.trace.items():
                    self._say(f"{stage:>10}: {'(none)' if value is None else value}")
            yield record, result

    def finish(self) -> int:
        for message in self._held:
            _print(message)
        if others := [f"{count} {status}" for status, count in self._counts.items() if status != "ok"]:
            _print(f"{', '.join(others)} of {self._counts.total()} in all")
        return 1 if self._counts["failed"] else 0


def _print(message: str) -> None:
    print(message, file=sys.stderr)
