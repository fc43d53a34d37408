"""A trained model's folder: config.json, vocab.txt and half-precision safetensors. Nothing is pickled."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import safetensors.torch
import torch
from onmt.models.model import BaseModel
from torch import Tensor

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import atomic_folder, write_lines
from onmt_sarcasm.io.manifest import read_manifest, write_manifest
from onmt_sarcasm.opennmt.options import model_options
from onmt_sarcasm.opennmt.vocab import Vocab

VERSION = 1
_FILES = ("config.json", "vocab.txt", "model.safetensors")
_CURE = "Restore the folder (`git checkout` for shipped weights), or train it with `make reproduce`."

Model: TypeAlias = BaseModel
M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class ModelConfig:
    """All that is needed to build a model, but for its weights. ``kind`` is that of the model's class."""

    kind: str
    architecture: dict[str, Any]
    words: list[str]

    def build(self, model: type[M], dropout: float = 0.0) -> M:
        return model(model_options(self.architecture, dropout), Vocab(self.words))


def weights_of(model: Model) -> dict[str, Tensor]:
    """Return a copy of each parameter, tied ones once."""
    return {name: parameter.detach().cpu().clone() for name, parameter in model.named_parameters()}


@torch.no_grad()
def set_weights(model: Model, weights: dict[str, Tensor], origin: Path) -> None:
    parameters = dict(model.named_parameters())
    if {name: p.shape for name, p in parameters.items()} != {name: w.shape for name, w in weights.items()}:
        raise SarcasmError(f"the weights in {origin} do not fit its vocabulary and sizes. {_CURE}")
    for name, parameter in parameters.items():
        parameter.copy_(weights[name])


def check_export_folder(folder: Path) -> None:
    if folder.is_file() or (folder.is_dir() and any(path.name not in _FILES for path in folder.iterdir())):
        raise SarcasmError(f"{folder} holds other files, which would be lost. Set export_model to a new folder.")


def export(folder: Path, model_config: ModelConfig, weights: dict[str, Tensor], training: dict[str, Any]) -> None:
    check_export_folder(folder)
    with atomic_folder(folder) as staged:
        halves = {name: tensor.half() for name, tensor in weights.items()}
        (staged / "model.safetensors").write_bytes(safetensors.torch.save(halves))
        write_lines(staged / "vocab.txt", model_config.words)
        described = {"kind": model_config.kind, "architecture": model_config.architecture, "training": training}
        write_manifest(staged / "config.json", VERSION, _FILES[1:], **described)


def read_export(folder: Path) -> tuple[ModelConfig, dict[str, Tensor]]:
    config = read_manifest(folder / "config.json", VERSION, _FILES[1:], _CURE)
    try:
        words = (folder / "vocab.txt").read_text(encoding="utf-8").split()
        model_config = ModelConfig(config["kind"], dict(config["architecture"]), words)
    except (KeyError, TypeError, ValueError):
        raise SarcasmError(f"{folder / 'config.json'} is damaged: a field is missing or wrong. {_CURE}") from None
    return model_config, safetensors.torch.load_file(folder / "model.safetensors")


def load_model(folder: Path, wanted: type[M]) -> M:
    """Load an exported model, ready for inference."""
    model_config, weights = read_export(folder)
    if model_config.kind != wanted.kind:
        raise SarcasmError(f"{folder} holds a {model_config.kind} model, where a {wanted.__name__} is needed. {_CURE}")
    try:
        model = model_config.build(wanted)
    except (KeyError, TypeError, ValueError, AssertionError, RuntimeError):
        raise SarcasmError(f"{folder / 'config.json'} is damaged: it describes no model. {_CURE}") from None
    set_weights(model, weights, folder)
    model.eval()
    return model
