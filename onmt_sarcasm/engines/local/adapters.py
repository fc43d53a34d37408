"""A stored writer or critic: a peft adapter and the pin of its base. It is merged and converted on first use."""

import shutil
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from onmt_sarcasm.engines.local.converted import converted
from onmt_sarcasm.engines.local.hub import Pin
from onmt_sarcasm.engines.local.weights import ADAPTER_FILES, Weights
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.manifest import read_manifest, write_manifest

VERSION = 1
MANIFEST = "adapter.json"
SHIPPED = Path(__file__).parents[2] / "weights" / "rewriter_large"
_CURE = "Name a folder made by `make rewriter-large`, or reinstall onmt-sarcasm to restore the shipped adapters."


def describe(folder: Path, base: Pin) -> None:
    write_manifest(folder / MANIFEST, VERSION, ADAPTER_FILES, base=asdict(base))


def ready(folder: Path, convert: Callable[[Weights, Path], None]) -> Path:
    """Return the folder of the converted model and its tokenizer. Once it exists, the base is not needed again."""
    manifest = read_manifest(folder / MANIFEST, VERSION, ADAPTER_FILES, _CURE)
    try:
        base = Pin(**manifest["base"])
    except (KeyError, TypeError):
        raise SarcasmError(f"{folder / MANIFEST} is damaged: it names no base model. {_CURE}") from None

    def make(target: Path) -> None:
        source = base.fetch()
        convert(Weights(source, folder), target)
        shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")

    return converted(base.name, manifest, make)
