"""A model folder from a T5, and a T5 from a model folder."""

from pathlib import Path
from typing import Any

from onmt_sarcasm.engines.embedded.model import FILES, MANIFEST, PIECES, VERSION, checked_manifest
from onmt_sarcasm.engines.embedded.vocabulary import Vocabulary
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.manifest import write_manifest
from onmt_sarcasm.training.rewriter.graphs import load_graphs, save_graphs
from onmt_sarcasm.training.rewriter.tuner import SIZES, new_t5


def save_model(model: Any, vocabulary: Vocabulary, folder: Path, **fields: Any) -> None:
    (folder / PIECES).write_bytes(vocabulary.pieces)
    save_graphs(model.cpu(), folder)
    sizes = {size: getattr(model.config, size) for size in SIZES}
    write_manifest(folder / MANIFEST, VERSION, FILES, sizes=sizes, **fields)


def load_model(folder: Path, dropout: float = 0.0, dither: bool = False) -> tuple[Any, Vocabulary, dict[str, Any]]:
    """Return the T5, its vocabulary and the folder's manifest."""
    manifest = checked_manifest(folder)
    if "ranker" not in manifest:
        raise SarcasmError(f"the model in {folder} is of an older kind, which cannot be tuned. Drop --model.")
    model = new_t5(manifest["sizes"], dropout)
    load_graphs(model, folder, dither)
    return model, Vocabulary((folder / PIECES).read_bytes()), manifest
