"""Turn a checkpoint into a model folder: int8 weights for ONNX Runtime, cut down to English word pieces."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from sentencepiece import SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]
from transformers import AutoTokenizer, T5ForConditionalGeneration

from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.files import atomic_folder
from onmt_sarcasm.io.manifest import write_manifest
from onmt_sarcasm.io.recipes import load_recipe
from onmt_sarcasm.rewriter import engine
from onmt_sarcasm.rewriter.tags import TOKENS
from onmt_sarcasm.training.rewriter import pairs
from onmt_sarcasm.training.rewriter.graphs import save_graphs
from onmt_sarcasm.training.rewriter.lexicon import corpus_texts
from onmt_sarcasm.training.rewriter.recipe import Recipe
from onmt_sarcasm.training.rewriter.tuner import load_weights


def _english_pieces(base: str, texts: Sequence[str]) -> Any:
    """Return the base tokeniser less its German, French and Romanian. It splits ``texts`` just as before."""
    pieces = ModelProto.FromString(Path(hf_hub_download(base, "spiece.model")).read_bytes())
    tokenizer = SentencePieceProcessor(model_proto=pieces.SerializeToString())
    used = {piece for split in tokenizer.encode(list(texts), out_type=str) for piece in split}
    kept = [
        piece
        for piece in pieces.pieces
        if piece.piece in used or piece.type != piece.NORMAL or (len(piece.piece) < 4 or piece.piece[1:].isdigit())
    ]
    del pieces.pieces[:]
    pieces.pieces.extend(kept)
    return pieces


def _save_model(base: str, checkpoint: Path, vocabulary: list[str], folder: Path) -> None:
    model, tokenizer = T5ForConditionalGeneration.from_pretrained(base), AutoTokenizer.from_pretrained(base)
    load_weights(model, checkpoint)
    rows = tokenizer.convert_tokens_to_ids(vocabulary)
    for weight in (model.shared.weight, model.lm_head.weight):
        weight.data = weight.data[rows]
    save_graphs(model, folder)


def export(base: str, checkpoint: Path, corpora: Path, folder: Path) -> None:
    written = [text for pair in pairs.written() + pairs.load("sign") for text in (pair.literal, pair.sarcastic)]
    texts = written + corpus_texts(corpora)
    pieces = _english_pieces(base, [form for text in texts for form in (text, text.lower(), text.title())])
    with atomic_folder(folder) as staged:
        (staged / engine.PIECES).write_bytes(pieces.SerializeToString())
        _save_model(base, checkpoint, [piece.piece for piece in pieces.pieces] + list(TOKENS.values()), staged)
        write_manifest(staged / engine.MANIFEST, engine.VERSION, engine.FILES, base=base)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("recipe", "checkpoint", "corpora", "folder"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    export(load_recipe(Recipe, args.recipe).base, args.checkpoint, args.corpora, args.folder)


if __name__ == "__main__":
    sys.exit(run_command(main))
