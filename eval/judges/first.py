"""The first judges: two that read the output alone, and a formula that compares its words with the input's."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

from eval.judges.embedding import embedder
from eval.judges.encoder import Encoder
from eval.judges.fluency import FluencyHead
from eval.judges.meaning import MeaningJudge
from eval.judges.panel import CURE, MANIFEST, VERSION, Panel
from eval.judges.pretrained import batches, plain
from eval.judges.situation import SituationReader
from onmt_sarcasm.io.files import sha256
from onmt_sarcasm.io.manifest import read_manifest
from onmt_sarcasm.progress import progress

SARCASM, FLUENCY = "sarcasm.safetensors", "fluency.safetensors"
_BATCH = 32


class Judges:
    """Scores with the weights in ``folder``."""

    def __init__(self, folder: Path) -> None:
        self._encoder = Encoder().eval()
        stored = load_file(folder / SARCASM)
        for name, weight in self._encoder.trained().items():
            weight.data.copy_(stored[name])
        self._fluency = FluencyHead(self._encoder.width).eval()
        self._fluency.load_state_dict(load_file(folder / FLUENCY))
        self._meaning = MeaningJudge(SituationReader(self._encoder.tokenizer), embedder())
        self._known = {"": (0.0, 0.0)}

    @torch.no_grad()
    def style(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        """Return each text's sarcasm and fluency. A text with no words scores 0."""
        texts = list(map(plain, texts))
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        steps = batches(self._encoder.tokenizer, new, _BATCH)
        for rows, batch in progress(steps, "judging", -(-len(new) // _BATCH)):
            lower = self._encoder.lower(batch)
            logits = [self._encoder.sarcasm(lower, batch), self._fluency(lower, batch["attention_mask"])]
            for row, (sarcasm, fluency) in zip(rows, torch.stack(logits, 1).sigmoid().tolist(), strict=True):
                self._known[new[row]] = (sarcasm, fluency)
        scores = np.array([self._known[text] for text in texts]).reshape(-1, 2)
        return {"sarcasm": scores[:, 0], "fluency": scores[:, 1]}

    def meaning(self, sources: Sequence[str], outputs: Sequence[str]) -> np.ndarray:
        """Score each pair. One with no words on a side scores 0."""
        return self._meaning(list(map(plain, sources)), list(map(plain, outputs)))


class FirstPanel(Judges, Panel):
    """Judges whose weights match their manifest, with the thresholds that it fixes."""

    def __init__(self, folder: Path) -> None:
        self.thresholds = read_manifest(folder / MANIFEST, VERSION, (SARCASM, FLUENCY), CURE)["thresholds"]
        self.name = sha256(folder / MANIFEST)[:8]
        super().__init__(folder)

    def __call__(
        self, sources: Sequence[str], outputs: Sequence[str], direction: str = "sarcastic"
    ) -> dict[str, np.ndarray]:
        style = self.style(outputs)
        return {"sarcasm": style["sarcasm"], "meaning": self.meaning(sources, outputs), "fluency": style["fluency"]}
