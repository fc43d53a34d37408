"""The first phrase tables: each phrase's nearest neighbours on the other side, under a softmax."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar

from onmt_sarcasm.baselines.monoses.embeddings import Embeddings
from onmt_sarcasm.baselines.monoses.phrases import OPTIONS, Lexicon, PhraseTable, scored_option

_BATCH = 500
_TEMPERATURES = (0.02, 1.0)


@dataclass(frozen=True)
class _Neighbours:
    """For each phrase: its nearest rows of the other side, their logits, and the log of the softmax's divisor."""

    rows: np.ndarray
    logits: np.ndarray
    divisors: np.ndarray


def induce(source: Embeddings, target: Embeddings, seed: int) -> tuple[PhraseTable, PhraseTable]:
    """Return the table from ``source`` to ``target``, and the one back. Both must be in one space."""
    temperature = _fit_temperature(source.vectors, target.vectors, np.random.default_rng(seed))
    there, back = _neighbours(source, target, temperature), _neighbours(target, source, temperature)
    direct = _lexicon(source.words(), target.words(), temperature)
    inverse = _lexicon(target.words(), source.words(), temperature)
    return _table(source, target, there, back, (direct, inverse)), _table(
        target, source, back, there, (inverse, direct)
    )


def _fit_temperature(x: np.ndarray, z: np.ndarray, rng: np.random.Generator) -> float:
    """Make a sample of each side's phrases as likely as can be, each given its nearest neighbour."""
    samples = []
    for own, other in ((x, z), (z, x)):
        wanted = rng.permutation(len(own))[:_BATCH]
        similarity = other[(own[wanted] @ other.T).argmax(1)] @ own.T
        samples.append((similarity, similarity[np.arange(len(wanted)), wanted]))

    def loss(temperature: float) -> float:
        scale = 1 / float(temperature)
        return sum(float((_log_total(every * scale) - wanted * scale).mean()) for every, wanted in samples)

    return float(minimize_scalar(loss, bounds=_TEMPERATURES, options={"xatol": 1e-3}).x)


def _log_total(logits: np.ndarray) -> np.ndarray:
    # A cosine over the lowest temperature cannot overflow, so this needs none of logsumexp's slow care.
    return np.log(np.exp(logits).sum(1))


def _neighbours(source: Embeddings, target: Embeddings, temperature: float) -> _Neighbours:
    count, parts = min(OPTIONS, len(target.phrases)), []
    for start in range(0, len(source.phrases), _BATCH):
        logits = source.vectors[start : start + _BATCH] / temperature @ target.vectors.T
        rows = np.argpartition(logits, -count)[:, -count:].copy()
        parts.append((rows, np.take_along_axis(logits, rows, 1), _log_total(logits)))
    return _Neighbours(*map(np.concatenate, zip(*parts, strict=True)))


def _lexicon(source: Embeddings, target: Embeddings, temperature: float) -> Lexicon:
    near = _neighbours(source, target, temperature)
    chances = np.exp(near.logits - near.divisors[:, None]).tolist()
    return {
        word: {target.phrases[row][0]: rng for row, rng in zip(rows, own, strict=True)}
        for (word,), rows, own in zip(source.phrases, near.rows.tolist(), chances, strict=True)
    }


def _table(
    source: Embeddings, target: Embeddings, there: _Neighbours, back: _Neighbours, lexicons: tuple[Lexicon, Lexicon]
) -> PhraseTable:
    direct, inverse = there.logits - there.divisors[:, None], there.logits - back.divisors[there.rows]
    return {
        phrase: [
            scored_option(phrase, target.phrases[row], forward, backward, lexicons)
            for row, forward, backward in zip(there.rows[i], direct[i].tolist(), inverse[i].tolist(), strict=True)
        ]
        for i, phrase in enumerate(source.phrases)
    }
