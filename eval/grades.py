"""Readers' grades of outputs, in files that hold no public text.

A public input is stored as ``{set:line}``. In its outputs, ``{reference}`` stands for people's own rewrite, and
``{start:end}`` for a run of the input's words.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from statistics import fmean

from eval.testsets import DATA, load_set
from onmt_sarcasm.io.files import check_version, read_utf8_lines, write_lines
from onmt_sarcasm.training.corpora import datasets
from onmt_sarcasm.training.corpora.cleaning import clean_tweet

VERSION = 1
# The blind reading of the test sets, model-labelled. Nothing is trained or tuned on it.
READINGS = DATA / "readings_test.tsv"
# Other readers' grades of the same inputs, with the large rewriter in the list.
LARGE_READINGS = DATA / "readings_large.tsv"
VALIDATION_READINGS = DATA / "readings_valid.tsv"
WRONG, PASSABLE, SENDABLE, WITTY = range(4)
_HEADER = ("direction", "input", "system", "output", "grades", "faults")
_PUBLIC = re.compile(r"\{([a-z_.]+):(\d+)\}")
_REFERENCE = "{reference}"
_SHORTEST_RUN = 4
# The judge-only files, as (literal, sarcastic).
_PAIRS = {
    "flute.train": lambda: [row[:2] for row in datasets.flute("train")],
    "verbal_irony": lambda: [(literal, sarcastic) for sarcastic, literal in datasets.verbal_irony()],
    "isarcasm": lambda: [(literal, text) for text, _, literal in datasets.isarcasm()],
}


@dataclass(frozen=True)
class Graded:
    """One system's output, with each reader's grade. ``origin`` is the set and line of a public input.

    ``faults`` has a letter for each fault that the reader named: see eval/training/sentences/README.md.
    """

    direction: str
    origin: tuple[str, int] | None
    source: str
    system: str
    output: str
    grades: tuple[int, ...]
    faults: str = ""

    def share(self, least: int) -> float:
        """Return the share of readers who gave at least this grade."""
        return fmean(grade >= least for grade in self.grades)


@cache
def _public(name: str, direction: str) -> list[tuple[str, str]]:
    """Return each input of a set or of a judge-only file, with people's rewrite or an empty one."""
    if name in _PAIRS:
        pairs = [(clean_tweet(literal), clean_tweet(sarcastic)) for literal, sarcastic in _PAIRS[name]()]
        return pairs if direction == "sarcastic" else [(sarcastic, literal) for literal, sarcastic in pairs]
    test = load_set(name)
    return list(zip(test.sources, test.first_references or [""] * len(test.sources), strict=True))


def _packed(output: str, source: str, reference: str) -> str:
    if output and output.split() == reference.split():
        return _REFERENCE
    words, parts = output.split(), []
    for kind, start, end, first, last in SequenceMatcher(None, source.split(), words, autojunk=False).get_opcodes():
        if kind == "equal" and end - start >= _SHORTEST_RUN:
            parts.append(f"{{{start}:{end}}}")
        else:
            parts += [word.replace("{", "{{") for word in words[first:last]]
    return " ".join(parts)


def _unpacked(cell: str, source: str, reference: str) -> str:
    if cell == _REFERENCE:
        return " ".join(reference.split())
    words = source.split()
    return re.sub(
        r"\{\{|\{(\d+):(\d+)\}", lambda run: " ".join(words[int(run[1]) : int(run[2])]) if run[1] else "{", cell
    )


def write_grades(path: Path, rows: Iterable[Graded]) -> None:
    lines = [f"version\t{VERSION}", "\t".join(_HEADER)]
    for row in rows:
        source, output = row.source, row.output
        if row.origin:
            name, line = row.origin
            source, output = f"{{{name}:{line}}}", _packed(output, *_public(name, row.direction)[line])
        grades = ",".join(map(str, row.grades))
        lines.append("\t".join([row.direction, source, row.system, output, grades, row.faults]))
    write_lines(path, lines)


def read_grades(path: Path) -> list[Graded]:
    (_, version), _, *rows = (line.split("\t") for line in read_utf8_lines(path))
    check_version({"version": int(version)}, path, VERSION, "Restore it with `git checkout`.")
    graded = []
    for direction, source, system, output, grades, faults in rows:
        origin = None
        if public := _PUBLIC.fullmatch(source):
            origin = public[1], int(public[2])
            source, reference = _public(origin[0], direction)[origin[1]]
            output = _unpacked(output, source, reference)
        graded.append(Graded(direction, origin, source, system, output, tuple(map(int, grades.split(","))), faults))
    return graded
