"""What the second judges learn from: readers' grades, the judge-only files, and planted errors."""

import argparse
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from eval.grades import PASSABLE, SENDABLE, WRONG, Graded, read_grades
from eval.judges.cross_encoder import GRADE_HEADS
from eval.judges.pretrained import plain
from eval.training import corruptions
from eval.training.data import SENTENCES, Public, is_apart, public, some, triples, within
from eval.training.fluency import UNACCEPTABLE
from eval.training.sarcasm import prose_examples
from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.files import read_utf8_lines, write_lines

SEED = 1
_FAILS_BOTH_WAYS = dict.fromkeys(GRADE_HEADS["sarcastic"] + GRADE_HEADS["literal"], 0.0)
_GRUMBLE = (
    ("i am", "i feel", "im really", "i was", "this makes me"),
    ("annoyed", "upset", "unhappy", "angry", "not pleased", "fed up", "not glad"),
    ("", "about it", "about that", "with all of this", "right now"),
)


class Example(NamedTuple):
    """``labels`` has a probability for each head that is known. The recipe shares examples out by ``kind``."""

    source: str
    output: str
    labels: dict[str, float]
    kind: str = "other"


def labels_of(row: Graded) -> dict[str, float]:
    """Turn a grade and the faults named with it into labels. Garbled text says nothing of its other faults."""
    labels = dict(zip(GRADE_HEADS[row.direction], (row.share(PASSABLE), row.share(SENDABLE)), strict=True))
    faults = set(row.faults)
    if WRONG in row.grades and not faults:
        return labels
    labels["fluency"] = 0.0 if "f" in faults else 0.7 if "a" in faults else 1.0
    if "m" in faults or "f" not in faults:
        labels["meaning"] = 0.0 if "m" in faults else 0.5 if "d" in faults else 1.0
    if "s" in faults or not faults & {"f", "m"}:
        labels["sarcasm"] = float(("s" in faults) == (row.direction == "literal"))
    return labels


def readings(rng: random.Random) -> Iterator[Example]:
    """Grades from blind readings, where outputs stand side by side and no fault is named; and empty grumbles."""
    rows = [row for row in read_grades(SENTENCES / "readings.tsv") if plain(row.output)]
    for row in rows:
        labels = labels_of(row)
        known = labels if row.share(SENDABLE) else {head: labels[head] for head in GRADE_HEADS[row.direction]}
        yield Example(plain(row.source), plain(row.output), known, "reading")
    for row in rng.sample([row for row in rows if row.direction == "literal"], 100):
        yield Example(plain(row.source), " ".join(map(rng.choice, _GRUMBLE)).strip(), _FAILS_BOTH_WAYS, "reading")


def _kind(row: Graded) -> str:
    if row.direction == "literal" or row.system in ("planted", "weak"):
        return "other"
    return "witty" if row.system == "large_chat" else "natural"


def _alone(text: str, labels: dict[str, float], rng: random.Random) -> Example:
    """A text with no input, or with itself as input: a copy keeps the meaning, and is never a sarcastic rewrite."""
    if rng.random() < 0.6:
        return Example("", text, labels)
    return Example(text, text, {"meaning": 1.0, **dict.fromkeys(GRADE_HEADS["sarcastic"], 0.0), **labels})


def single_texts(data: Public, rng: random.Random) -> Iterator[Example]:
    """Sarcasm and fluency, on the first judges' data."""
    sarcastic = some(list(data.readings), 1200, rng) + some(data.sarcastic, 1200, rng)
    sincere = some([literals[0] for literals in data.readings.values()], 800, rng) + some(data.sincere, 1200, rng)
    sincere += some(within(data.positive, "train"), 1000, rng) + some(within(data.negative, "train"), 300, rng)
    labelled = [(text, True) for text in sarcastic] + [(text, False) for text in sincere] + prose_examples(rng)
    for text, label in labelled:
        yield _alone(text, {"sarcasm": float(label), "fluency": 1.0}, rng)
    for text, acceptable in rng.sample(data.cola, 1500):
        yield Example("", text, {"fluency": 1.0 if acceptable else UNACCEPTABLE})


def planted(pairs: list[tuple[str, str]], rng: random.Random) -> Iterator[Example]:
    """Spoil the outputs of good (input, output) pairs, each in one way."""
    outputs = [output for _, output in pairs]
    for source, output in pairs:
        kept, lost = (source if rng.random() < 0.7 else ""), {"meaning": 0.0, **_FAILS_BOTH_WAYS}
        broken = {"fluency": 0.0, **(_FAILS_BOTH_WAYS if kept else {})}
        spoiled = [
            Example(kept, corruptions.shuffled(output, rng), {"sarcasm": 0.0, **broken}),
            Example(kept, corruptions.garbled(output, outputs, rng), broken),
            Example(source, rng.choice(outputs), lost),
            Example(source, corruptions.half_replaced(output, rng.choice(outputs), rng), lost),
        ]
        yield from (example for example in [rng.choice(spoiled)] if example.output != output)
        if changed := corruptions.other_number(source, output, rng):
            yield Example(source, changed, lost)


def negations(good: list[Example], rng: random.Random) -> Iterator[Example]:
    """Yield good outputs, each beside its copy with a negation added or dropped."""
    for example in rng.sample(good, min(len(good), 3000)):
        if changed := corruptions.negated(example.source, example.output, rng):
            yield example._replace(kind="negation")
            yield Example(example.source, changed, {"meaning": 0.0, **_FAILS_BOTH_WAYS}, "negation")


def paraphrases(split: str) -> Iterator[Example]:
    """Sincere changes of tone, model-written, each with and without one planted error."""
    for line in read_utf8_lines(SENTENCES / "paraphrases.tsv")[1:]:
        text, kept, _, changed = map(plain, line.split("\t"))
        if within([text], split) and is_apart(text, kept):
            sincere = {"sarcasm": 0.0, "fluency": 1.0, **dict.fromkeys(GRADE_HEADS["sarcastic"], 0.0)}
            yield Example(text, kept, sincere | {"meaning": 1.0})
            yield Example(text, changed, {"meaning": 0.0, **_FAILS_BOTH_WAYS})


def examples(data: Public, rng: random.Random) -> list[Example]:
    rows = [row for row in read_grades(SENTENCES / "grades.tsv") if plain(row.output)]
    found = [Example(plain(row.source), plain(row.output), labels_of(row), _kind(row)) for row in rows]
    sendable = [one for one, row in zip(found, rows, strict=True) if row.share(SENDABLE)]
    found += planted(rng.sample([one[:2] for one in sendable if one.output.count(" ") > 3], 3000), rng)
    # Read backwards, a sendable rewrite and its input are sarcasm and its plain meaning.
    backwards = {"sarcasm": 0.0, "meaning": 1.0, **dict.fromkeys(GRADE_HEADS["literal"], 1.0)}
    forwards = [row for row in rows if row.direction == "sarcastic" and row.share(SENDABLE) and not row.origin]
    found += [Example(plain(row.output), plain(row.source), backwards) for row in rng.sample(forwards, 600)]
    praise = {"sarcasm": 0.0, "meaning": 0.0, **_FAILS_BOTH_WAYS}
    found += [Example(complaint, sincere, praise) for complaint, _, sincere in triples("train")]
    found += [*paraphrases("train"), *single_texts(data, rng), *negations(sendable, random.Random(SEED))]
    return [*found, *readings(rng)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.training.second.examples", description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("file", type=Path)
    args = parser.parse_args()
    found = examples(public(args.corpora), random.Random(SEED))
    write_lines(args.file, (json.dumps(example._asdict()) for example in found))


if __name__ == "__main__":
    sys.exit(run_command(main))
