"""The shared vocabulary file, in OpenNMT's form: a word, a tab and a count on each line, commonest first."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import write_lines
from onmt_sarcasm.io.reading import read_lines


def write_vocabulary(path: Path, sentences: Iterable[str]) -> None:
    counts = Counter(word for sentence in sentences for word in sentence.split())
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    write_lines(path, (f"{word}\t{count}" for word, count in ranked))


def read_vocabulary(path: Path, min_count: int = 0) -> list[str]:
    if not path.is_file():
        raise SarcasmError(f"the vocabulary {path} is missing. Run `make corpora`, or correct src_vocab.")
    rows = [row for line in read_lines(path) if (row := line.split())]
    words = [row[0] for row in rows if not row[-1].isdecimal() or len(row) == 1 or int(row[-1]) >= min_count]
    if not words:
        raise SarcasmError(f"the vocabulary {path} is empty. Run `make corpora`, or correct src_vocab.")
    return list(dict.fromkeys(words))
