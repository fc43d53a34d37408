"""The shared vocabulary file, in OpenNMT's form: a word, a tab and a count on each line, commonest first."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import write_lines
from onmt_sarcasm.io.reading import read_lines

_CURE = "Run onmt_build_vocab or `make corpora`, or correct the path."


def write_vocabulary(path: Path, sentences: Iterable[str], others: Iterable[str] = ()) -> None:
    """The words that only the ``others`` have come last, so that they fill whatever room a model has left."""
    counts, more = (Counter(word for sentence in own for word in sentence.split()) for own in (sentences, others))
    ranked = sorted({**more, **counts}.items(), key=lambda item: (item[0] not in counts, -item[1], item[0]))
    write_lines(path, (f"{word}\t{count}" for word, count in ranked))


def read_vocabulary(path: Path, min_count: int = 0) -> list[str]:
    rows = _rows(path)
    words = [row[0] for row in rows if not row[-1].isdecimal() or len(row) == 1 or int(row[-1]) >= min_count]
    if not words:
        raise SarcasmError(f"the vocabulary {path} is empty. {_CURE}")
    return list(dict.fromkeys(words))


def read_counts(path: Path) -> Counter[str]:
    rows = _rows(path)
    if not rows or not all(len(row) == 2 and row[1].isdecimal() for row in rows):
        raise SarcasmError(f"the vocabulary {path} has no counts. {_CURE}")
    return Counter({word: int(count) for word, count in rows})


def _rows(path: Path) -> list[list[str]]:
    if not path.is_file():
        raise SarcasmError(f"the vocabulary {path} is missing. {_CURE}")
    lines = [line.split() for line in read_lines(path)]
    rows = list(filter(None, lines))
    for number, row in enumerate(lines, 1):
        if row and rows[0][-1].isdecimal() and len(rows[0]) == 2 and len(row) != 2:
            raise SarcasmError(
                f"line {number} of the vocabulary {path} is not a token and its count, as happens to a token that is "
                "white space. Delete or correct that line."
            )
    return rows
