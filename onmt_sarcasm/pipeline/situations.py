"""The gazetteer's file: a version line, then a situation, its score and its count on each line.

Version 2 has the same lines as version 1. It marks a model whose synthesizer expects only strong matches, and the
outline of `stages.contrast`.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import check_version, write_lines
from onmt_sarcasm.io.reading import read_lines

VERSION = 2
_HEADER = re.compile(r"# onmt-sarcasm gazetteer, version (\d+)")
_CURE = "Build it with `make gazetteer`, or restore the shipped one with `git checkout`."


def write_situations(path: Path, rows: Iterable[tuple[str, float, int]]) -> None:
    lines = (f"{phrase}\t{score:.3f}\t{count}" for phrase, score, count in rows)
    write_lines(path, [f"# onmt-sarcasm gazetteer, version {VERSION}", *lines])


def read_situations(path: Path) -> list[str]:
    return read_gazetteer(path)[1]


def read_gazetteer(path: Path) -> tuple[int, list[str]]:
    """Return the version and the situations."""
    if not path.is_file():
        raise SarcasmError(f"the gazetteer {path} is missing. {_CURE}")
    lines = [line.strip() for line in read_lines(path) if line.strip()]
    header = _HEADER.fullmatch(lines[0]) if lines else None
    if len(lines) <= bool(header):
        raise SarcasmError(f"the gazetteer {path} is empty. {_CURE}")
    version = int(header[1]) if header else 0
    check_version(header and {"version": version}, path, VERSION, _CURE)
    return version, [line.partition("\t")[0].strip() for line in lines[1:]]
