"""The shared vocabulary file, in OpenNMT's form: a word, a tab and a count on each line, commonest first."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import write_lines
from onmt_sarcasm.io.reading import read_lines


def write_vocabulary(path: Path, sentences: Iterable[str], others: Iterable[str] = ()) -> None:
    """The words that only the ``others`` have come last, so that they fill whatever room a model has left."""
    counts, more = (Counter(word for sentence in own for word in sentence.split()) for own in (sentences, others))
    ranked = sorted({**more, **counts}.items(), key=lambda item: (item[0] not in counts, -item[1], item[0]))
    write_lines(path, (f"{word}\t{count}" for word, count in ranked))


def read_vocabulary(path: Path, min_count: int = 0) -> list[str]:
    if not path.is_file():
        raise SarcasmError(
            f"the vocabulary {path} is missing. Run onmt_build_vocab or `make corpora`, or correct the path."
        )
    lines = [line.split() for line in read_lines(path)]
    rows = list(filter(None, lines))
    for number, row in enumerate(lines, 1):
        if row and rows[0][-1].isdecimal() and len(rows[0]) == 2 and len(row) != 2:
            raise SarcasmError(
                f"line {number} of the vocabulary {path} is not a token and its count, as happens to a token that is "
                "white space. Delete or correct that line."
            )
    words = [row[0] for row in rows if not row[-1].isdecimal() or len(row) == 1 or int(row[-1]) >= min_count]
    if not words:
        raise SarcasmError(
            f"the vocabulary {path} is empty. Run onmt_build_vocab or `make corpora`, or correct the path."
        )
    return list(dict.fromkeys(words))
