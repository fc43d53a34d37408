"""`onmt_average_models` and `onmt_release_model`, for OpenNMT's checkpoints and for ours."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import atomic_folder
from onmt_sarcasm.opennmt import storage
from onmt_sarcasm.opennmt.seq2seq import Seq2Seq
from onmt_sarcasm.opennmt.stock_checkpoints import is_stock, read_stock, to_stock, write_stock
from onmt_sarcasm.opennmt.storage import ModelConfig, Weights
from onmt_sarcasm.opennmt.trained import check_exists, read_trained

_CTRANSLATE2_FILES = "model.bin", "config.json", "source_vocabulary.json", "target_vocabulary.json"


def average(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="onmt_average_models", description="Average the weights of like models.")
    parser.add_argument("-models", "-m", type=Path, nargs="+", required=True, help="checkpoints or export folders")
    parser.add_argument("-output", "-o", type=Path, required=True, help="ours make a folder, unless this ends in .pt")
    parser.add_argument("-fp32", "-f", action="store_true", help="keep a checkpoint's means in float32")
    args = parser.parse_args(argv)
    first = args.models[0]
    if all(map(is_stock, args.models)):
        checkpoint = read_stock(first)
        means = _mean((_stock_like(checkpoint, path, first) for path in args.models), args.fp32)
        return write_stock(args.output, checkpoint | {"model": means})
    config, _ = read_trained(first)
    means = _mean((_like(config, path, first) for path in args.models), fp32=True)
    if args.output.suffix == ".pt":
        return write_stock(args.output, _as_stock(config, means, first))
    return storage.export(args.output, config, means, {"averaged": [path.name for path in args.models]})


def _stock_like(model: dict[str, Any], path: Path, first: Path) -> Weights:
    own = read_stock(path)
    shapes = [{name: tensor.shape for name, tensor in each["model"].items()} for each in (own, model)]
    _check_alike(own["vocab"] == model["vocab"] and shapes[0] == shapes[1], path, first)
    return dict(own["model"])


def _like(model: ModelConfig, path: Path, first: Path) -> Weights:
    own, weights = read_trained(path)
    fields = ("kind", "architecture", "words", "source_words")
    _check_alike(all(getattr(own, name) == getattr(model, name) for name in fields), path, first)
    return weights


def _check_alike(alike: bool, path: Path, first: Path) -> None:
    if not alike:
        raise SarcasmError(f"{path} has another vocabulary or architecture than {first}. Average models of one run.")


def _mean(models: Iterable[Weights], fp32: bool) -> Weights:
    """OpenNMT's own sums in place, and so counts a tied matrix once for each of its names."""
    totals: Weights = {}
    count = 0
    for weights in models:
        totals, count = {name: totals.get(name, 0) + tensor.double() for name, tensor in weights.items()}, count + 1
    return {name: (total / count).to(torch.float32 if fp32 else weights[name].dtype) for name, total in totals.items()}


def _as_stock(config: ModelConfig, weights: Weights, path: Path) -> dict[str, Any]:
    if config.kind != Seq2Seq.kind:
        raise SarcasmError(f"{path} is a {config.kind} model, which OpenNMT has no form for. Keep it as a folder.")
    return to_stock(config, weights, path)


def release(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="onmt_release_model", description="Convert a model for inference.")
    parser.add_argument("--model", "-m", type=Path, required=True, help="a checkpoint or an export folder")
    parser.add_argument("--output", "-o", type=Path, required=True, help="a file or, for CTranslate2, a folder")
    parser.add_argument("--format", choices=["pytorch", "ctranslate2"], default="pytorch")
    parser.add_argument("--quantization", "-q", choices=["int8", "int16", "float16", "int8_float16"])
    args = parser.parse_args(argv)
    if args.quantization and args.format == "pytorch":
        raise SarcasmError("--quantization would do nothing. Add --format ctranslate2, or drop it.")
    check_exists(args.model)
    checkpoint = read_stock(args.model) if is_stock(args.model) else _as_stock(*read_trained(args.model), args.model)
    if args.format == "pytorch":
        write_stock(args.output, checkpoint)
    else:
        _to_ctranslate2(checkpoint, args.model, args.output, args.quantization)


def _to_ctranslate2(checkpoint: dict[str, Any], origin: Path, folder: Path, quantization: str | None) -> None:
    from ctranslate2.converters import OpenNMTPyConverter

    opt, ours = checkpoint["opt"], {*_CTRANSLATE2_FILES, "shared_vocabulary.json", "vocabulary.json"}
    if opt.copy_attn or "transformer" not in opt.decoder_type:
        raise SarcasmError(
            f"CTranslate2 runs only Transformers without copy attention, and {origin} is not one. "
            "Translate with onmt_translate, or train with both types as transformer and copy_attn: false."
        )
    if opt.max_relative_positions < 0 and opt.model_task == "seq2seq":
        raise SarcasmError(f"CTranslate2 has no rotary or ALiBi positions for {origin}. Translate with onmt_translate.")
    if folder.is_file() or (folder.is_dir() and any(path.name not in ours for path in folder.iterdir())):
        raise SarcasmError(f"{folder} holds other files, which would be lost. Name a new folder.")
    # OpenNMT's default names a faster kernel for the same sum, which the converter has not heard of.
    opt.self_attn_type = opt.self_attn_type.removesuffix("-flash")
    with TemporaryDirectory() as temporary, atomic_folder(folder) as staged:
        write_stock(path := Path(temporary, "model.pt"), checkpoint)
        try:
            OpenNMTPyConverter(str(path)).convert(str(staged), quantization=quantization, force=True)
        except ValueError as error:
            raise SarcasmError(f"CTranslate2 cannot run {origin}. {' '.join(str(error).split())}") from None
