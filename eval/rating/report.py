"""A study's report, in Markdown."""

from collections.abc import Iterable, Mapping, Sequence
from math import isnan
from pathlib import Path
from statistics import fmean

from scipy import stats

from eval.rating import agreement, correlation, scores
from eval.rating.design import Item, Key
from eval.rating.questions import Question
from eval.rating.study import Study
from onmt_sarcasm.errors import SarcasmError

_WARNINGS = {
    "synthetic ratings": "These ratings are synthetic: no people gave them.",
    "model-labelled": "These ratings are model-labelled: no people gave them.",
}


def report(study: Study, heat_map: Path | None = None, scorer: correlation.Scorer | None = None) -> str:
    """Return the report, in which people's ratings and models' are never pooled.

    ``scorer`` is called only to draw ``heat_map``, which shows people's ratings if there are any.
    """
    key, models = study.key(), study.models()
    groups = {
        "synthetic ratings" if study.synthetic else "": [rater for rater in study.raters() if rater not in models],
        "model-labelled": [rater for rater in study.raters() if rater in models],
    }
    parts: list[str] = []
    for label, raters in groups.items():
        ratings = scores.collect(study, key, raters)
        if not any(ratings.values()):
            continue
        mark, first = f" ({label})" if label else "", not parts
        shares = scores.as_shares(ratings)
        parts += [f"# Rating study{mark}", *([f"**{_WARNINGS[label]}**"] if label else [])]
        parts += [
            f"Raters: {len(raters)}. Originals: {len(study.items)}. Systems: {len(key)}.",
            f"## Scores{mark}",
            _systems(study.items, key, shares),
            "Means over originals, ± half of a 95% t interval. An empty output counts as the lowest rating"
            " and the last place.",
            f"## Agreement{mark}",
            _agreement(ratings | shares),
        ]
        if units := [unit for unit in shares.get(scores.SENDABLE, {}).values() if len(unit) > 1]:
            alike = fmean(len(set(unit)) == 1 for unit in units)
            parts.append(f"The readers agree on whether a rewrite is sendable for {alike:.1%} of {len(units)}.")
        if heat_map and scorer and first:
            correlations = correlation.correlate(study.items, ratings, scorer)
            correlation.draw(correlations, heat_map, mark)
            parts += [f"## Spearman correlation with the automatic scores{mark}", _correlations(correlations)]
    if not parts:
        raise SarcasmError(f"{study.path} holds no ratings yet. Collect some with `serve` or `import`.")
    return "\n\n".join(parts)


def status(study: Study) -> str:
    """Return each rater's progress."""
    rows, models, asked = [], study.models(), list(filter(None, map(study.asked, study.items)))
    for rater, saved in study.last_saved().items():
        answers = study.answers(rater)
        finished = sum(all(slot in answers for slot in slots) for slots in asked)
        name = rater.replace("|", "\\|") + " (a model)" * (rater in models)
        rows.append([name, f"{len(answers)} of {study.size}", f"{finished} of {len(asked)}", f"{saved} UTC"])
    return _table(["Rater", "Answers", "Originals finished", "Last saved"], rows) if rows else "No one has rated yet."


def _systems(items: list[Item], key: Key, ratings: Mapping[Question, scores.Ratings]) -> str:
    rated = {rewrite for found in ratings.values() for rewrite in found}
    columns = {one: scores.system_scores(items, key, one, found, rated) for one, found in ratings.items()}
    rows = [
        [
            system,
            *(_mean(column[system], question.kind == "binary") for question, column in columns.items()),
            str(list(outputs.values()).count(None)),
        ]
        for system, outputs in key.items()
    ]
    counted = [str(len(column[next(iter(key))])) for column in columns.values()]
    header = ["System", *(question.name.capitalize() for question in ratings), "Empty"]
    return _table(header, [*rows, ["*originals counted*", *counted, ""]])


def _mean(values: Sequence[float], percent: bool) -> str:
    if not values:
        return "n/a"
    figures = [fmean(values)]
    if len(values) > 1:
        figures.append(stats.sem(values) * stats.t.ppf(0.975, len(values) - 1))
    return " ± ".join(f"{figure:.1%}" if percent else f"{figure:.2f}" for figure in figures)


def _agreement(ratings: Mapping[Question, scores.Ratings]) -> str:
    rows = []
    for question, found in ratings.items():
        units = [unit for unit in found.values() if len(unit) > 1]
        balanced = agreement.balanced(units)
        rows.append(
            [
                question.name,
                _figure(agreement.alpha(units, ordinal=question.kind != "binary")),
                str(len(units)),
                _figure(agreement.kappa(units)),
                f"{len(balanced)} × {len(balanced[0])} raters" if balanced else "0",
            ]
        )
    return _table(["Question", "Krippendorff's alpha", "Rewrites", "Fleiss' kappa", "Rewrites"], rows)


def _correlations(correlations: correlation.Correlations) -> str:
    rows = [[question, *map(_figure, row.values())] for question, row in correlations.items()]
    return _table(["Question", *next(iter(correlations.values()))], rows)


def _figure(value: float) -> str:
    return "n/a" if isnan(value) else f"{value:.3f}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
