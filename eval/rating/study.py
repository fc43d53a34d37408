"""A study and its answers, in one SQLite file."""

import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from eval.rating.design import Item, Key, Rewrite, shuffled
from eval.rating.questions import QUESTIONS
from onmt_sarcasm.errors import SarcasmError, suggest
from onmt_sarcasm.io.files import atomic_file, check_version
from onmt_sarcasm.text.normalise import tidy

# Version 2 adds the table of raters that are models. A study stays at version 1 until it has one.
VERSION, _FIRST_VERSION = 2, 1
_MAX_NAME = 60
_BUSY_SECONDS = 30
_CURE = "Name a file made by `python -m eval.rating create`."
_SCHEMA = """
CREATE TABLE study (version INTEGER NOT NULL, questions TEXT, seed TEXT, synthetic INTEGER);
CREATE TABLE items (line INTEGER PRIMARY KEY, context TEXT NOT NULL, source TEXT NOT NULL);
CREATE TABLE rewrites (id TEXT PRIMARY KEY, line INTEGER NOT NULL REFERENCES items, text TEXT NOT NULL);
CREATE TABLE outputs (system TEXT NOT NULL, line INTEGER REFERENCES items, rewrite TEXT REFERENCES rewrites);
CREATE TABLE answers (
    rater TEXT NOT NULL,
    rewrite TEXT NOT NULL REFERENCES rewrites,
    question TEXT NOT NULL,
    value INTEGER NOT NULL,
    saved TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (rater, rewrite, question)
);
"""


class Answer(NamedTuple):
    rewrite: str
    question: str
    value: int


def create(path: Path, items: Sequence[Item], key: Key, questions: str, seed: int, synthetic: bool) -> None:
    if path.exists():
        raise SarcasmError(f"{path} already exists, and may hold answers. Choose another name.")
    if len(key) < 2 and any(question.kind == "rank" for question in QUESTIONS[questions]):
        raise SarcasmError(f"the '{questions}' questions rank systems. Give --hyp at least twice.")
    with atomic_file(path) as temporary, closing(sqlite3.connect(temporary)) as db, db:
        db.executescript(_SCHEMA)
        db.execute("INSERT INTO study VALUES (?, ?, ?, ?)", (_FIRST_VERSION, questions, str(seed), synthetic))
        for item in items:
            db.execute("INSERT INTO items VALUES (?, ?, ?)", (item.line, item.context, item.source))
            rows = [(rewrite.id, item.line, rewrite.text) for rewrite in item.rewrites]
            db.executemany("INSERT INTO rewrites VALUES (?, ?, ?)", rows)
        outputs = [(system, *output) for system, lines in key.items() for output in lines.items()]
        db.executemany("INSERT INTO outputs VALUES (?, ?, ?)", outputs)


class Study:
    """An open study, safe to share between threads. Only ``key`` reads the systems' names."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise SarcasmError(f"there is no file {path}. {_CURE}")
        self.path = path
        # SQLite's own waiting is a sleep and a retry, in which one of many threads can starve.
        self._turn = Lock()
        try:
            self._load()
        except sqlite3.Error as error:
            raise SarcasmError(f"{path} cannot be read as a study: {error}. {_CURE}") from None
        self._sizes = {rewrite.id: len(item.rewrites) for item in self.items for rewrite in item.rewrites}

    def _load(self) -> None:
        with self._transaction() as db:
            settings = dict(db.execute("SELECT * FROM study").fetchone() or {})
            check_version(settings, self.path, VERSION, _CURE)
            rewrites = defaultdict(list)
            for row in db.execute("SELECT * FROM rewrites ORDER BY text"):
                rewrites[row["line"]].append(Rewrite(row["id"], row["text"]))
            rows = db.execute("SELECT * FROM items ORDER BY line")
            self.items = [Item(**row, rewrites=tuple(rewrites[row["line"]])) for row in rows]
        self.questions = QUESTIONS[settings["questions"]]
        self.seed = int(settings["seed"])
        self.synthetic = bool(settings["synthetic"])

    @property
    def size(self) -> int:
        """The number of answers that each rater is asked for."""
        return sum(len(self.asked(item)) for item in self.items)

    @property
    def identity(self) -> str:
        """What raters are shown and asked, as a hash. It is the same for a copy of the file."""
        shown = (self.items, [question.name for question in self.questions], self.seed, self.synthetic)
        return hashlib.sha256(json.dumps(shown, default=asdict).encode()).hexdigest()

    def asked(self, item: Item) -> list[tuple[str, str]]:
        """Return the (rewrite, question) of each answer that an item needs."""
        questions = [question.name for question in self.questions if question.choices(len(item.rewrites))]
        return [(rewrite.id, name) for rewrite in item.rewrites for name in questions]

    def items_for(self, rater: str) -> list[Item]:
        return shuffled(self.items, self.seed, identify(rater))

    def answers(self, rater: str) -> dict[tuple[str, str], int]:
        """Return one rater's answers, by rewrite and question."""
        with self._transaction() as db:
            rows = db.execute("SELECT * FROM answers WHERE rater = ?", (identify(rater),))
            return {(row["rewrite"], row["question"]): row["value"] for row in rows}

    def raters(self) -> list[str]:
        return list(self.last_saved())

    def last_saved(self) -> dict[str, str]:
        with self._transaction() as db:
            return dict(db.execute("SELECT rater, MAX(saved) FROM answers GROUP BY rater ORDER BY rater").fetchall())

    def rename(self, old: str, new: str) -> None:
        """Give a rater's answers to another name, which may have answers too if none contradicts them."""
        old, new, models = self._known(old), identify(new), self.models()
        mine, theirs = self.answers(old), self.answers(new)
        if clashes := sum(theirs.get(slot, value) != value for slot, value in mine.items()):
            raise SarcasmError(f"'{old}' and '{new}' differ in {clashes} answers. Remove one of them, or keep both.")
        if theirs and (old in models) != (new in models):
            raise SarcasmError(f"only one of '{old}' and '{new}' is a model, so they cannot be joined. Keep both.")
        with self._transaction() as db:
            for table in ("answers", *["models"] * bool(models)):
                db.execute(f"UPDATE OR REPLACE {table} SET rater = ? WHERE rater = ?", (new, old))

    def remove(self, rater: str) -> None:
        rater, models = self._known(rater), self.models()
        with self._transaction() as db:
            for table in ("answers", *["models"] * bool(models)):
                db.execute(f"DELETE FROM {table} WHERE rater = ?", (rater,))

    def _known(self, rater: str) -> str:
        if (name := identify(rater)) not in (raters := self.raters()):
            raise SarcasmError(f"there is no rater '{name}'.{suggest(name, raters)} See `status` for their names.")
        return name

    def models(self) -> set[str]:
        """Return the raters that are models, not people."""
        with self._transaction() as db:
            if db.execute("SELECT version FROM study").fetchone()[0] == _FIRST_VERSION:
                return set()
            return {rater for (rater,) in db.execute("SELECT rater FROM models")}

    def key(self) -> Key:
        key: Key = {}
        with self._transaction() as db:
            for system, line, rewrite in db.execute("SELECT system, line, rewrite FROM outputs ORDER BY rowid"):
                key.setdefault(system, {})[line] = rewrite
        return key

    def check(self, answer: Answer) -> None:
        if answer.rewrite not in self._sizes:
            raise SarcasmError("that rewrite is not in this study. Check that this is the right study.")
        size = self._sizes[answer.rewrite]
        choices = next((one.choices(size) for one in self.questions if one.name == answer.question), None)
        if not choices:
            raise SarcasmError(f"'{answer.question}' is not asked about this rewrite. Leave it out.")
        if answer.value not in choices:
            raise SarcasmError(f"'{answer.question}' is {answer.value}. Choose from {choices[0]} to {choices[-1]}.")

    def save(self, rater: str, answers: Iterable[Answer], model: bool = False) -> None:
        """Store all of the answers or none, in place of earlier ones. On return they are on disk.

        ``model`` marks the rater as a model, for good.
        """
        rater = identify(rater)
        with self._transaction() as db:
            if model:
                db.execute("UPDATE study SET version = ?", (VERSION,))
                db.execute("CREATE TABLE IF NOT EXISTS models (rater TEXT PRIMARY KEY)")
                db.execute("REPLACE INTO models VALUES (?)", (rater,))
            for answer in answers:
                self.check(answer)
                db.execute(
                    "REPLACE INTO answers (rater, rewrite, question, value) VALUES (?, ?, ?, ?)",
                    (rater, *answer),
                )

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        uri = f"{self.path.resolve().as_uri()}?mode=rw"
        with self._turn, closing(sqlite3.connect(uri, uri=True, timeout=_BUSY_SECONDS)) as db, db:
            db.row_factory = sqlite3.Row
            db.execute("PRAGMA synchronous = FULL")
            yield db


def identify(rater: str) -> str:
    """Return the one form of a name, so that "R1" and " r1" are the same rater."""
    name = tidy(rater).casefold()
    if not 0 < len(name) <= _MAX_NAME:
        raise SarcasmError(f"the rater's name has {len(name)} characters. Give 1 to {_MAX_NAME}.")
    return name
