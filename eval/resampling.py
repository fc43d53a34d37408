"""Corpus figures from per-line statistics, with bootstrap intervals and paired tests."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

DRAWS = 1000
SEED = 1
_DRAWS_AT_ONCE = 100


@dataclass(frozen=True)
class Measure:
    """``stats`` is (lines, k). ``reduce`` turns (samples, k) sums of its rows into (samples,) figures."""

    stats: np.ndarray
    reduce: Callable[[np.ndarray], np.ndarray]

    def value(self) -> float:
        return float(self.reduce(self.stats.sum(0, keepdims=True))[0])

    def among(self, own: np.ndarray) -> "Measure":
        """Return this measure of some lines as one of all lines, of which the mask ``own`` marks its own."""
        stats = np.zeros((len(own), self.stats.shape[1]))
        stats[own] = self.stats
        return Measure(stats, self.reduce)

    def draws(self, groups: Sequence[Hashable]) -> np.ndarray:
        """Return the figure on each resample of the groups. The same groups always give the same resamples."""
        numbers = {group: i for i, group in enumerate(dict.fromkeys(groups))}
        totals = np.zeros((len(numbers), self.stats.shape[1]))
        np.add.at(totals, [numbers[group] for group in groups], self.stats)
        random, evenly = np.random.default_rng(SEED), np.full(len(numbers), 1 / len(numbers))
        blocks = (random.multinomial(len(numbers), evenly, _DRAWS_AT_ONCE) for _ in range(DRAWS // _DRAWS_AT_ONCE))
        sums = np.concatenate([counts @ totals for counts in blocks])
        # A resample with none of the lines that count says nothing, and stands at the whole sample's figure.
        return self.reduce(np.where(sums.any(1, keepdims=True), sums, totals.sum(0)))


def mean_of(values: Sequence[float] | np.ndarray) -> Measure:
    return Measure(np.column_stack([values, np.ones(len(values))]), lambda sums: sums[:, 0] / sums[:, 1])


def interval(draws: np.ndarray) -> list[float]:
    """Return the central 95% of the draws."""
    return [float(bound) for bound in np.percentile(draws, [2.5, 97.5])]


def p_value(difference: float, drawn_differences: np.ndarray) -> float:
    """Two-sided paired bootstrap: how often resampling alone moves the difference by as much as its size."""
    as_large = np.abs(drawn_differences - difference) >= abs(difference) - 1e-12
    return float((1 + as_large.sum()) / (1 + len(drawn_differences)))
