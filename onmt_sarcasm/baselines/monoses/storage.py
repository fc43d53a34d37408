"""A trained Monoses' folder: config.json, and the phrase table and language model as JSON."""

import json
from pathlib import Path
from typing import Any

from onmt_sarcasm.baselines.monoses.decoder import WEIGHTS, Decoder
from onmt_sarcasm.baselines.monoses.language_model import LanguageModel
from onmt_sarcasm.baselines.monoses.phrases import Option
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import atomic_folder
from onmt_sarcasm.io.manifest import read_manifest, write_manifest

VERSION = 1
_PARTS = ("phrases.json", "ngrams.json")
_DIGITS = 4


def save(folder: Path, decoder: Decoder, training: dict[str, Any]) -> None:
    phrases = {
        " ".join(source): {" ".join(target): [round(s, _DIGITS) for s in scores] for target, scores in options}
        for source, options in decoder.table.items()
    }
    ngrams = {
        " ".join(context): [round(backoff, _DIGITS), {word: round(s, _DIGITS) for word, s in followers.items()}]
        for context, (backoff, followers) in decoder.language_model.contexts.items()
    }
    with atomic_folder(folder) as staged:
        for name, part in zip(_PARTS, (phrases, ngrams), strict=True):
            (staged / name).write_text(json.dumps(part, separators=(",", ":")), encoding="utf-8")
        described = {"kind": "monoses", "weights": decoder.weights, "beam_size": decoder.beam_size}
        write_manifest(staged / "config.json", VERSION, _PARTS, **described, training=training)


def load(folder: Path) -> Decoder:
    cure = f"Delete {folder}, then run `make monoses`."
    config = read_manifest(folder / "config.json", VERSION, _PARTS, cure)
    try:
        weights = {name: float(config["weights"][name]) for name in WEIGHTS}
        beam_size = max(1, int(config["beam_size"]))
    except (KeyError, TypeError, ValueError):
        raise SarcasmError(f"{folder / 'config.json'} does not describe a Monoses model. {cure}") from None
    phrases, ngrams = (json.loads((folder / name).read_bytes()) for name in _PARTS)
    table = {
        tuple(source.split()): [Option(tuple(target.split()), tuple(scores)) for target, scores in options.items()]
        for source, options in phrases.items()
    }
    contexts = {tuple(context.split()): (backoff, followers) for context, (backoff, followers) in ngrams.items()}
    return Decoder(table, LanguageModel(contexts), weights, beam_size)
