"""A new model's weights: random, and then any pretrained embeddings."""

from argparse import Namespace
from pathlib import Path

import torch
from onmt.modules.embeddings import read_embeddings
from onmt.utils.logging import logger
from torch import nn

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.opennmt.storage import Model
from onmt_sarcasm.opennmt.vocab import Vocab


def glorot(model: Model) -> None:
    """OpenNMT leaves its embeddings and linear layers uninitialised, so this is what ``param_init: 0`` means."""
    for name, parameter in model.named_parameters():
        if name.endswith(".weight") and parameter.dim() > 1:
            nn.init.xavier_uniform_(parameter)
        elif name.endswith(".bias"):
            nn.init.zeros_(parameter)


@torch.no_grad()
def load_embeddings(model: Model, opt: Namespace) -> None:
    """A word that a text file lacks keeps its random vector."""
    sides = [
        ("encoder", model.vocab.of_source, opt.src_embeddings, opt.pre_word_vecs_enc),
        ("decoder", model.vocab, opt.tgt_embeddings, opt.pre_word_vecs_dec),
    ]
    for part, vocab, text, tensor in sides:
        if not hasattr(model, part):
            if text or tensor:
                raise SarcasmError(f"{text or tensor} would do nothing, since this model has no {part}. Remove it.")
            continue
        table = getattr(model, part).embeddings.word_lut.weight
        if text := text or opt.both_embeddings:
            _from_text(table, vocab, Path(text))
        if tensor:
            _from_tensor(table, Path(tensor))


def _from_text(table: torch.Tensor, vocab: Vocab, path: Path) -> None:
    try:
        vectors, _ = read_embeddings(path, filter_set=set(vocab.tokens))
    except ValueError:
        raise SarcasmError(f"{path} is not a text file of vectors. Give it a word and its numbers a line.") from None
    if not vectors:
        raise SarcasmError(f"{path} has no word of the vocabulary. Give it a word and its numbers a line, with spaces.")
    if wrong := {len(vector) for vector in vectors.values()} - {table.size(1)}:
        raise SarcasmError(f"{path} has vectors of {min(wrong)} numbers, not {table.size(1)}. Set word_vec_size so.")
    table[[vocab.onmt[word] for word in vectors]] = torch.tensor(list(vectors.values())).to(table)
    logger.info("%s has vectors for %d of %d words.", path, len(vectors), len(vocab.words))


def _from_tensor(table: torch.Tensor, path: Path) -> None:
    try:
        vectors = torch.load(path, "cpu", weights_only=True)
    except OSError:
        raise
    except Exception:  # Torch's unpickler raises whatever a damaged file leads it to.
        vectors = None
    # OpenNMT pads a vocabulary to a multiple of 8.
    if getattr(vectors, "shape", None) not in {(len(table) + extra, table.size(1)) for extra in range(8)}:
        raise SarcasmError(f"{path} is not a saved tensor of shape {list(table.shape)}. Give a row for each token.")
    table.copy_(vectors[: len(table)])
