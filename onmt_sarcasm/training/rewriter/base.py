"""The pretrained T5 that training starts from, cut down to English word pieces."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file
from sentencepiece import SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]
from transformers import AutoTokenizer, T5ForConditionalGeneration

from onmt_sarcasm.engines.embedded.model import PIECES
from onmt_sarcasm.engines.embedded.vocabulary import POINTERS, TAGS, Vocabulary
from onmt_sarcasm.io.files import read_versioned_json, write_json
from onmt_sarcasm.training.rewriter.tuner import SIZES, VERSION, new_t5

RECORD, WEIGHTS = "base.json", "base.safetensors"
# T5's sentinels serve as tags and pointers. It was pretrained to write the first few in order.
_SENTINELS = [f"<extra_id_{i}>" for i in (*range(50, 50 + len(TAGS)), *range(len(POINTERS)))]


def _english_pieces(name: str, texts: Sequence[str]) -> Any:
    """Return the tokeniser less its German, French and Romanian. It splits ``texts`` just as before."""
    pieces = ModelProto.FromString(Path(hf_hub_download(name, PIECES)).read_bytes())
    tokenizer = SentencePieceProcessor(model_proto=pieces.SerializeToString())
    forms = [form for text in texts for form in (text, text.lower(), text.title())]
    used = {piece for split in tokenizer.encode(forms, out_type=str) for piece in split}
    kept = [
        piece
        for piece in pieces.pieces
        if piece.piece in used or piece.type != piece.NORMAL or (len(piece.piece) < 4 or piece.piece[1:].isdigit())
    ]
    del pieces.pieces[:]
    pieces.pieces.extend(kept)
    return pieces


def save_base(name: str, texts: Sequence[str], folder: Path) -> Vocabulary:
    """Store the model of that name in bfloat16, with the vocabulary that ``texts`` need."""
    pieces, model = _english_pieces(name, texts), T5ForConditionalGeneration.from_pretrained(name)
    rows = AutoTokenizer.from_pretrained(name).convert_tokens_to_ids([one.piece for one in pieces.pieces] + _SENTINELS)
    weights = {name: weight.detach().to(torch.bfloat16) for name, weight in model.named_parameters()}
    weights |= {table: weights[table][rows] for table in ("shared.weight", "lm_head.weight")}
    sizes = {size: getattr(model.config, size) for size in SIZES} | {"vocab_size": len(rows)}
    save_file(weights, folder / WEIGHTS)
    (folder / PIECES).write_bytes(pieces.SerializeToString())
    write_json(folder / RECORD, {"version": VERSION, "base": name, "sizes": sizes})
    return Vocabulary(pieces.SerializeToString())


def load_base(folder: Path, dropout: float = 0.0) -> tuple[Any, Vocabulary]:
    model = new_t5(read_versioned_json(folder / RECORD, VERSION, "Run `make rewriter`.")["sizes"], dropout)
    weights = load_file(folder / WEIGHTS)
    for name, weight in model.named_parameters():
        weight.data = weights[name].float()
    return model, Vocabulary((folder / PIECES).read_bytes())
