"""From raters' answers to scores for each rewrite and each system."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from statistics import fmean

from scipy.stats import rankdata

from eval.rating.design import Item, Key
from eval.rating.questions import Question
from eval.rating.study import Study

# For one question, the values that raters gave to each rewrite.
Ratings = dict[str, list[float]]

WRONG, SENDABLE, WITTY = (Question(name, "", "", "binary") for name in ("wrong", "sendable", "witty"))
_SHARES = {WRONG: (0,), SENDABLE: (2, 3), WITTY: (3,)}


def collect(study: Study, key: Key, raters: Iterable[str]) -> dict[Question, Ratings]:
    """Return these raters' ratings for every question. A ranking counts once all of an item's rewrites have a place."""
    ratings: dict[Question, Ratings] = {question: defaultdict(list) for question in study.questions}
    for rater in raters:
        answers = study.answers(rater)
        for question in study.questions:
            given = {rewrite: value for (rewrite, name), value in answers.items() if name == question.name}
            values = _places(study.items, key, given) if question.kind == "rank" else given
            for rewrite, value in values.items():
                ratings[question][rewrite].append(value)
    return {question: dict(found) for question, found in ratings.items()}


def as_shares(ratings: Mapping[Question, Ratings]) -> dict[Question, Ratings]:
    """Put a yes-or-no question for each of wrong, sendable and witty in the place of a grade."""
    shares: dict[Question, Ratings] = {}
    for question, found in ratings.items():
        if question.kind != "grade":
            shares[question] = found
            continue
        for share, grades in _SHARES.items():
            if grades[0] <= question.top:
                shares[share] = {rewrite: [float(grade in grades) for grade in own] for rewrite, own in found.items()}
    return shares


def system_scores(
    items: list[Item], key: Key, question: Question, ratings: Ratings, rated: Container[str]
) -> dict[str, list[float]]:
    """Return each system's mean rating on each item, for the items on which all systems can be compared.

    ``rated`` holds the rewrites with any rating. An item that needs no ranking counts only if it has been rated,
    and one on which every output is empty only once all the others count.
    """
    scores: dict[str, list[float]] = {system: [] for system in key}
    counted = [
        item
        for item in items
        if all(rewrite.id in (ratings if question.choices(len(item.rewrites)) else rated) for rewrite in item.rewrites)
    ]
    for item in counted if ratings else ():
        asked = question.choices(len(item.rewrites))
        if not item.rewrites and len(counted) < len(items):
            continue
        written = len(_written(item, key))
        for system, outputs in key.items():
            rewrite = outputs[item.line]
            if rewrite is None:
                score = (
                    fmean([written + 1, len(key)]) if question.kind == "rank" else asked[-1 if question == WRONG else 0]
                )
            else:
                score = fmean(ratings[rewrite] if asked else [1, written])
            scores[system].append(score)
    return scores


def _written(item: Item, key: Key) -> list[str]:
    """Return the rewrite of each system that has one, repeats included."""
    return [rewrite for outputs in key.values() if (rewrite := outputs[item.line])]


def _places(items: list[Item], key: Key, given: Mapping[str, int]) -> dict[str, float]:
    """Turn one rater's ranks of rewrites into places among systems, where ties share their mean place."""
    places: dict[str, float] = {}
    for item in items:
        written = _written(item, key)
        if all(rewrite in given for rewrite in written):
            places.update(zip(written, rankdata([given[rewrite] for rewrite in written]), strict=True))
    return places
