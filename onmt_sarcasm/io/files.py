"""Writing files whole or not at all, and reading the versioned JSON that describes stored things."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from onmt_sarcasm.errors import SarcasmError


def _sibling(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces ``path`` once the block ends without an error."""
    temporary = _sibling(path)
    try:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder that replaces ``path`` once the block ends without an error."""
    temporary, old = _sibling(path), _sibling(path)
    temporary.mkdir()
    try:
        yield temporary
        if path.exists():
            path.rename(old)
        temporary.rename(path)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


def read_utf8_lines(path: Path) -> list[str]:
    """Return the lines of one of our own files. Users' files go through ``reading``."""
    with path.open(encoding="utf-8-sig") as file:
        return [line.removesuffix("\n") for line in file]


def write_text(path: Path, text: str) -> None:
    with atomic_file(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="\n")


def write_lines(path: Path, lines: Iterable[str]) -> None:
    write_text(path, "".join(f"{line}\n" for line in lines))


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_version(record: Any, path: Path, version: int, cure: str) -> None:
    """Refuse a stored record that has no ``version`` field, or a later one than this release reads."""
    found = record.get("version") if isinstance(record, dict) else None
    if not isinstance(found, int):
        raise SarcasmError(f"{path} is damaged or is not ours: it has no format version. {cure}")
    if found > version:
        raise SarcasmError(
            f"{path} has format version {found}, and this release reads up to {version}. Upgrade onmt-sarcasm."
        )


def read_versioned_json(path: Path, version: int, cure: str) -> dict[str, Any]:
    try:
        record: dict[str, Any] = json.loads(path.read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        raise SarcasmError(f"{path} is missing. {cure}") from None
    except ValueError:
        raise SarcasmError(f"{path} is damaged: it is not valid JSON. {cure}") from None
    check_version(record, path, version, cure)
    return record
