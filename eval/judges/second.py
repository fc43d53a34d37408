"""The second judges: the cross-encoder's heads, calibrated to blind readers."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit

from eval.judges.cross_encoder import ADAPTER_FILES, GRADE_HEADS, CrossEncoder
from eval.judges.panel import CURE, MANIFEST, VERSION, Panel
from eval.judges.pretrained import plain
from onmt_sarcasm.io.files import sha256
from onmt_sarcasm.io.manifest import read_manifest


class SecondPanel(Panel):
    def __init__(self, folder: Path) -> None:
        manifest = read_manifest(folder / MANIFEST, VERSION, ADAPTER_FILES, CURE)
        self.thresholds = manifest["thresholds"]
        self.name = f"2-{sha256(folder / MANIFEST)[:8]}"
        self._calibration: dict[str, dict[str, float]] = manifest["calibration"]
        self._read = CrossEncoder(folder)

    def __call__(
        self, sources: Sequence[str], outputs: Sequence[str], direction: str = "sarcastic"
    ) -> dict[str, np.ndarray]:
        """Add ``sendable``, the chance of grade 2 or more, and ``quality``, the expected grade up to 2, halved."""
        pairs = [(plain(source), plain(output)) for source, output in zip(sources, outputs, strict=True)]
        logits, fit = self._read(pairs), self._calibration[direction]
        passable, sendable = (logits[head] for head in GRADE_HEADS[direction])
        scores = {
            "sendable": expit(fit["slope"] * sendable + fit["intercept"]),
            "quality": (expit(passable) + expit(sendable)) / 2,
            **{name: expit(logits[name]) for name in self.thresholds},
        }
        worded = np.array([bool(output) for _, output in pairs])
        return {name: values * worded for name, values in scores.items()}
