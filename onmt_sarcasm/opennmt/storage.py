"""A trained model's folder: config.json, its vocabularies and tokenizer, and half-precision safetensors."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import safetensors.torch
import torch
from onmt.models.model import BaseModel
from torch import Tensor

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import atomic_folder, write_lines
from onmt_sarcasm.io.manifest import read_manifest, write_manifest
from onmt_sarcasm.opennmt.options import SUBWORD_FILES, model_options
from onmt_sarcasm.opennmt.transforms import Transforms, harmless
from onmt_sarcasm.opennmt.vocab import Vocab

VERSION = 2
MANIFEST = "config.json"
_WORDS, _WEIGHTS = _ALWAYS = ("vocab.txt", "model.safetensors")
_SOURCE_WORDS = "src_vocab.txt"
_FILES = (MANIFEST, *_ALWAYS, _SOURCE_WORDS, *SUBWORD_FILES)
_CURE = "Restore the folder (`git checkout` for shipped weights), or train it with `make reproduce`."

Model: TypeAlias = BaseModel
Weights = dict[str, Tensor]
M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class ModelConfig:
    """All that is needed to build a model, but for its weights. ``kind`` is that of the model's class.

    It reads ``source_words`` if it has them, and else the ``words`` that it writes. ``tokenizer`` sets ``Transforms``.
    """

    kind: str
    architecture: dict[str, Any]
    words: list[str]
    source_words: list[str] | None = None
    tokenizer: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.kind == "copy":  # Its name in version 1 of exports and checkpoints.
            object.__setattr__(self, "kind", "seq2seq")
        object.__setattr__(self, "tokenizer", harmless(self.tokenizer))

    def build(self, model: type[M], **training: Any) -> M:
        """The model's ``tokenizer`` turns text into its tokens, and back."""
        built = model(model_options(self.architecture, **training), Vocab(self.words, self.source_words))
        built.tokenizer = Transforms(self.tokenizer)
        return built


def weights_of(model: Model) -> Weights:
    """Return a copy of each parameter, tied ones once."""
    return {name: parameter.detach().cpu().clone() for name, parameter in model.named_parameters()}


@torch.no_grad()
def set_weights(model: Model, weights: Weights, origin: Path) -> None:
    parameters = dict(model.named_parameters())
    if {name: p.shape for name, p in parameters.items()} != {name: w.shape for name, w in weights.items()}:
        raise SarcasmError(f"the weights in {origin} do not fit its vocabulary and sizes. {_CURE}")
    for name, parameter in parameters.items():
        parameter.copy_(weights[name])


def check_export_folder(folder: Path) -> None:
    if folder.is_file() or (folder.is_dir() and any(path.name not in _FILES for path in folder.iterdir())):
        raise SarcasmError(f"{folder} holds other files, which would be lost. Export to a new folder.")


def export(folder: Path, model_config: ModelConfig, weights: Weights, training: dict[str, Any]) -> None:
    check_export_folder(folder)
    with atomic_folder(folder) as staged:
        halves = {name: tensor.half() for name, tensor in weights.items()}
        (staged / _WEIGHTS).write_bytes(safetensors.torch.save(halves))
        write_lines(staged / _WORDS, model_config.words)
        if model_config.source_words is not None:
            write_lines(staged / _SOURCE_WORDS, model_config.source_words)
        tokenizer = dict(model_config.tokenizer)
        for key in tokenizer.keys() & set(SUBWORD_FILES):
            tokenizer[key] = shutil.copyfile(tokenizer[key], staged / key).name
        described = {"kind": model_config.kind, "architecture": model_config.architecture, "tokenizer": tokenizer}
        files = sorted(path.name for path in staged.iterdir())
        write_manifest(staged / MANIFEST, VERSION, files, **described, training=training)


def read_config(folder: Path) -> ModelConfig:
    def lines(name: str) -> list[str]:
        return (folder / name).read_bytes().decode().split("\n")[:-1]

    config = read_manifest(folder / MANIFEST, VERSION, _ALWAYS, _CURE)
    files = [name for name in _FILES if name in config["sha256"] and name not in _ALWAYS]
    read_manifest(folder / MANIFEST, VERSION, files, _CURE)
    try:
        tokenizer = {key: value for key, value in config.get("tokenizer", {}).items() if key not in SUBWORD_FILES}
        tokenizer |= {key: str((folder / key).resolve()) for key in SUBWORD_FILES if key in files}
        source_words = lines(_SOURCE_WORDS) if _SOURCE_WORDS in files else None
        return ModelConfig(config["kind"], dict(config["architecture"]), lines(_WORDS), source_words, tokenizer)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise SarcasmError(f"{folder / MANIFEST} is damaged: a field is missing or wrong. {_CURE}") from None


def read_export(folder: Path) -> tuple[ModelConfig, Weights]:
    return read_config(folder), safetensors.torch.load_file(folder / _WEIGHTS)


def load_model(folder: Path, wanted: type[M]) -> M:
    """Load an exported model, ready for inference."""
    model_config, weights = read_export(folder)
    if model_config.kind != wanted.kind:
        raise SarcasmError(
            f"{folder} holds a {model_config.kind} model, where a {wanted.kind} model is needed. Name another folder."
        )
    try:
        model = model_config.build(wanted)
    except (KeyError, TypeError, ValueError, AssertionError, RuntimeError):
        raise SarcasmError(f"{folder / MANIFEST} is damaged: it describes no model. {_CURE}") from None
    set_weights(model, weights, folder)
    model.eval()
    return model
