"""Answered calls on disk, in SQLite, each committed as it arrives."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import check_version

VERSION = 1
_APPLICATION = int.from_bytes(b"osdc")
_CURE = "Name another file for the cache, or check this one's permissions and the free space."


class Cache:
    """Several processes can share one file. It holds replies under hashes, and no prompt or API key."""

    def __init__(self, path: Path) -> None:
        self._path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._open() as database:
            database.execute("BEGIN IMMEDIATE")
            if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                database.execute("CREATE TABLE replies (key TEXT PRIMARY KEY, text TEXT, ending TEXT)")
                database.execute(f"PRAGMA application_id = {_APPLICATION}")
                database.execute(f"PRAGMA user_version = {VERSION}")
            owner, version = database.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
        check_version({"version": version} if owner == _APPLICATION else {}, path, VERSION, _CURE)

    def find(self, keys: Iterable[str]) -> dict[str, tuple[Any, ...]]:
        """Return the text and the ending stored under each key that has them."""
        with self._open() as database:
            query = "SELECT text, ending FROM replies WHERE key = ?"
            return {key: row for key in set(keys) for row in database.execute(query, [key])}

    def store(self, key: str, reply: tuple[str, str]) -> None:
        with self._open() as database:
            database.execute("INSERT OR IGNORE INTO replies VALUES (?, ?, ?)", [key, *reply])

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
                yield database
        except sqlite3.Error as error:
            raise SarcasmError(f"cannot use {self._path} as the cache: {error}. {_CURE}") from None
