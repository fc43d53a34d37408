"""From systems' output files to blinded items.

An item depends only on its texts, never on which system wrote which, so neither an id nor an order can give
a system away.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from eval.inputs import aligned, read_outputs, read_sources
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.reading import read_lines
from onmt_sarcasm.text.normalise import tidy

_RECORD = re.compile(r'\{.*"system" ?:')

# For each system, the id of its rewrite of each line, or None where its output is empty.
Key = dict[str, dict[int, str | None]]


@dataclass(frozen=True)
class Rewrite:
    id: str
    text: str


@dataclass(frozen=True)
class Item:
    """An original and its distinct rewrites. Text that several systems wrote is here once."""

    line: int
    context: str
    source: str
    rewrites: tuple[Rewrite, ...]


def design(
    src: Path, hyps: Mapping[str, Path], context: Path | None = None, size: int | None = None, seed: int = 0
) -> tuple[list[Item], Key]:
    """Return items for ``size`` originals drawn at random, or for all, and the key that unblinds them."""
    sources = _trimmed(read_sources(src), 0)
    lines = draw(sources, size, seed, str(src))
    contexts = _read_beside(context, src, sources) if context else None
    return blind(lines, sources, {name: _read_beside(path, src, sources) for name, path in hyps.items()}, contexts)


def draw(sources: Sequence[str], size: int | None, seed: int, name: str) -> list[int]:
    """Return the line numbers, from 1, of ``size`` originals drawn at random from those called ``name``."""
    lines = [line for line, source in enumerate(sources, 1) if source]
    if size is not None and not 1 <= size <= len(lines):
        raise SarcasmError(f"--items is {size}, and {name} has {len(lines)} originals. Ask for 1 to that many.")
    return sorted(sorted(lines, key=lambda line: _digest(seed, line))[:size])


def blind(
    lines: Iterable[int],
    sources: Sequence[str],
    outputs: Mapping[str, Sequence[str]],
    contexts: Sequence[str] | None = None,
) -> tuple[list[Item], Key]:
    """Return the items of these lines, and the key that unblinds them."""
    items = []
    key: Key = {name: {} for name in outputs}
    for line in lines:
        source, context = sources[line - 1], contexts[line - 1] if contexts else ""
        texts = {name: written[line - 1] for name, written in outputs.items()}
        ids = {text: _digest(line, source, text) for text in sorted(texts.values()) if text}
        items.append(Item(line, context, source, tuple(Rewrite(ids[text], text) for text in ids)))
        for name, text in texts.items():
            key[name][line] = ids.get(text)
    if not any(item.rewrites for item in items):
        raise SarcasmError("every output is empty, so there is nothing to rate. Check the --hyp files.")
    return items, key


def shuffled(items: Iterable[Item], seed: int, rater: str) -> list[Item]:
    """Return the items that have something to rate, and their rewrites, in this rater's own lasting order."""
    return [
        replace(item, rewrites=tuple(sorted(item.rewrites, key=lambda one: _digest(seed, rater, one.id))))
        for item in sorted(items, key=lambda item: _digest(seed, rater, item.line))
        if item.rewrites
    ]


def _digest(*parts: str | int) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]


def _trimmed(lines: list[str], keep: int) -> list[str]:
    """Tidy the lines, and drop blank ones from the end while there are more than ``keep``."""
    texts = [tidy(line) for line in lines]
    while len(texts) > keep and not texts[-1]:
        texts.pop()
    return texts


def _read_beside(path: Path, src: Path, sources: list[str]) -> list[str]:
    lines = [line for line in read_lines(path) if line.strip()]
    if len({bool(_RECORD.match(line)) for line in lines}) > 1:
        raise SarcasmError(
            f"{path} mixes JSON records, which would show raters a system's name, with other lines. "
            "Give it only records or only text."
        )
    return aligned(_trimmed(read_outputs(path, len(sources)), len(sources)), path, sources, src)
