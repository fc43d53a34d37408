"""`finetune`: tuning the default system on a user's own pairs."""

import argparse
import shlex
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from onmt_sarcasm.cli import arguments
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.documents import Document
from onmt_sarcasm.io.forms import open_document
from onmt_sarcasm.text.normalise import tidy

COLUMNS = ("literal", "sarcastic")
FEWEST_PAIRS, MOST_PAIRS = 10, 50_000
_NEEDS = ("torch", "transformers", "onnx")
_CURE = 'Install onmt-sarcasm again with its extra, as in `pip install ".[finetune]"`.'


def configure(command: argparse.ArgumentParser) -> None:
    command.set_defaults(run=run)
    add = command.add_argument
    add("--pairs", type=Path, required=True, metavar="FILE", help="a table with the columns literal and sarcastic")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the new model's folder, for --model")
    add("--sheet", metavar="NAME", help="the Excel sheet, if several have those columns")
    add("--encoding", type=arguments.encoding, metavar="NAME", help="the table's, such as cp1251 (default: detect it)")
    add("--model", type=Path, metavar="DIR", help="start from this model, not the shipped one")
    add("--epochs", type=arguments.count, metavar="K", help="passes over the pairs (default: more if they are few)")
    add("--seed", type=int, default=0, metavar="N", help="chooses the order and the pairs that are held out")


def _cells(document: Document[Any], path: Path) -> Iterator[tuple[str, str]]:
    """Yield the place and the text of each cell."""
    for count, record in enumerate(document.records()):
        place = f"{path}, {document.unit} {record.number}"
        if record.problem:
            raise SarcasmError(f"{place}: {record.problem}.")
        if count == MOST_PAIRS:
            raise SarcasmError(f"{path} has over {MOST_PAIRS:,} rows. Give a sample of them.")
        yield place, tidy(record.text)


def read_pairs(path: Path, sheet: str | None = None, encoding: str | None = None) -> list[tuple[str, str]]:
    if not path.is_file():  # Each column is read in a pass of its own, which a pipe does not allow.
        raise SarcasmError(f"{path} is not a file. Name a CSV, TSV, Excel or JSON Lines file with --pairs.")
    columns, pairs = [], []
    for name in COLUMNS:
        with open_document(path, name, sheet, encoding) as document:
            columns.append(dict(_cells(document, path)))
            sheet = document.sheet
    for place in columns[0] | columns[1]:
        literal, sarcastic = (column.get(place) for column in columns)
        if literal and sarcastic:
            pairs.append((literal, sarcastic))
        elif literal or sarcastic:
            raise SarcasmError(f"{place} has no {COLUMNS[bool(literal)]} text. Fill it in, or delete the row.")
    if (count := len(dict(pairs))) < FEWEST_PAIRS:
        raise SarcasmError(f"{path} has {count} different literal texts. Give at least {FEWEST_PAIRS}.")
    return pairs


def _check_folder(folder: Path) -> None:
    """The folder is replaced whole, so it may hold nothing but an earlier model."""
    from onmt_sarcasm.engines.embedded.model import FILES, MANIFEST, SHIPPED

    if folder.resolve() == SHIPPED.resolve():
        raise SarcasmError(f"{folder} holds the shipped model. Give -o another folder.")
    if folder.exists():
        others = {path.name for path in folder.iterdir()} - {MANIFEST, *FILES} if folder.is_dir() else {folder.name}
        if others:
            raise SarcasmError(
                f"{folder} is not a model's folder, and {min(others)} would be lost. Give -o a new name."
            )


def run(args: argparse.Namespace) -> int:
    _check_folder(args.output)
    pairs = read_pairs(args.pairs, args.sheet, args.encoding)
    if missing := [module for module in _NEEDS if find_spec(module) is None]:
        raise SarcasmError(f"finetune needs {', '.join(missing)}, which this install lacks. {_CURE}")
    from onmt_sarcasm.training.rewriter.finetune import finetune

    report = finetune(pairs, args.model, args.output.resolve(), args.epochs, args.seed)
    print(f"Learnt from {report.learnt} pairs in {report.steps} steps, and held out {report.held_out}.")
    print(
        f"Perplexity of the held-out sarcasm (lower is better): {report.before:.2f} before, {report.after:.2f} after."
    )
    print(f"Use it with: onmt-sarcasm generate --model {shlex.quote(str(args.output))} TEXT")
    return 0
