"""Fixing each judge's threshold on validation data, where it best parts good examples from bad ones."""

import random
from collections.abc import Sequence

import numpy as np

from eval.judges.first import Judges
from eval.judges.pretrained import plain
from eval.testsets import distinct_pairs
from eval.training.corruptions import garbled, half_replaced
from eval.training.data import Public, triples, within


def best_threshold(good: Sequence[np.ndarray], bad: Sequence[np.ndarray]) -> float:
    """Maximise the share of good scores that pass less that of bad ones. Each group counts the same."""
    candidates = np.arange(5, 96) / 100

    def passing(groups: Sequence[np.ndarray]) -> np.ndarray:
        return np.mean([(group[:, None] >= candidates).mean(0) for group in groups], 0)

    return float(candidates[np.argmax(passing(good) - passing(bad))])


def thresholds(judges: Judges, data: Public, rng: random.Random) -> dict[str, float]:
    """Use SIGN's validation split, and the validation shares of the praise and of the model-written triples."""
    readings = {plain(sarcastic): plain(literal) for sarcastic, literal in distinct_pairs("valid")}
    complaints, prose, sincere = map(list, zip(*triples("valid"), strict=True))
    tweets, literals = list(readings), list(readings.values())
    praise = within(data.positive, "valid")

    def style(name: str, *groups: list[str]) -> list[np.ndarray]:
        return [judges.style(texts)[name] for texts in groups]

    def meaning(*groups: tuple[list[str], list[str]]) -> list[np.ndarray]:
        return [judges.meaning(*pair) for pair in groups]

    def broken(texts: list[str]) -> list[str]:
        return [garbled(text, texts, rng) for text in texts if text.count(" ") > 2]

    def changed(texts: list[str]) -> list[str]:
        return [half_replaced(text, rng.choice(texts), rng) for text in texts]

    return {
        "sarcasm": best_threshold(
            style("sarcasm", tweets, prose), style("sarcasm", literals, praise, complaints + sincere)
        ),
        "meaning": best_threshold(
            meaning((literals, tweets), (complaints, prose)),
            meaning((literals, changed(tweets)), (complaints, changed(prose))),
        ),
        "fluency": best_threshold(style("fluency", tweets, prose), style("fluency", broken(tweets), broken(prose))),
    }
