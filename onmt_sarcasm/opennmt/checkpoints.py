"""Checkpoints: one safetensors file with all of a run's state, written atomically.

Random numbers and the batch order follow from the seed and the step, so the step is all that they need.
"""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
from onmt.utils.optimizers import Optimizer
from safetensors import SafetensorError, safe_open
from torch import Tensor

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import atomic_file, check_version
from onmt_sarcasm.opennmt.storage import Model, ModelConfig, set_weights, weights_of

VERSION = 2
_CURE = "Delete it to resume from the one before, or to start again."


@dataclass(frozen=True)
class Best:
    """The weights that have validated best so far."""

    step: int
    score: float
    figures: dict[str, float]
    weights: dict[str, Tensor]


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    step: int
    seconds: float
    settings: dict[str, Any]
    model_config: ModelConfig
    weights: dict[str, Tensor]
    optimiser: dict[str, Tensor]
    best: Best | None

    def restore(self, model: Model, optim: Optimizer) -> None:
        set_weights(model, self.weights, self.path)
        state = optim.state_dict()
        slots: dict[int, dict[str, Tensor]] = {}
        state["optimizer"]["state"] = slots
        for key, tensor in self.optimiser.items():
            index, name = key.split(".")
            slots.setdefault(int(index), {})[name] = tensor
        optim.load_state_dict(state | {"training_step": self.step + 1, "decay_step": self.step + 1})


def read_checkpoint(path: Path, cure: str = _CURE) -> Checkpoint:
    groups: dict[str, dict[str, Tensor]] = {"model": {}, "optimiser": {}, "best": {}}
    try:
        with safe_open(path, "pt") as file:
            record = json.loads((file.metadata() or {})["onmt_sarcasm"])
            check_version(record, path, VERSION, cure)
            for key in file.keys():  # noqa: SIM118 (not a mapping)
                group, name = key.split("/")
                groups[group][name] = file.get_tensor(key).clone()
        best = Best(**record["best"], weights=groups["best"]) if record["best"] else None
        model_config = ModelConfig(**record["blueprint"])
        step, seconds, settings = record["step"], record["seconds"], record["settings"]
        # Version 1 may list no rewards for a task that takes none.
        settings = {key: value for key, value in settings.items() if (key, value) != ("rewards", {})}
    except (SafetensorError, AttributeError, KeyError, TypeError, ValueError):
        raise SarcasmError(f"{path} is damaged, or is not a checkpoint of this plugin. {cure}") from None
    return Checkpoint(path, step, seconds, settings, model_config, groups["model"], groups["optimiser"], best)


def saved_checkpoints(prefix: Path) -> list[Path]:
    """Return the checkpoints written for ``save_model``, oldest first."""
    pattern = re.compile(re.escape(prefix.name) + r"_step_(\d+)\.safetensors")
    steps = {path: int(m[1]) for path in prefix.parent.glob("*") if (m := pattern.fullmatch(path.name))}
    return sorted(steps, key=steps.__getitem__)


class Saver:
    """Writes a run's checkpoints, and drops old ones only once the new one is whole."""

    def __init__(self, prefix: Path, keep: int, model_config: ModelConfig, settings: dict[str, Any]) -> None:
        self.prefix = prefix
        self.keep = keep
        self.header = {"version": VERSION, "blueprint": asdict(model_config), "settings": settings}

    def write(self, step: int, seconds: float, model: Model, optim: Optimizer, best: Best | None) -> None:
        weights = weights_of(model)
        if not all(tensor.isfinite().all() for tensor in weights.values()):
            raise diverged(step, "the weights are")
        tensors = {f"model/{name}": tensor for name, tensor in weights.items()}
        for index, slot in optim.state_dict()["optimizer"]["state"].items():
            tensors |= {f"optimiser/{index}.{name}": tensor.cpu() for name, tensor in slot.items()}
        record = self.header | {"step": step, "seconds": seconds, "best": None}
        if best:
            tensors |= {f"best/{name}": tensor for name, tensor in best.weights.items()}
            record["best"] = {"step": best.step, "score": best.score, "figures": best.figures}
        path = self.prefix.with_name(f"{self.prefix.name}_step_{step}.safetensors")
        try:
            with atomic_file(path) as temporary:
                temporary.write_bytes(safetensors.torch.save(tensors, {"onmt_sarcasm": json.dumps(record)}))
        except OSError as error:
            raise SarcasmError(
                f"could not write {path}: {error.strerror}. Earlier checkpoints are intact: "
                "free some space or mend the folder, then run the same command to resume."
            ) from None
        if self.keep > 0:
            for old in saved_checkpoints(self.prefix)[: -self.keep]:
                old.unlink()


def diverged(step: int, what: str) -> SarcasmError:
    return SarcasmError(
        f"{what} NaN or infinite at step {step}. Earlier checkpoints are intact. Lower learning_rate, and "
        "start again with -overwrite or from one of them with -train_from FILE -reset_optim all."
    )
