"""Reading the files that a user wants scored."""

import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.documents import Form
from onmt_sarcasm.io.forms import named_form
from onmt_sarcasm.io.reading import read_lines
from onmt_sarcasm.io.result import Status
from onmt_sarcasm.text.normalise import tidy


def read_outputs(path: Path, wanted: int | None = None) -> list[str]:
    """Read one output a line, as text or as the JSON Lines of `generate`, where a line that is not ok is empty.

    Among records, a blank line is passed over, unless it holds a place in just as many lines as are ``wanted``.
    """
    lines = read_lines(path)
    records = {number: _record(line) for number, line in enumerate(lines, 1) if line.strip()}
    if not any(records.values()) and named_form(path) is not Form.JSON_LINES:
        if tabbed := [number for number, line in enumerate(lines, 1) if "\t" in line.strip()]:
            note = "so it is scored whole. If that parts alternatives, keep only the first"
            print(f"warning: line {tabbed[0]} of {path} has a tab, {note}.", file=sys.stderr)
        return lines
    outputs = {}
    for number, record in records.items():
        if not record or not isinstance(record.get("output"), str):
            raise SarcasmError(
                f"{path} is JSON Lines, but line {number} is not a JSON object with a text as its 'output'. "
                "Mend that line, or give one plain output a line."
            )
        # A record that had these names already gets `generate`'s with a suffix, after them.
        *_, suffix = (found[1] for key in record if (found := re.fullmatch(r"output(_\d+|)", key)))
        suffix = suffix if f"status{suffix}" in record else ""
        if (status := tidy(str(record.get(f"status{suffix}", "ok"))).casefold()) not in get_args(Status):
            known = ", ".join(get_args(Status))
            raise SarcasmError(f"line {number} of {path} has the status '{status}'. Use {known}, or leave it out.")
        outputs[number] = str(record[f"output{suffix}"]) if status == "ok" else ""
    return [outputs.get(n + 1, "") for n in range(wanted)] if wanted == max(outputs, default=0) else [*outputs.values()]


def _record(line: str) -> dict[str, Any] | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def aligned(lines: list[str], path: Path, sources: list[str], source_path: Path | str) -> list[str]:
    """Return ``lines``, less any blank ones that an editor left after the last."""
    if len(lines) < len(sources) or any(map(str.strip, lines[len(sources) :])):
        raise SarcasmError(
            f"{path} has {len(lines)} lines and {source_path} has {len(sources)}. "
            "Give one line for each input, and leave a line empty where there is no text."
        )
    return lines[: len(sources)]


def read_sources(path: Path) -> list[str]:
    sources = read_lines(path)
    while sources and not sources[-1].strip():
        sources.pop()
    if not sources:
        raise SarcasmError(f"{path} holds no text. Give it one input a line.")
    return sources


def by_line(columns: list[list[str]]) -> list[list[str]]:
    """Turn a list of reference files into each line's references. Tabs part several, and a blank one is none."""
    return [[text for line in own for text in line.split("\t") if text.strip()] for own in zip(*columns, strict=True)]


def read_references(paths: Iterable[Path], sources: list[str], source_path: Path) -> list[list[str]]:
    references = by_line([aligned(read_lines(path), path, sources, source_path) for path in paths])
    if references and not any(references):
        raise SarcasmError("every line of the references is blank. Fill them in, or drop --ref.")
    return references


def named_files(arguments: Iterable[str]) -> list[tuple[str, Path]]:
    """Split each NAME=FILE at its first equals sign."""
    named = []
    for argument in arguments:
        name, _, file = argument.partition("=")
        if not tidy(name) or not file:
            raise SarcasmError(f"'{argument}' is not NAME=FILE. Write it as mine=outputs.txt.")
        named.append((tidy(name), Path(file).expanduser()))
    return named
