"""Reading the files that a user wants scored."""

import json
from collections.abc import Iterable
from pathlib import Path

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.reading import read_lines
from onmt_sarcasm.text.normalise import tidy


def read_outputs(path: Path) -> list[str]:
    """Read one output a line, as text or as the JSON Lines of `generate`, where a line that is not ok is empty."""
    lines = read_lines(path)
    try:
        records = [json.loads(line) for line in lines]
    except (ValueError, RecursionError):
        return lines
    if all(isinstance(record, dict) and isinstance(record.get("output"), str) for record in records):
        return [record["output"] if record.get("status", "ok") == "ok" else "" for record in records]
    return lines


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
    """Turn a list of reference files into each line's references. A blank one is no reference."""
    return [[text for text in own if text.strip()] or [""] for own in zip(*columns, strict=True)]


def read_references(paths: Iterable[Path], sources: list[str], source_path: Path) -> list[list[str]]:
    return by_line([aligned(read_lines(path), path, sources, source_path) for path in paths])


def named_files(arguments: Iterable[str]) -> list[tuple[str, Path]]:
    """Split each NAME=FILE at its first equals sign."""
    named = []
    for argument in arguments:
        name, _, file = argument.partition("=")
        if not tidy(name) or not file:
            raise SarcasmError(f"'{argument}' is not NAME=FILE. Write it as mine=outputs.txt.")
        named.append((tidy(name), Path(file).expanduser()))
    return named
