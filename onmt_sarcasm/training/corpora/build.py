"""`make corpora`: clean P, N and S alike, split them, and report what each step dropped."""

import argparse
import hashlib
import math
import re
import sys
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from onmt_sarcasm.errors import SarcasmError, run_command
from onmt_sarcasm.io.files import atomic_folder, write_json, write_lines
from onmt_sarcasm.io.vocabulary import write_vocabulary
from onmt_sarcasm.progress import progress
from onmt_sarcasm.text.normalise import normalise
from onmt_sarcasm.text.offensive import has_slur
from onmt_sarcasm.training.corpora import datasets
from onmt_sarcasm.training.corpora.cleaning import clean_tweet
from onmt_sarcasm.training.corpora.collected import COLLECTIONS, collected
from onmt_sarcasm.training.corpora.overlap import OverlapFilter, cells, held_out
from onmt_sarcasm.training.corpora.own import Own

MAX_WORDS = 30
MIN_SENTENCES = 10
_OVERLAP, _SHARED = "near copy of held-out text", "in two corpora"
_CURES = {
    "over": "Lift the limit with CORPUS_FLAGS='--max-words 0'.",
    _OVERLAP: "They are test or judge data. CORPUS_FLAGS=--keep-overlap keeps them, and voids our scores.",
    _SHARED: "Give each corpus its own sentences.",
}

# P and N lost their punctuation before they were published, which left bare entity names and clitics.
_ENTITY_REMAINS = re.compile(r"\b(?:quot|lt|gt|amp)\b")
_LOOSE_CLITIC = re.compile(r"(?<=\w) (s|t|nt|ll|ve|re)\b|(?<=\bi) ([md])\b")
_LABEL_WORD = re.compile(r"\bsarcas\w*")
_STRETCHED = re.compile(r"(\w)\1{2,}")

PUBLIC: dict[str, Callable[..., list[str]]] = {
    "P": lambda: datasets.lines("P"),
    "N": lambda: datasets.lines("N"),
    "S": partial(collected, True),
    # Plain text from the same sources as S: negatives that differ from it in sarcasm alone.
    "T": partial(collected, False),
}
_COLLECTED = ("S", "T")


def clean_sentence(raw: str) -> str:
    text = _LABEL_WORD.sub("", _ENTITY_REMAINS.sub("", normalise(clean_tweet(raw))))
    text = _LOOSE_CLITIC.sub(r"\1\2", " ".join(text.split()))
    return _STRETCHED.sub(r"\1\1", text)


def clean_corpora(raw: dict[str, list[str]], protected: OverlapFilter, max_words: int = MAX_WORDS) -> pd.DataFrame:
    """Return a row for each raw text: its ``corpus``, its clean ``text``, and the step that ``dropped`` it."""
    table = pd.DataFrame([(name, text) for name in raw for text in raw[name]], columns=["corpus", "raw"])
    table["text"] = [clean_sentence(text) for text in progress(table["raw"], "cleaning")]
    table["dropped"] = ""
    steps: dict[str, Callable[[pd.DataFrame], object]] = {
        "empty": lambda rows: rows["text"] == "",
        f"over {max_words} words": lambda rows: rows["text"].str.count(" ") >= (max_words or math.inf),
        "slur": lambda rows: [has_slur(text) for text in rows["text"]],
        _OVERLAP: lambda rows: [
            protected.holds_any(text, original)
            for text, original in progress(zip(rows["text"], rows["raw"], strict=True), "overlap", len(rows))
        ],
        "duplicate": lambda rows: rows.duplicated(["corpus", "text"]),
        _SHARED: lambda rows: rows.duplicated("text", keep=False),
    }
    for step, drops in steps.items():
        rows = table[table["dropped"] == ""]
        if len(rows):
            table.loc[rows[drops(rows)].index, "dropped"] = step
    return table


def keep_from_judges(table: pd.DataFrame, names: Collection[str], exclude: Sequence[Path]) -> None:
    """Drop what those corpora share with the ``exclude`` files, or with the test splits of P and N.

    The judges learn from both.
    """
    kept = table[table["dropped"].isin(["", _SHARED])]
    tested = [text for name in "PN" for text in split(kept["text"][kept["corpus"] == name].tolist())["test"]]
    protected = OverlapFilter([*tested, *cells(exclude)])
    rows = table[(table["dropped"] == "") & table["corpus"].isin(names)]
    table.loc[[row for row, text in progress(rows["text"].items(), "overlap") if text in protected], "dropped"] = (
        _OVERLAP
    )


def split(sentences: list[str]) -> dict[str, list[str]]:
    """Split 80/10/10 in the order of the sentences' hashes, which needs no seed and ignores file order."""
    ordered = sorted(sentences, key=lambda text: hashlib.sha256(text.encode()).digest())
    tenth = len(ordered) // 10
    return {"train": ordered[2 * tenth :], "valid": ordered[tenth : 2 * tenth], "test": ordered[:tenth]}


def build(
    folder: Path,
    own: dict[str, Own],
    max_words: int = MAX_WORDS,
    keep_overlap: bool = False,
    without: Collection[str] = (),
    exclude: Sequence[Path] = (),
) -> None:
    """Write the corpora to ``folder``, from the user's ``own`` files where given and public data otherwise."""
    readers = PUBLIC | {name: partial(PUBLIC[name], without) for name in _COLLECTED if without}
    raw = {name: own[name].texts() if name in own else read() for name, read in readers.items()}
    table = clean_corpora(raw, OverlapFilter([]) if keep_overlap else held_out(), max_words)
    if not keep_overlap:
        keep_from_judges(table, set(_COLLECTED) - set(own), exclude)
    report, splits = {}, {}
    for name in raw:
        rows = table[table["corpus"] == name]
        dropped = rows["dropped"][rows["dropped"] != ""].value_counts().to_dict()
        kept = rows["text"][rows["dropped"] == ""].tolist()
        if len(kept) < MIN_SENTENCES:
            steps = ", ".join(f"{count} {step}" for step, count in dropped.items()) or "none"
            usual = f"Give at least {MIN_SENTENCES} different English sentences."
            cure = next((cure for step, cure in _CURES.items() if next(iter(dropped), "").startswith(step)), usual)
            raise SarcasmError(
                f"corpus {name} ({own.get(name, 'public data')}) has {len(kept)} usable sentences of {len(rows)} "
                f"(dropped: {steps}). {cure}"
            )
        splits[name] = split(kept)
        report[name] = {"read": len(rows), "dropped": dropped} | {k: len(v) for k, v in splits[name].items()}
    with atomic_folder(folder) as staged:
        for name, parts in splits.items():
            for part, sentences in parts.items():
                write_lines(staged / f"{name}.{part}.txt", sentences)
        # A user's corpora may be too small to hold the words of the plain text that the synthesizer starts on.
        plain = splits.get("T", {}).get("train", []) if own else []
        write_vocabulary(staged / "vocab.txt", (text for name in "PNS" for text in splits[name]["train"]), plain)
        write_json(staged / "report.json", {"version": 1, "corpora": report})
    for name, counts in report.items():
        print(f"{name}: {counts}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    add = parser.add_argument
    for name in "PNS":
        add(f"--{name}", type=Path, metavar="FILE", help=f"your own corpus {name}")
        add(f"--{name}-label", metavar="COLUMN=VALUE", help="take only these rows of its table")
    add("--column", metavar="NAME", help="the column of any table that holds the sentences")
    add("--max-words", type=int, default=MAX_WORDS, metavar="N", help="0 for no limit (default: %(default)s)")
    add("--keep-overlap", action="store_true", help="keep near copies of test sentences and of the judges' data")
    add("--without", nargs="+", default=[], metavar="NAME", help=f"leave out any of: {', '.join(COLLECTIONS)}")
    add("--exclude", type=Path, nargs="*", default=[], metavar="FILE", help="more texts to keep out of S and T")
    args = parser.parse_args()
    folder: Path = args.folder
    if folder.exists() and any(folder.iterdir()) and not (folder / "report.json").exists():
        raise SarcasmError(f"{folder} holds other files, which would be lost. Name a new or empty folder.")
    given = {name: Own(getattr(args, name), args.column, getattr(args, f"{name}_label")) for name in "PNS"}
    if fileless := [name for name, own in given.items() if own.label and not own.path]:
        raise SarcasmError(f"corpus {fileless[0]} has a label but no file. Name its table, as in {fileless[0]}=FILE.")
    owned = {name: own for name, own in given.items() if own.path}
    build(folder, owned, args.max_words, args.keep_overlap, args.without, args.exclude)


if __name__ == "__main__":
    sys.exit(run_command(main))
