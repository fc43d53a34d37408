"""What the writer learns from in each round: the files in recipes/data/large, as it will read them in use."""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

from onmt_sarcasm.errors import SarcasmError, run_command
from onmt_sarcasm.io.files import read_utf8_lines, write_lines
from onmt_sarcasm.io.recipes import load_recipe
from onmt_sarcasm.rewriter.large.prompts import IS_SARCASTIC, MEANING, REPLY, Cue, as_read, message
from onmt_sarcasm.training.corpora.overlap import OverlapFilter, cells, held_out
from onmt_sarcasm.training.large.recipe import Recipe
from onmt_sarcasm.training.rewriter.data import DATA, read_rows

HEADER = ("context", "message", "cue", "target", "grade")
# A row has this where it has no context, or was written as a target and not graded.
NONE = "-"
SENDABLE = 2
# The verdict that each grade teaches, as a percentage of yes. A passable draft should still beat a wrong one.
_YES = (0, 25, 90, 100)


class Row(NamedTuple):
    context: str
    message: str
    cue: Cue
    target: str
    grade: int | None


class Example(NamedTuple):
    """A prompt's shared part, each (cue, target) that follows it, and (place of a target, worse draft) pairs.

    ``judged`` has the (cue, draft, percentage of yes) of each verdict. A question has no draft.
    """

    message: str
    targets: list[tuple[str, str]]
    rejected: Sequence[tuple[int, str]] = ()
    judged: Sequence[tuple[str, str, int]] = ()


def read_data(pattern: str) -> Iterator[Row]:
    if not (paths := sorted((DATA / "large").glob(f"{pattern}.tsv"))):
        raise SarcasmError(f"no file in {DATA / 'large'} matches {pattern}.tsv. Correct the recipe's shares.")
    for path in paths:
        for context, text, cue, target, grade in read_rows(path, HEADER):
            number = None if grade == NONE else int(grade)
            yield Row("" if context == NONE else context, text, Cue(*cue.split()), target, number)


def kept_apart(exclude: Sequence[Path]) -> Callable[[Row], bool]:
    """Return the test that a row is near no test sentence, no judge's, and no cell of the files to ``exclude``."""
    own = OverlapFilter(cells(exclude))
    return lambda row: not any(known.holds_any(row.message, row.target) for known in (own, held_out()))


def examples(rows: Iterable[Row], most: int | None = None) -> list[Example]:
    """Group the rows by message, with at ``most`` so many targets, corrections first.

    Of graded drafts, only the sendable are targets. One that corrects a worse draft follows it, with the same cue.
    """
    grouped = defaultdict(list)
    for before, row in pairwise([None, *rows]):
        if row and _is_target(row):
            passage = as_read(row.message)
            worse = passage.abridge(before.target) if before and corrects(row, before) else None
            grouped[message(passage.text, row.context)].append((row.cue.prompt, passage.abridge(row.target), worse))
    found = []
    for text, all_of_them in grouped.items():
        own = sorted(all_of_them, key=lambda target: target[2] is None)[:most]
        rejected = [(place, worse) for place, (_, _, worse) in enumerate(own) if worse]
        found.append(Example(text, [(cue, target) for cue, target, _ in own], rejected))
    return found


def talker_examples(rows: Iterable[Row], most: int | None = None) -> list[Example]:
    """Group the rows by message, with at ``most`` so many targets, the best drafts first, and a verdict on every draft.

    Only a sarcastic turn is given a meaning, so a turn's cues also say whether it is sarcastic.
    """
    grouped = defaultdict(list)
    for row in rows:
        passage = as_read(row.message)
        grouped[message(passage.text, row.context)].append(row._replace(target=passage.abridge(row.target)))
    found = []
    for text, own in grouped.items():
        best = sorted(filter(_is_target, own), key=lambda row: -(row.grade or 0))[:most]
        judged = [(row.cue.prompt, row.target, _YES[row.grade]) for row in own if row.grade is not None]
        wrong = [row.target for row in own if row.grade == 0]
        if (kind := own[0].cue.kind) != REPLY:
            judged.append((IS_SARCASTIC, "", 100 * (kind == MEANING)))
        targets = [(row.cue.prompt, row.target) for row in best]
        found.append(Example(text, targets, list(zip(cycle(range(len(best))), wrong, strict=False)), judged))
    return found


def corrects(row: Row, before: Row) -> bool:
    return before[:3] == row[:3] and _is_target(row) and not _is_target(before)


def _is_target(row: Row) -> bool:
    return row.grade is None or row.grade >= SENDABLE


def store(path: Path, lines: list[str]) -> None:
    """An unchanged file keeps its date, so that its round is not trained again."""
    if not path.exists() or read_utf8_lines(path) != lines:
        write_lines(path, lines)


def read_examples(path: Path) -> list[Example]:
    return [Example(*json.loads(line)) for line in read_utf8_lines(path)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m onmt_sarcasm.training.large.examples", description=__doc__)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--exclude", type=Path, nargs="*", default=[], help="more files whose texts are kept apart")
    args = parser.parse_args()
    recipe, is_apart = load_recipe(Recipe, args.recipe).writer, kept_apart(args.exclude)
    for number, own in enumerate(recipe.all_rounds, 1):
        group = examples if number <= len(recipe.rounds) else talker_examples
        rng, path = Random(recipe.seed + number), args.folder / f"round{number}" / "examples.jsonl"
        lines = [
            json.dumps(example if example.judged else example[: 3 if example.rejected else 2])
            for pattern, share in own.shares.items()
            for example in group(filter(is_apart, read_data(pattern)), own.most_targets)
            if rng.random() < share
        ]
        store(path, lines)


if __name__ == "__main__":
    sys.exit(run_command(main))
