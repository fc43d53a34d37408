"""The test sets and their validation parts: inputs, and people's own rewrites of them where there are any."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from onmt_sarcasm.errors import SarcasmError, suggest
from onmt_sarcasm.io.files import read_utf8_lines
from onmt_sarcasm.text.normalise import normalise, tidy
from onmt_sarcasm.training.corpora import datasets

DATA = Path(__file__).with_name("data")


@dataclass(frozen=True)
class TestSet:
    """``references`` holds a list for each line, or is None. ``direction`` is what the outputs should be.

    Lines with the same entry in ``groups`` are resampled together.
    """

    name: str
    title: str
    sources: list[str]
    references: list[list[str]] | None = None
    direction: str = "sarcastic"
    groups: list[str] | None = None

    @property
    def first_references(self) -> list[str]:
        return [next(iter(own), "") for own in self.references or []]

    def first(self, count: int | None) -> "TestSet":
        return self.select(range(len(self.sources))[:count])

    def select(self, lines: Iterable[int]) -> "TestSet":
        lines = list(lines)
        return replace(
            self,
            sources=[self.sources[i] for i in lines],
            references=self.references and [self.references[i] for i in lines],
            groups=self.groups and [self.groups[i] for i in lines],
        )


def distinct_pairs(split: str) -> list[tuple[str, str]]:
    """Return SIGN's (sarcastic, literal) pairs, less those whose sides have the same words."""
    pairs = [(pair, [normalise(side, keep_numbers=True) for side in pair]) for pair in datasets.sign(split)]
    return [pair for pair, (sarcastic, literal) in pairs if sarcastic and literal and sarcastic != literal]


def _part(split: str, name: str, title: str) -> tuple[str, str]:
    return (name, title) if split == "test" else (f"{name}_valid", f"{title} (validation)")


def _sample(name: str, label: str = "kept") -> list[str]:
    """Return the ids of a fixed sample that were model-labelled so. The rewriting sets keep all but the grave."""
    rows = csv.DictReader(read_utf8_lines(DATA / "samples.tsv"), delimiter="\t")
    return [row["id"] for row in rows if row["set"] == name and row["label"] == label]


def labelled(name: str) -> list[tuple[str, str]]:
    """Return the (label, text) rows of a model-written file."""
    return [(label, text) for label, text in (line.split("\t") for line in read_utf8_lines(DATA / f"{name}.tsv")[1:])]


def sad_news(split: str = "test") -> list[tuple[str, str]]:
    """Return (label, text) for half of EmpatheticDialogues' sad situations, less those labelled unclear."""
    (name, _), situations = _part(split, "sad", ""), datasets.empathetic("sad")
    return [(label, tidy(situations[key])) for label in ("grave", "harmless") for key in _sample(name, label)]


def _paired(name: str, title: str, sources: Iterable[str], references: Iterable[str]) -> TestSet:
    references = list(references)
    return TestSet(name, title, list(sources), [[reference] for reference in references], groups=references)


def benchmark() -> TestSet:
    sides = (datasets.lines(f"benchmark.{side}") for side in ("input", "reference"))
    return _paired("benchmark", "The benchmark of Mishra et al.", *sides)


def sign(split: str = "test") -> TestSet:
    references, sources = zip(*distinct_pairs(split), strict=True)
    return _paired(*_part(split, "sign", "SIGN's pairs"), sources, references)


def sign_literal(split: str = "test") -> TestSet:
    readings = defaultdict(list)
    for sarcastic, literal in distinct_pairs(split):
        readings[sarcastic].append(literal)
    name, title = _part(split, "sign_literal", "SIGN, from sarcastic to literal")
    return TestSet(name, title, list(readings), list(readings.values()), "literal")


def complaints(split: str = "test") -> TestSet:
    sources = read_utf8_lines(DATA / f"complaints_{split}.txt")
    return TestSet(*_part(split, "complaints", "Model-written complaints"), sources)


def everyday(split: str = "test") -> TestSet:
    name, title = _part(split, "everyday", "People's everyday complaints")
    situations = datasets.empathetic("angry" if split == "test" else "annoyed")
    return TestSet(name, title, [tidy(situations[key]) for key in _sample(name)])


def airline(split: str = "test") -> TestSet:
    name, title = _part(split, "airline", "People's complaints to airlines")
    tweets = datasets.airline_complaints()
    return TestSet(name, title, [tidy(tweets[key]) for key in _sample(name)])


def flute(split: str = "test") -> TestSet:
    name, title = _part(split, "flute", "FLUTE's pairs")
    rows = datasets.flute("test" if split == "test" else "train")
    sources, references, _ = zip(*(rows[int(key)] for key in _sample(name)), strict=True)
    return _paired(name, title, map(tidy, sources), map(tidy, references))


def flute_literal(split: str = "test") -> TestSet:
    name, title = _part(split, "flute_literal", "FLUTE, from sarcastic to literal")
    forward = flute(split)
    return TestSet(name, title, forward.first_references, [[source] for source in forward.sources], "literal")


_SPLIT = (sign, complaints, everyday, airline, flute, sign_literal, flute_literal)
TEST_SETS: dict[str, Callable[[], TestSet]] = {"benchmark": benchmark} | {load.__name__: load for load in _SPLIT}
VALIDATION_SETS: dict[str, Callable[[], TestSet]] = {
    f"{load.__name__}_valid": partial(load, "valid") for load in _SPLIT
}


def load_set(name: str) -> TestSet:
    sets = TEST_SETS | VALIDATION_SETS
    if name not in sets:
        raise SarcasmError(f"there is no set '{name}'.{suggest(name, sets)} Choose from: {', '.join(sets)}.")
    return sets[name]()
