"""`make corpora`: clean P, N and S alike, split them, and report what each step dropped."""

import argparse
import hashlib
import re
import sys
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from onmt_sarcasm.errors import SarcasmError, run_command
from onmt_sarcasm.io.files import atomic_folder, write_json, write_lines
from onmt_sarcasm.io.forms import named_form, open_document
from onmt_sarcasm.io.reading import read_lines
from onmt_sarcasm.io.tables.columns import UnchosenColumnError
from onmt_sarcasm.io.vocabulary import write_vocabulary
from onmt_sarcasm.progress import progress
from onmt_sarcasm.text.normalise import normalise
from onmt_sarcasm.text.offensive import has_slur
from onmt_sarcasm.training.corpora import datasets
from onmt_sarcasm.training.corpora.cleaning import clean_tweet
from onmt_sarcasm.training.corpora.overlap import OverlapFilter, held_out

MAX_WORDS = 30
MIN_SENTENCES = 10

# P and N lost their punctuation before they were published, which left bare entity names and clitics.
_ENTITY_REMAINS = re.compile(r"\b(?:quot|lt|gt|amp)\b")
_LOOSE_CLITIC = re.compile(r"(?<=\w) (s|t|nt|ll|ve|re)\b|(?<=\bi) ([md])\b")
_LABEL_WORD = re.compile(r"\bsarcas\w*")
_STRETCHED = re.compile(r"(\w)\1{2,}")

PUBLIC: dict[str, Callable[[], list[str]]] = {
    "P": lambda: datasets.lines("P"),
    "N": lambda: datasets.lines("N"),
    "S": lambda: datasets.cliche() + [text for text, sarcastic in datasets.ghosh_veale("train") if sarcastic],
    # Plain tweets from the same source as much of S: negatives that differ from it in sarcasm alone.
    "T": lambda: [text for text, sarcastic in datasets.ghosh_veale("train") if not sarcastic],
}


def clean_sentence(raw: str) -> str:
    text = _LABEL_WORD.sub("", _ENTITY_REMAINS.sub("", normalise(clean_tweet(raw))))
    text = _LOOSE_CLITIC.sub(r"\1\2", " ".join(text.split()))
    return _STRETCHED.sub(r"\1\1", text)


def clean_corpora(raw: dict[str, list[str]], protected: OverlapFilter) -> pd.DataFrame:
    """Return a row for each raw text: its ``corpus``, its clean ``text``, and the step that ``dropped`` it."""
    table = pd.DataFrame([(name, text) for name in raw for text in raw[name]], columns=["corpus", "raw"])
    table["text"] = [clean_sentence(text) for text in progress(table["raw"], "cleaning")]
    table["dropped"] = ""
    steps: dict[str, Callable[[pd.DataFrame], object]] = {
        "empty": lambda rows: rows["text"] == "",
        "over 30 words": lambda rows: rows["text"].str.count(" ") >= MAX_WORDS,
        "slur": lambda rows: [has_slur(text) for text in rows["text"]],
        "near copy of held-out text": lambda rows: [
            protected.holds_any(text, original)
            for text, original in progress(zip(rows["text"], rows["raw"], strict=True), "overlap", len(rows))
        ],
        "duplicate": lambda rows: rows.duplicated(["corpus", "text"]),
        "in two corpora": lambda rows: rows.duplicated("text", keep=False),
    }
    for step, drops in steps.items():
        rows = table[table["dropped"] == ""]
        if len(rows):
            table.loc[rows[drops(rows)].index, "dropped"] = step
    return table


def split(sentences: list[str]) -> dict[str, list[str]]:
    """Split 80/10/10 in the order of the sentences' hashes, which needs no seed and ignores file order."""
    ordered = sorted(sentences, key=lambda text: hashlib.sha256(text.encode()).digest())
    tenth = len(ordered) // 10
    return {"train": ordered[2 * tenth :], "valid": ordered[tenth : 2 * tenth], "test": ordered[:tenth]}


def _sentences(path: Path) -> list[str]:
    """A table's other columns, and the rows of its other labels, would be learnt as text."""
    if named_form(path):
        try:
            with open_document(path):
                pass
        except UnchosenColumnError as table:
            raise SarcasmError(
                f"{path} is a table, with the columns {table.listed}. "
                "Save the sentences that you want as a .txt file, one a line."
            ) from None
    return read_lines(path)


def build(folder: Path, own: dict[str, Path]) -> None:
    """Write the corpora to ``folder``, from the user's ``own`` files where given and public data otherwise."""
    raw = {name: _sentences(own[name]) if name in own else read() for name, read in PUBLIC.items()}
    table = clean_corpora(raw, held_out())
    report, splits = {}, {}
    for name in raw:
        rows = table[table["corpus"] == name]
        dropped = rows["dropped"][rows["dropped"] != ""].value_counts().to_dict()
        kept = rows["text"][rows["dropped"] == ""].tolist()
        if len(kept) < MIN_SENTENCES:
            raise SarcasmError(
                f"corpus {name} ({own.get(name, 'public data')}) has {len(kept)} usable sentences of {len(rows)} "
                f"(dropped: {dropped or 'none'}). Give at least {MIN_SENTENCES} different English sentences of "
                f"up to {MAX_WORDS} words, one a line."
            )
        splits[name] = split(kept)
        report[name] = {"read": len(rows), "dropped": dropped} | {k: len(v) for k, v in splits[name].items()}
    with atomic_folder(folder) as staged:
        for name, parts in splits.items():
            for part, sentences in parts.items():
                write_lines(staged / f"{name}.{part}.txt", sentences)
        write_vocabulary(staged / "vocab.txt", (text for name in "PNS" for text in splits[name]["train"]))
        write_json(staged / "report.json", {"version": 1, "corpora": report})
    for name, counts in report.items():
        print(f"{name}: {counts}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for name in "PNS":
        parser.add_argument(f"--{name}", type=Path, metavar="FILE", help=f"your own corpus {name}")
    args = parser.parse_args()
    folder: Path = args.folder
    if folder.exists() and any(folder.iterdir()) and not (folder / "report.json").exists():
        raise SarcasmError(f"{folder} holds other files, which would be lost. Name a new or empty folder.")
    build(folder, {name: getattr(args, name) for name in "PNS" if getattr(args, name)})


if __name__ == "__main__":
    sys.exit(run_command(main))
