"""Reading a Hugging Face model's weights with NumPy alone, with a peft adapter merged in."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 (it teaches NumPy bfloat16)
import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file

ADAPTER_FILES = ("adapter_config.json", "adapter_model.safetensors")


class Weights:
    """Gives one float32 array at a time, so that a model is never whole in memory."""

    def __init__(self, folder: Path, adapter: Path | None = None) -> None:
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        paths = sorted(folder.glob("model*.safetensors"))
        self._paths = {name: path for path in paths for name in safe_open(path, "np").keys()}  # noqa: SIM118
        self._adapter: dict[str, np.ndarray] = {}
        if adapter:
            config = json.loads((adapter / ADAPTER_FILES[0]).read_bytes())
            self._scale = config["lora_alpha"] / config["r"]
            for name, array in load_file(adapter / ADAPTER_FILES[1]).items():
                self._adapter[name.removeprefix("base_model.model.")] = array.astype(np.float32)

    def __contains__(self, name: str) -> bool:
        return name in self._paths

    def __getitem__(self, name: str) -> np.ndarray:
        if name in self._adapter:
            return self._adapter[name]
        with safe_open(self._paths[name], "np") as file:
            array: np.ndarray = file.get_tensor(name).astype(np.float32)
        down, up = (f"{name.removesuffix('.weight')}.lora_{part}.weight" for part in "AB")
        if down in self._adapter:
            array += (self._scale * self._adapter[up]) @ self._adapter[down]
        return array
