"""A recipe's corpora, as examples."""

import hashlib
import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from onmt.utils.logging import logger

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.reading import read_lines
from onmt_sarcasm.io.recipes import check_keys
from onmt_sarcasm.opennmt.transforms import Transforms


class Lines(NamedTuple):
    """An example as its corpus has it, and the transforms that made its tokens."""

    source: str
    target: str
    transforms: Transforms


@dataclass(frozen=True, slots=True)
class Example:
    source: tuple[str, ...]
    target: tuple[str, ...] = ()
    label: int = 0
    lines: Lines | None = field(default=None, compare=False)

    @property
    def source_text(self) -> str:
        return " ".join(self.lines.source.split() if self.lines else self.source)

    @property
    def target_text(self) -> str:
        return " ".join(self.lines.target.split() if self.lines else self.target)


@dataclass(frozen=True)
class Corpora:
    """``transforms`` gives those of a corpus, from its settings. A task that takes no transforms has none."""

    data: dict[str, dict[str, Any]]
    transforms: Callable[[dict[str, Any]], Transforms | None] | None = None
    weights_are_shares: bool = False

    def read(self, labelled: bool, paired: bool, max_length: int | None = None) -> tuple[list[Example], list[Example]]:
        """Return the training examples, and those of the corpora whose names start with "valid".

        Sources of more than ``max_length`` words are left out.
        """
        parts: dict[bool, list[tuple[list[Example], int]]] = {False: [], True: []}
        for name, corpus in self.data.items():
            validates = str(name).startswith("valid")
            examples = self._read(f"corpus '{name}'", corpus, labelled, paired)
            if max_length and not (examples := [e for e in examples if len(e.source) <= max_length]):
                raise SarcasmError(f"corpus '{name}' has no sentence of up to {max_length} words. Raise max_length.")
            parts[validates].append((examples, corpus.get("weight", 1)))
        train, valid = _weighted(parts[False], self.weights_are_shares), _weighted(parts[True], False)
        for part, examples in (("training", train), ("validation", valid)):
            if not examples:
                raise SarcasmError(f"data has no {part} corpus. Add one; a name that starts with 'valid' validates.")
            if labelled and len({example.label for example in examples}) < 2:
                raise SarcasmError(f"the {part} data has one class only. Give it a corpus with each label, 0 and 1.")
        return train, valid

    def _read(self, where: str, corpus: dict[str, Any], labelled: bool, paired: bool) -> list[Example]:
        known = ["path_src", "weight", "label" if labelled else "path_tgt", *["transforms"] * bool(self.transforms)]
        check_keys(corpus, known, where)
        for key in ["path_src"] + ["label"] * labelled + ["path_tgt"] * paired:
            if key not in corpus:
                raise SarcasmError(f"{where} has no {key}. Add it to the recipe.")
        label, weight = corpus.get("label", 0), corpus.get("weight", 1)
        if label not in (0, 1) or not isinstance(weight, int) or weight < 1:
            raise SarcasmError(f"in {where}, label must be 0 or 1 and weight a whole number from 1. Correct them.")
        sources = _lines(corpus["path_src"])
        targets = _lines(corpus["path_tgt"]) if "path_tgt" in corpus else [""] * len(sources)
        if len(sources) != len(targets):
            raise SarcasmError(
                f"{where} has {len(sources)} source lines and {len(targets)} target lines. Make them match."
            )
        pairs = [pair for pair in zip(sources, targets, strict=True) if pair[0] and (pair[1] or not paired)]
        if not pairs:
            raise SarcasmError(f"{where} ({corpus['path_src']}) is empty. Give it one sentence a line.")
        if len(pairs) < len(sources):
            logger.warning("Skipped %d blank lines of %s.", len(sources) - len(pairs), where)
        if not (own := self.transforms and self.transforms(corpus)):
            return [Example(tuple(source.split()), tuple(target.split()), int(label)) for source, target in pairs]
        examples = [Example(*tokens, int(label), Lines(*pair, own)) for pair in pairs if (tokens := own(*pair))]
        if not examples:
            raise SarcasmError(f"filtertoolong drops all of {where}. Raise src_seq_length and tgt_seq_length.")
        if len(examples) < len(pairs):
            logger.info("filtertoolong dropped %d lines of %s.", len(pairs) - len(examples), where)
        return examples


def _lines(name: str) -> list[str]:
    path = Path(str(name))
    if not path.is_file():
        raise SarcasmError(f"{path} is missing. Correct the path, or build our recipes' data: `make {path}`.")
    return [line.strip() for line in read_lines(path)]


def _weighted(corpora: Sequence[tuple[list[Example], int]], shares: bool) -> list[Example]:
    """Repeat each corpus by its weight or else until the sizes are as the weights, with no example left out."""
    if not shares or not corpora:
        return [example for examples, weight in corpora for example in examples * weight]
    unit = max(len(examples) / weight for examples, weight in corpora)
    counted = ((examples, math.ceil(unit * weight - 1e-9)) for examples, weight in corpora)
    return [examples[i * len(examples) // count] for examples, count in counted for i in range(count)]


def with_noise(batch: Sequence[Example], seed: int) -> list[Example]:
    """Apply the random transforms afresh. An example that they would empty or drop stays as it was."""
    found = []
    for number, (own, run) in enumerate(groupby(batch, lambda example: example.lines and example.lines.transforms)):
        examples = list(run)
        if own and own.is_random:
            noisy = own.noisy([(e.source_text, e.target_text) for e in examples], (seed + number) % 2**31)
            examples = [
                replace(example, source=tokens[0], target=tokens[1]) if tokens and tokens[0] else example
                for example, tokens in zip(examples, noisy, strict=True)
            ]
        found += examples
    return found


def fingerprint(examples: Sequence[Example]) -> str:
    rows = [(example.source, example.target, example.label) for example in examples]
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()
