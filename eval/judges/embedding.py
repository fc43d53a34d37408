"""MiniLM's embeddings of words and sentences."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch

from eval.judges.encoder import mean_pool
from eval.judges.pretrained import MINILM, batches, load_pretrained, plain


class Embedder:
    """Maps texts to unit vectors, (texts, width), and embeds each distinct text once."""

    def __init__(self) -> None:
        self._tokenizer, self._model = load_pretrained(MINILM, add_pooling_layer=False)
        self._known: dict[str, np.ndarray] = {}

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        for rows, batch in batches(self._tokenizer, new, 64):
            pooled = mean_pool(self._model(**batch).last_hidden_state, batch["attention_mask"])
            vectors = torch.nn.functional.normalize(pooled).numpy()
            self._known.update(zip((new[row] for row in rows), vectors, strict=True))
        return np.array([self._known[text] for text in texts]).reshape(-1, self._model.config.hidden_size)

    def cosines(self, first: Sequence[str], second: Sequence[str]) -> np.ndarray:
        """Return the cosine of each pair, with a negative one as 0."""
        return (self(first) * self(second)).sum(1).clip(0, 1)


embedder = cache(Embedder)


def similarity(sources: Sequence[str], outputs: Sequence[str]) -> np.ndarray:
    """Return the cosine of each pair's words. A pair with none on one side scores 0."""
    sources, outputs = list(map(plain, sources)), list(map(plain, outputs))
    worded = np.array([bool(source and output) for source, output in zip(sources, outputs, strict=True)])
    return embedder().cosines(sources, outputs) * worded
