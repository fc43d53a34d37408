"""What every generation of judges offers, and where their frozen weights are."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

import numpy as np

VERSION = 1
SHIPPED = Path(__file__).parents[1] / "weights"
MANIFEST = "judges.json"
CURE = "Restore the folder with `git checkout eval/weights`."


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
