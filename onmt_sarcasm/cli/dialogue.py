"""`onmt-sarcasm dialogue`: a file of dialogues in, one new turn each out."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from textwrap import indent

from onmt_sarcasm.cli import arguments, resuming
from onmt_sarcasm.dialogue.reading import Entry, read_entries
from onmt_sarcasm.dialogue.settings import DEFAULT_METHOD, METHODS, STYLES, Settings
from onmt_sarcasm.dialogue.turns import next_speaker
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.documents import Form
from onmt_sarcasm.io.forms import named_form
from onmt_sarcasm.io.journal import Journal, resumable_output
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.io.writing import Fields, as_json, as_text_line, stream_status, write_pieces
from onmt_sarcasm.text.normalise import tidy

_BATCH = 32


def configure(command: argparse.ArgumentParser) -> None:
    command.set_defaults(run=run)
    add = command.add_argument
    add(
        "file", type=arguments.file, metavar="FILE", help="JSON or JSON Lines of turns or messages; - is standard input"
    )
    add("--encoding", type=arguments.encoding, metavar="NAME", help="the input's, such as cp1251 (default: detect it)")
    add("--style", choices=STYLES, default=STYLES[0], help="of the new turn (default: %(default)s)")
    add("--method", choices=METHODS, default=DEFAULT_METHOD, help="default: %(default)s")
    add("--model", metavar="NAME", help=f"on Hugging Face, in a folder or on the server (default: {Settings.model})")
    add("--system", metavar="NAME", help="write with this, such as rewriter_large, in place of a chat method")
    add("--next-turn", action="store_true", help="write a sarcastic answer to the last turn, and leave that as it is")
    arguments.add_tone(command)
    arguments.add_chat(command)
    add("-o", "--output", type=arguments.file, metavar="FILE", help="write here, whole or not at all")
    add("--resume", action="store_true", help="go on with a run to the same -o that was stopped")
    add("--format", choices=["text", "jsonl"], help="default: text, unless -o ends in .jsonl")
    add("--trace", action="store_true", help="show hop one and the raw reply (on standard error, in text format)")
    add("--seed", type=int, default=0, metavar="N", help="another seed gives another sample")
    add("--no-decline", action="store_true", help="rewrite grave subjects too, for research")


def run(args: argparse.Namespace) -> int:
    """Run the command and return its exit status."""
    from onmt_sarcasm.progress import progress

    if args.next_turn and args.style != "sarcastic":
        raise SarcasmError("the next turn is always sarcastic. Drop --style or --next-turn.")
    entries = read_entries(args.file, args.encoding)
    promised = named_form(args.output)
    records = args.format == "jsonl" if args.format else promised is Form.JSON_LINES
    if promised not in (None, Form.JSON_LINES if records else Form.TEXT):
        raise SarcasmError(f"{args.output} is no name for this output. End it in .txt for text, or .jsonl for jsonl.")
    counts: Counter[str] = Counter()
    source = args.file.stat() if args.file else stream_status(sys.stdin)
    settings = partial(resuming.settings, args, args.file, free=arguments.FREE)
    with resumable_output(args.output, source, settings, args.resume) as (output, journal):
        results = zip(entries, _results(entries, args, journal), strict=True)
        for entry, result in results if output.isatty() else progress(results, "dialogues", len(entries)):
            counts[result.status] += 1
            _report(entry, result, args.trace and not records)
            write_pieces(output, [_record(entry, result, args) if records else as_text_line(result)], "\n")
            output.flush()
    if others := [f"{count} {status}" for status, count in counts.items() if status != "ok"]:
        _say(f"{', '.join(others)} of {counts.total()} in all")
    return 1 if counts["failed"] else 0


def _results(entries: Sequence[Entry], args: argparse.Namespace, journal: Journal) -> Iterator[Result]:
    from onmt_sarcasm.dialogue.rewriter import DialogueRewriter

    rewriter = DialogueRewriter(args.model, decline=not args.no_decline, system=args.system, **arguments.chat(args))
    write = rewriter.reply if args.next_turn else partial(rewriter.rewrite, style=args.style)
    size = max(_BATCH, 4 * (args.concurrency or 0))
    for start in range(0, len(entries), size):
        batch = entries[start : start + size]
        dialogues = [[turn._asdict() for turn in entry.dialogue] for entry in batch if entry.dialogue]
        work = partial(write, dialogues, method=args.method, seed=args.seed, tone=args.tone)
        made = iter(journal.results(list(map(as_json, dialogues)), work))
        for entry in batch:
            if entry.dialogue:
                yield next(made)
            elif entry.problem:
                yield Result(entry.source, "", args.method, "failed", entry.problem)
            else:
                yield Result(entry.source, "", args.method, "blank", "the line is blank")


def _record(entry: Entry, result: Result, args: argparse.Namespace) -> str:
    record = {"input": result.input, "output": result.output, "system": result.system}
    speaker = None
    if entry.dialogue:
        speaker = next_speaker(entry.dialogue) if args.next_turn else entry.dialogue[-1].speaker
    more = {"line": entry.line, "id": entry.id, "speaker": speaker, "notice": result.trace.get("notice")}
    known = {name: value for name, value in more.items() if value is not None}
    return as_json(record | Fields(trace=args.trace).values(result) | known)


def _report(entry: Entry, result: Result, trace: bool) -> None:
    where = f"line {entry.line}" + ("" if entry.id is None else f" ({tidy(str(entry.id))})")
    if result.status in ("declined", "failed"):
        _say(f"{where} {result.status}: {result.reason}")
    if notice := result.trace.get("notice"):
        _say(f"{where}: {notice}")
    for stage in ("analysis", "reply"):
        if trace and stage in result.trace:
            lines = "\n".join(map(tidy, result.trace[stage].splitlines()))
            _say(f"{where} {stage}:\n{indent(lines, '  ')}")


def _say(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(message, file=sys.stderr)
