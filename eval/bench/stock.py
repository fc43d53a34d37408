"""The peer: OpenNMT-py's own model, trainer and translator, on our weights."""

import os
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from onmt.bin.translate import _get_parser
from onmt.constants import CorpusTask, DefaultTokens
from onmt.inference_engine import InferenceEnginePY
from onmt.inputters.dynamic_iterator import build_dynamic_dataset_iter
from onmt.inputters.inputter import vocabs_to_dict
from onmt.inputters.text_utils import _addcopykeys, numericalize, tensorify
from onmt.model_builder import build_base_model
from onmt.models.model import NMTModel
from onmt.trainer import Trainer, build_trainer
from onmt.utils.optimizers import Optimizer
from onmt.utils.parse import ArgumentParser

from onmt_sarcasm.opennmt.data import Example
from onmt_sarcasm.opennmt.decoding import MAX_LENGTH
from onmt_sarcasm.opennmt.options import model_options
from onmt_sarcasm.opennmt.seq2seq import Seq2Seq


class Stock:
    def __init__(self, ours: Seq2Seq, architecture: dict[str, Any], dropout: float = 0.0) -> None:
        self.options = model_options(architecture, dropout=[dropout], attention_dropout=[dropout])
        self.vocabs = {"src": ours.vocab.of_source.onmt, "tgt": ours.vocab.onmt}
        self.vocabs |= {"data_task": "seq2seq", "decoder_start_token": DefaultTokens.BOS}
        self.model: NMTModel = build_base_model(self.options, self.vocabs)
        # OpenNMT gives the method another meaning.
        torch.nn.Module.load_state_dict(self.model, ours.state_dict())

    def batch(self, examples: Sequence[Example]) -> dict[str, Any]:
        """Return the tensors that OpenNMT's data loader would make of these examples."""
        rows = []
        for index, example in enumerate(examples):
            row: dict[str, Any] = {"src": {"src": " ".join(example.source)}, "tgt": {"tgt": " ".join(example.target)}}
            row |= {"cid": "corpus", "cid_line_number": index}
            rows.append(
                (numericalize(self.vocabs, _addcopykeys(self.vocabs, row) if self.options.copy_attn else row), index)
            )
        return tensorify(self.vocabs, rows, torch.device("cpu"))

    def trainer(self, recipe: Namespace) -> Trainer:
        """Return OpenNMT's trainer, with the optimiser of a parsed recipe."""
        opt = Namespace(**vars(recipe) | {"model_task": "seq2seq", "data": {}})
        return build_trainer(opt, -1, self.model, self.vocabs, Optimizer.from_opt(self.model, opt))

    def save(self, path: Path) -> None:
        """Write a checkpoint for ``translator``. OpenNMT finds a copy generator only among the model's keys."""
        weights = {"model": self.model.state_dict(), "generator": None}
        torch.save(weights | {"vocab": vocabs_to_dict(self.vocabs), "opt": self.options}, path)


def translator(checkpoint: Path, source: Path, beam_size: int, batch_size: int) -> Callable[[], list[str]]:
    """Load the model as `onmt_translate` does, and return the rest of that command.

    The command itself fails on any copy model, for want of ``copy=True`` in its data loader. It also looks copied words
    up past the end of the source's vocabulary, where they follow the target's. Nothing else differs.
    """
    flags = {"model": checkpoint, "src": source, "beam_size": beam_size, "batch_size": batch_size}
    flags |= {"output": os.devnull, "max_length": MAX_LENGTH, "max_length_ratio": 0}
    opt = _get_parser().parse_args([f"--{name}={value}" for name, value in flags.items()])
    ArgumentParser.validate_translate_opts(opt)
    ArgumentParser._get_all_transform_translate(opt)
    ArgumentParser.validate_translate_opts_dynamic(opt)
    with torch.serialization.safe_globals([Namespace]):
        engine = InferenceEnginePY(opt)
    engine.translator.vocabs = engine.vocabs | {"src": engine.vocabs["tgt"]}

    def translate() -> list[str]:
        loader = build_dynamic_dataset_iter(opt, engine.transforms_cls, engine.vocabs, copy=True, task=CorpusTask.INFER)
        return [best for best, *_ in engine._translate(loader)[1]]

    return translate


def operations(model: NMTModel, read: int, written: int) -> int:
    """Return two for each weight that each word meets in a matrix product, with none for padding."""

    def weights(*modules: torch.nn.Module) -> int:
        return sum(p.numel() for module in modules for p in module.parameters() if p.dim() == 2)

    if hasattr(model.decoder, "transformer_layers"):
        reads = [
            (layer.context_attn.linear_keys, layer.context_attn.linear_values)
            for layer in model.decoder.transformer_layers
        ]
        projections = weights(*(linear for pair in reads for linear in pair))
        for_input = weights(model.encoder.transformer) + projections
        for_output = weights(model.decoder.transformer_layers, model.generator) - projections
    else:
        attn = model.decoder.attn
        for_input = weights(model.encoder.rnn, attn.linear_context)
        for_output = weights(model.decoder.rnn, attn.linear_query, attn.linear_out, model.generator)
    return 2 * (read * for_input + written * for_output)
