"""One reader for each public data file. Texts come back as published, uncleaned."""

import csv
import html
import json
import warnings
from statistics import fmean

import numpy as np
import pandas as pd

from onmt_sarcasm.io.files import read_utf8_lines
from onmt_sarcasm.training.corpora.sources import fetch

# A search and replace in our copy of the airline tweets also hit their text, and made "Cancelled Flightled".
_AIRLINE_REPAIRS = {"Cancelled Flight": "cancel", "Late Flight": "late", "Flight Booking Problems": "booking"}


def lines(name: str) -> list[str]:
    """Read a source with one text a line: P, N, the benchmark or a published output."""
    return read_utf8_lines(fetch(name))


def _labelled(name: str, text_column: int, skip: int = 0) -> list[tuple[str, bool]]:
    rows = (line.split("\t", text_column) for line in lines(name)[skip:])
    return [(row[text_column], row[1] == "1") for row in rows if len(row) > text_column]


def _table(name: str) -> pd.DataFrame:
    return pd.read_csv(fetch(name), dtype=str, keep_default_na=False, encoding_errors="replace")


def cliche() -> list[str]:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # NumPy notes the Python 2 header.
        tweets = np.load(fetch("cliche"), allow_pickle=False)
    return [tweet.decode("utf-8", errors="replace") for tweet in tweets]


def ghosh_veale(split: str) -> list[tuple[str, bool]]:
    """Return (tweet, is sarcastic) for "train" or "test"."""
    return _labelled(f"ghosh_veale.{split}", 2)


def semeval(split: str) -> list[tuple[str, bool]]:
    """Return (tweet, is ironic) for "train" or "test"."""
    return _labelled(f"semeval.{split}", 2, skip=1)


def cola(split: str) -> list[tuple[str, bool]]:
    """Return (sentence, is acceptable) for "train" or "test"."""
    return _labelled(f"cola.{split}", 3)


def sign(split: str) -> list[tuple[str, str]]:
    """Return (sarcastic, literal) for "train", "valid" or "test", identical pairs included."""
    rows = csv.reader(lines(f"sign.{split}"), quoting=csv.QUOTE_NONE)
    return [(row[0].strip(), ",".join(row[1:]).strip()) for row in rows if len(row) > 1]


def verbal_irony() -> list[tuple[str, str]]:
    """Return (sarcastic, literal) from Ghosh et al. 2020."""
    records = [json.loads(line) for line in lines("verbal_irony") if line.strip()]
    return [
        (record["sarcasm_message"], text)
        for record in records
        for key, text in record.items()
        if key.startswith("literal_message")
    ]


def isarcasm() -> list[tuple[str, bool, str]]:
    """Return (text, is sarcastic, its author's literal rephrasing or "")."""
    table = _table("isarcasm")
    return list(zip(table["tweet"], table["sarcastic"] == "1", table["rephrase"], strict=True))


def mustard_turns() -> list[str]:
    dialogues = json.loads(fetch("mustard").read_text(encoding="utf-8")).values()
    return [turn for dialogue in dialogues for turn in (*dialogue["context"], dialogue["utterance"])]


def empathetic(emotion: str) -> dict[str, str]:
    """Return EmpatheticDialogues' situations for "annoyed", "angry" or "sad", by the id of their dialogue."""
    situations = _table(f"empathetic.{emotion}").query("Type == 'situation'")
    return dict(zip(situations["Dialog_ID"], situations["Text"], strict=True))


def airline_complaints() -> dict[str, str]:
    """Return the negative tweets as their writers typed them, by row number, since a spreadsheet rounded their ids.

    The same spreadsheet put "=" before some, and garbled every character outside ASCII beyond sure repair.
    """
    tweets = _table("airline").query("airline_sentiment == 'negative'")["text"]
    tweets = tweets.str.removeprefix("=").replace(_AIRLINE_REPAIRS, regex=True).map(html.unescape)
    return {str(row): tweet for row, tweet in tweets.items()}


def flute(split: str) -> list[tuple[str, str, bool]]:
    """Return (literal, rewrite, is sarcastic) for "train" or "test". The other rewrites are plain paraphrases."""
    records = map(json.loads, lines(f"flute.{split}"))
    return [(record["premise"], record["hypothesis"], record["label"] == "Contradiction") for record in records]


def pauli() -> list[tuple[str, str, float]]:
    """Return (input, rewrite, three people's mean rating of the content kept) from Pauli et al. 2025."""
    table = pd.concat(_table(f"pauli.{part}") for part in (1, 3, 5))
    return list(zip(table["input"], table["output"], map(float, table["annoB_mean"]), strict=True))


def csc() -> list[tuple[str, float]]:
    """Return (reply, people's mean rating of its sarcasm) from Jang and Frassinelli 2024."""
    records = json.loads(fetch("csc").read_text(encoding="utf-8")).values()
    return [(record["text"]["response"], fmean(map(float, record["annotations"].values()))) for record in records]
