"""`onmt_translate`: OpenNMT's own translator for the models that it runs rightly, and the plugin's for the rest."""

import math
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from onmt.bin.translate import _get_parser
from onmt.inference_engine import InferenceEnginePY
from onmt.utils.misc import set_random_seed, use_gpu
from onmt.utils.parse import ArgumentParser

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import read_versioned_json, write_lines
from onmt_sarcasm.io.reading import read_lines
from onmt_sarcasm.io.writing import open_output, write_pieces
from onmt_sarcasm.opennmt import storage
from onmt_sarcasm.opennmt.decoding import hypotheses
from onmt_sarcasm.opennmt.fast.choosing import fastest
from onmt_sarcasm.opennmt.options import SUBWORDS, model_options
from onmt_sarcasm.opennmt.processes import check_gpus
from onmt_sarcasm.opennmt.recipe import flag_names, read_config
from onmt_sarcasm.opennmt.seq2seq import Seq2Seq
from onmt_sarcasm.opennmt.stock_checkpoints import is_stock, read_stock, to_stock, write_stock
from onmt_sarcasm.opennmt.storage import ModelConfig, Weights
from onmt_sarcasm.opennmt.task import Hypothesis, Search, Task
from onmt_sarcasm.opennmt.trained import FORMS, check_exists, read_trained
from onmt_sarcasm.opennmt.transforms import Transforms, tokenizer_settings

_HONOURED = {
    *("config", "model", "src", "output", "beam_size", "n_best", "with_score", "max_length", "batch_size"),
    *("gpu", "seed", "verbose", "transforms", *SUBWORDS),
}

# The texts and scores for each line that is not blank, best first.
Scored = list[list[tuple[str, float]]]
Decode = Callable[[Sequence[Sequence[str]], Search], list[list[Hypothesis]]]


def translate(argv: Sequence[str], task_class: Callable[[str], type[Task]]) -> None:
    """``task_class`` finds the task that a kind of export is named after."""
    opt = _get_parser().parse_args(argv)
    opt.stated = {*read_config(argv)[0], *flag_names(argv)}
    check_gpus([opt.gpu] if opt.gpu >= 0 else opt.gpu_ranks)
    if not 1 <= opt.n_best <= opt.beam_size or opt.max_length < 1 or opt.batch_size < 1:
        raise SarcasmError(
            "n_best must be from 1 to beam_size, and max_length and batch_size at least 1. Correct them."
        )
    lines = [line.strip() for line in read_lines(Path(opt.src))]
    with open_output(Path(opt.output), Path(opt.src).stat()) as output, TemporaryDirectory() as folder:
        decode = _prepare(opt, Path(folder), task_class)
        found = iter(_by_plugin(opt, lines, decode) if decode else _by_opennmt(opt, lines, Path(folder)))
        for line in lines:
            # Each input gets n_best lines, so that a reader can count them.
            for text, score in [*(next(found) if line else ()), *[("", -math.inf)] * opt.n_best][: opt.n_best]:
                write_pieces(output, [f"{text}\t{score}" if opt.with_score else text], "\n")


def _prepare(opt: Namespace, folder: Path, task_class: Callable[[str], type[Task]]) -> Decode | None:
    """Return the model's own decoder if it needs one. Else point ``opt`` at checkpoints that OpenNMT can load."""
    for number, path in enumerate(map(Path, opt.models)):
        decode, tokenizer = _open(path, stand_in := folder / f"{number}.pt", task_class)
        if not opt.transforms:
            vars(opt).update(tokenizer)
        if decode and len(opt.models) > 1:
            raise SarcasmError(f"{path} cannot be in an ensemble. Name it alone, or use onmt_average_models.")
        if decode:
            return decode
        if stand_in.exists():
            opt.models[number] = str(stand_in)
            # OpenNMT's default cuts an output off at little more than its input's length.
            opt.max_length_ratio *= "max_length_ratio" in opt.stated
    return None


def _open(path: Path, stand_in: Path, task_class: Callable[[str], type[Task]]) -> tuple[Decode | None, dict[str, Any]]:
    """Return the model's own decoder if it needs one, and its tokenizer. Else ``stand_in`` may get it in stock form."""
    check_exists(path)
    if is_stock(path) and not read_stock(path)["opt"].copy_attn:
        return None, {}
    if path.is_dir():
        record = read_versioned_json(path / storage.MANIFEST, storage.VERSION, FORMS)
        if (kind := str(record.get("kind"))) not in ("copy", Seq2Seq.kind):
            return partial(task_class(kind).translate, path), {}
    config, weights = read_trained(path)
    if config.kind != Seq2Seq.kind:
        raise SarcasmError(f"{path} is a checkpoint of a {config.kind} model. Name that run's export_model folder.")
    if model_options(config.architecture).copy_attn:
        # As in OpenNMT, a checkpoint of its own brings no transforms.
        decode = partial(_copying, replace(config, tokenizer={}), weights, path)
        return decode, {} if is_stock(path) else config.tokenizer
    write_stock(stand_in, to_stock(config, weights, path))
    return None, config.tokenizer


def _copying(
    config: ModelConfig, weights: Weights, origin: Path, sentences: Sequence[Sequence[str]], search: Search
) -> list[list[Hypothesis]]:
    storage.set_weights(
        model := config.build(fastest(config.architecture, torch.device(search.device))), weights, origin
    )
    model.eval().to(search.device)
    return hypotheses(model, sentences, search.beam_size, (), search.batch_size, True, search.max_length)


def _by_plugin(opt: Namespace, lines: Sequence[str], decode: Decode) -> Scored:
    if ignored := sorted(opt.stated - _HONOURED):
        raise SarcasmError(f"the plugin decodes {opt.models[0]} itself, and would ignore '{ignored[0]}'. Remove it.")
    settings = tokenizer_settings(opt, opt.transforms)
    if other := set(opt.transforms) - set(settings.get("transforms", ())):
        raise SarcasmError(f"the plugin decodes {opt.models[0]} itself, and has no transform {min(other)}. Remove it.")
    tokenizer, device = Transforms(settings), f"cuda:{opt.gpu}" if opt.gpu >= 0 else "cpu"
    search = Search(opt.beam_size, opt.max_length, opt.batch_size if "batch_size" in opt.stated else None, device)
    found = decode([tokenizer.tokenize(line) or [line] for line in lines if line], search)
    scored = [[(tokenizer.detokenize(words), score) for words, score in own] for own in found]
    for line, own in zip(filter(None, lines), scored, strict=True) if opt.verbose else ():
        print(line, *(f"  [{score:.4f}] {text}" for text, score in own[: opt.n_best]), sep="\n", file=sys.stderr)
    return scored


def _by_opennmt(opt: Namespace, lines: Sequence[str], folder: Path) -> Scored:
    """We do the reading and writing, since it takes UTF-8 alone, and its own -with_score fails after a beam search."""
    own = Namespace(**vars(opt) | {"output": os.devnull, "with_score": False})
    for side, texts in [("src", lines), *([("tgt", read_lines(Path(opt.tgt)))] if opt.tgt else [])]:
        if len(texts) != len(lines):
            raise SarcasmError(f"{opt.tgt} has {len(texts)} lines, and {opt.src} has {len(lines)}. Make them match.")
        write_lines(folder / side, compress(texts, lines))
        setattr(own, side, str(folder / side))
    try:
        ArgumentParser.validate_translate_opts(own)
        ArgumentParser._get_all_transform_translate(own)
        ArgumentParser._validate_transforms_opts(own)
        ArgumentParser.validate_translate_opts_dynamic(own)
        set_random_seed(own.seed, use_gpu(own))
        engine = InferenceEnginePY(own)
        scores, texts = engine.infer_file() if any(lines) else ([], [])
        engine.terminate()
    except (AssertionError, ValueError) as error:
        raise SarcasmError(f"OpenNMT-py refused to translate: {error}") from None
    if len(texts) != sum(map(bool, lines)):
        raise SarcasmError(f"a transform dropped lines of {opt.src}. Remove filters such as filtertoolong.")
    return [list(zip(best, map(float, theirs), strict=False)) for best, theirs in zip(texts, scores, strict=True)]
