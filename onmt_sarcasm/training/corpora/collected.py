"""The collections of sarcastic and plain texts behind corpora S and T. Texts come back as published, uncleaned."""

import csv
from collections.abc import Callable, Collection, Iterable
from functools import cache

from onmt_sarcasm.errors import SarcasmError, suggest
from onmt_sarcasm.training.corpora import datasets
from onmt_sarcasm.training.corpora.sources import fetch

Labelled = Iterable[tuple[str, bool]]


def _rows(name: str, text: str, label: str, delimiter: str = ",") -> Labelled:
    with fetch(name).open(encoding="utf-8", newline="") as file:
        return [(row[text], row[label] == "1") for row in csv.DictReader(file, delimiter=delimiter)]


def _sarc_comments() -> Labelled:
    yield from _rows("sarc_comments.test", "comment", "label")
    for split in ("train", "valid"):
        texts, labels = (datasets.lines(f"sarc_comments.{split}.{side}") for side in ("texts", "labels"))
        yield from zip(texts, (label == "1" for label in labels), strict=True)


def _sarc_users() -> Labelled:
    for part in ("politics_train", "politics_test", "main"):
        rows = (line.split(" ", 3) for line in datasets.lines(f"sarc_users.{part}"))
        yield from ((row[3], row[1] == "1") for row in rows if len(row) == 4)


def _dos_santos() -> Labelled:
    for part in (1, 2):
        rows = (line.rpartition("\t\t") for line in datasets.lines(f"dos_santos.{part}"))
        yield from ((text, label == "1") for text, _, label in rows if label in ("0", "1"))


def _tran() -> Labelled:
    """A record's first field is the sarcastic tweet. The others hold its date, and any tweet that it answers."""
    return [(record.partition("\x1f")[0], True) for record in fetch("tran").read_text(encoding="utf-8").split("\x1e")]


COLLECTIONS: dict[str, Callable[[], Labelled]] = {
    "cliche": lambda: [(text, True) for text in datasets.cliche()],
    "ghosh_veale": lambda: datasets.ghosh_veale("train"),
    "kaggle": lambda: [row for split in ("train", "test") for row in _rows(f"kaggle.{split}", "tweets", "labels")],
    "dos_santos": _dos_santos,
    "ptacek": lambda: _rows("ptacek", "text", "sarcasm_label"),
    "tran": _tran,
    "sarc_comments": _sarc_comments,
    "sarc_users": _sarc_users,
    "sarc_replies": lambda: _rows("sarc_replies", "reply", "sarcasm", "\t"),
}


@cache
def read_collection(name: str) -> list[tuple[str, bool]]:
    """Return (text, is sarcastic) for each of its texts."""
    try:
        return list(COLLECTIONS[name]())
    except SarcasmError as error:
        raise SarcasmError(
            f"the collection '{name}' cannot be read: {error} "
            f"If it has gone for good, go on without it: CORPUS_FLAGS='--without {name}'."
        ) from None


def collected(sarcastic: bool, without: Collection[str] = ()) -> list[str]:
    """Return the sarcastic or else the plain texts of every collection that is not left out."""
    for name in without:
        if name not in COLLECTIONS:
            hint = suggest(name, COLLECTIONS)
            raise SarcasmError(f"there is no collection '{name}'.{hint} Choose from: {', '.join(COLLECTIONS)}.")
    kept = (name for name in COLLECTIONS if name not in without)
    return [text for name in kept for text, label in read_collection(name) if label == sarcastic]
