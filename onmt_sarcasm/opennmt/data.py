"""A recipe's corpora, and a batch order that depends only on the seed and the step."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from onmt.utils.logging import logger

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.reading import read_lines
from onmt_sarcasm.io.recipes import check_keys

# Batches are cut from this many batches' worth of shuffled examples, sorted by length to save padding.
_POOL = 50


@dataclass(frozen=True, slots=True)
class Example:
    source: tuple[str, ...]
    target: tuple[str, ...] = ()
    label: int = 0


def read_examples(
    data: dict[str, Any], labelled: bool, paired: bool, max_length: int | None = None
) -> tuple[list[Example], list[Example]]:
    """Return the training examples, and those of the corpora whose names start with "valid".

    Sources of more than ``max_length`` words are left out.
    """
    train: list[Example] = []
    valid: list[Example] = []
    for name, corpus in data.items():
        examples = _read_corpus(f"corpus '{name}'", corpus if isinstance(corpus, dict) else {}, labelled, paired)
        if max_length and not (examples := [e for e in examples if len(e.source) <= max_length]):
            raise SarcasmError(f"corpus '{name}' has no sentence of up to {max_length} words. Raise max_length.")
        (valid if str(name).startswith("valid") else train).extend(examples)
    for part, examples in (("training", train), ("validation", valid)):
        if not examples:
            raise SarcasmError(f"data has no {part} corpus. Add one; a name that starts with 'valid' validates.")
        if labelled and len({example.label for example in examples}) < 2:
            raise SarcasmError(f"the {part} data has one class only. Give it a corpus with each label, 0 and 1.")
    return train, valid


def _read_corpus(where: str, corpus: dict[str, Any], labelled: bool, paired: bool) -> list[Example]:
    check_keys(corpus, ["path_src", "weight", "label" if labelled else "path_tgt"], where)
    for key in ["path_src"] + ["label"] * labelled + ["path_tgt"] * paired:
        if key not in corpus:
            raise SarcasmError(f"{where} has no {key}. Add it to the recipe.")
    label, weight = corpus.get("label", 0), corpus.get("weight", 1)
    if label not in (0, 1) or not isinstance(weight, int) or weight < 1:
        raise SarcasmError(f"in {where}, label must be 0 or 1 and weight a whole number from 1. Correct them.")
    sources = _sentences(corpus["path_src"])
    targets = _sentences(corpus["path_tgt"]) if "path_tgt" in corpus else [()] * len(sources)
    if len(sources) != len(targets):
        raise SarcasmError(f"{where} has {len(sources)} source lines and {len(targets)} target lines. Make them match.")
    examples = [
        Example(source, target, int(label))
        for source, target in zip(sources, targets, strict=True)
        if source and (target or not paired)
    ]
    if not examples:
        raise SarcasmError(f"{where} ({corpus['path_src']}) is empty. Give it one sentence a line.")
    if len(examples) < len(sources):
        logger.warning("Skipped %d blank lines of %s.", len(sources) - len(examples), where)
    return examples * weight


def _sentences(name: str) -> list[tuple[str, ...]]:
    path = Path(str(name))
    if not path.is_file():
        raise SarcasmError(f"{path} is missing. Correct the path, or build our recipes' data: `make {path}`.")
    return [tuple(line.split()) for line in read_lines(path)]


def fingerprint(examples: Sequence[Example]) -> str:
    rows = [(example.source, example.target, example.label) for example in examples]
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()


def batches(examples: Sequence[Example], size: int, seed: int, start: int = 0) -> Iterator[list[Example]]:
    """Yield batches for ever, from the ``start``-th on. Each epoch holds every example once."""
    lengths = np.array([len(example.target or example.source) for example in examples])
    epoch, skipped = divmod(start, -(-len(examples) // size))
    while True:
        random = np.random.default_rng([seed, epoch])
        order = random.permutation(len(examples))
        pools = np.split(order, range(size * _POOL, len(order), size * _POOL))
        order = np.concatenate([pool[np.argsort(lengths[pool], kind="stable")] for pool in pools])
        cuts = np.split(order, range(size, len(order), size))
        for cut in random.permutation(len(cuts))[skipped:]:
            yield [examples[i] for i in cuts[cut]]
        epoch, skipped = epoch + 1, 0
