"""What every generation of judges offers, and the check that their weights are the frozen ones."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.files import read_versioned_json, sha256

VERSION = 1
SHIPPED = Path(__file__).parents[1] / "weights"
MANIFEST = "judges.json"
_CURE = "Restore the folder with `git checkout eval/weights`."


class Panel(ABC):
    """``name`` identifies the weights in a signature, and a score passes at its entry in ``thresholds``."""

    name: str
    thresholds: dict[str, float]

    @abstractmethod
    def __call__(
        self, sources: Sequence[str], outputs: Sequence[str], direction: str = "sarcastic"
    ) -> dict[str, np.ndarray]:
        """Return each pair's sarcasm, meaning and fluency, and any further scores. An output with no words gets 0."""

    def style(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        """Return the sarcasm and fluency of texts that have no input."""
        scores = self([""] * len(texts), texts)
        return {name: scores[name] for name in ("sarcasm", "fluency")}


def read_manifest(folder: Path) -> dict[str, Any]:
    """Return the manifest, once the files that it lists have matched their hashes."""
    manifest = read_versioned_json(folder / MANIFEST, VERSION, _CURE)
    for name, digest in manifest["sha256"].items():
        if not (folder / name).is_file() or sha256(folder / name) != digest:
            raise SarcasmError(f"{folder / name} is missing or damaged. {_CURE}")
    return manifest
