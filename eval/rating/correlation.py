"""How well the automatic scores follow the raters: Spearman correlations and their heat map."""

from collections.abc import Callable, Mapping, Sequence
from math import isfinite, isnan, nan
from pathlib import Path
from statistics import fmean

from scipy.stats import spearmanr

from eval.rating.design import Item
from eval.rating.questions import Question
from eval.rating.scores import Ratings
from onmt_sarcasm.io.files import atomic_file

# Sources and outputs in, one list of scores for each name out.
Scorer = Callable[[Sequence[str], Sequence[str]], Mapping[str, Sequence[float]]]
# By question, then by automatic score. NaN where the correlation is undefined.
Correlations = dict[str, dict[str, float]]


def correlate(items: Sequence[Item], ratings: Mapping[Question, Ratings], scorer: Scorer) -> Correlations:
    """Correlate each question's mean rating with each automatic score, over the distinct rated rewrites."""
    rated = [
        (item.source, rewrite)
        for item in items
        for rewrite in item.rewrites
        if any(rewrite.id in found for found in ratings.values())
    ]
    automatic = scorer([source for source, _ in rated], [rewrite.text for _, rewrite in rated])
    correlations: Correlations = {}
    for question, found in ratings.items():
        means = [fmean(found.get(rewrite.id, [nan])) for _, rewrite in rated]
        correlations[question.name] = {name: _spearman(means, scores) for name, scores in automatic.items()}
    return correlations


def _spearman(first: Sequence[float], second: Sequence[float]) -> float:
    pairs = [pair for pair in zip(first, second, strict=True) if all(map(isfinite, pair))]
    sides = list(zip(*pairs, strict=True))
    if len(pairs) < 3 or any(len(set(side)) < 2 for side in sides):
        return nan
    return float(spearmanr(*sides).statistic)


def draw(correlations: Correlations, path: Path, mark: str) -> None:
    """Write the heat map, in the format that the suffix of ``path`` names. ``mark`` ends its title."""
    from matplotlib.figure import Figure

    columns = list(next(iter(correlations.values())))
    grid = [list(row.values()) for row in correlations.values()]
    figure = Figure(figsize=(2.5 + len(columns), 1.6 + 0.6 * len(grid)), dpi=150, layout="constrained")
    axes = figure.subplots()
    figure.colorbar(axes.imshow(grid, cmap="RdBu", vmin=-1, vmax=1, aspect="auto"))
    axes.set_xticks(range(len(columns)), columns)
    axes.set_yticks(range(len(grid)), ["rank (1 is best)" if name == "rank" else name for name in correlations])
    axes.set(title=f"Spearman correlation{mark}", xlabel="Automatic score", ylabel="Mean rating")
    for y, row in enumerate(grid):
        for x, value in enumerate(row):
            label = "n/a" if isnan(value) else f"{value:.2f}"
            axes.text(x, y, label, ha="center", va="center", color="white" if abs(value) > 0.6 else "black")
    with atomic_file(path) as temporary:
        figure.savefig(temporary, format=path.suffix[1:].lower())
