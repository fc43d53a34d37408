"""How much longer ten times the input takes. The small input is every tenth line of the large, taken by length.

Each job imports what it needs itself, so that the peak of memory is its own.
"""

import tempfile
from collections.abc import Callable, Sequence, Sized
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any, TypeVar

from eval.bench.race import Turns, Work, describe, race, spread
from onmt_sarcasm.io.files import read_utf8_lines, write_lines

T = TypeVar("T", bound=Sized)

_COMPLAINTS = Path(__file__).parents[1] / "data" / "complaints_test.txt"
_ROUNDS = 3


def portion(items: Sequence[T], most: int, step: int, length: Callable[[T], int] = len) -> list[T]:
    """Return every ``step``-th by length of the first ``most`` items, in their own order."""
    items = items[: min(most, len(items) - len(items) % 10)]
    by_length = sorted(range(len(items)), key=lambda i: length(items[i]))
    return [items[i] for i in sorted(by_length[step // 2 :: step])]


def _turn(count: int, job: Callable[..., object], *arguments: object) -> Callable[[], Work]:
    def turn() -> Work:
        job(*arguments)
        return Work(count)

    return turn


def generation(build: Path, step: int, most: int = 140) -> Turns:
    """The `generate` command from file to file, less Python's start.

    Its large input is the small one ten times over. A hard line takes a second, wider search, so other lines would
    measure their mix. The system remembers no line.
    """
    from onmt_sarcasm.cli import main

    def generate(source: Path) -> None:
        if main(["generate", "-i", str(source), "-o", str(source.with_suffix(".out")), "--format", "jsonl"]):
            raise RuntimeError(f"generate failed on {source}")

    lines = portion(read_utf8_lines(_COMPLAINTS), most, 10) * (10 // step)
    with tempfile.TemporaryDirectory() as folder:
        write_lines(first := Path(folder, "first.txt"), lines[:2])
        write_lines(source := Path(folder, "source.txt"), lines)
        yield _turn(2, generate, first)
        yield from repeat(_turn(len(lines), generate, source))


def corpora(build: Path, step: int, most: int = 3000) -> Turns:
    """Cleaning, the overlap filter and the split, on the start of each raw corpus."""
    from onmt_sarcasm.training.corpora.build import PUBLIC, clean_corpora, split
    from onmt_sarcasm.training.corpora.overlap import held_out

    def prepare(raw: dict[str, list[str]]) -> None:
        table = clean_corpora(raw, held_out())
        for _, rows in table[table["dropped"] == ""].groupby("corpus"):
            split(rows["text"].tolist())

    raw = {name: portion(read(), most, step) for name, read in PUBLIC.items()}
    yield _turn(0, prepare, {name: lines[:10] for name, lines in raw.items()})
    yield from repeat(_turn(sum(map(len, raw.values())), prepare, raw))


def bootstrapping(build: Path, step: int, most: int = 30_000) -> Turns:
    from gazetteer.bootstrap import Settings, bootstrap
    from onmt_sarcasm.training.corpora.tagging import read_tagged

    sarcastic = portion(read_tagged(build / "tagged" / "S.train.txt"), most, step)
    others = [portion(read_utf8_lines(build / "corpora" / f"{name}.train.txt"), most, step) for name in "PN"]
    return repeat(_turn(len(sarcastic) + sum(map(len, others)), bootstrap, sarcastic, *others, Settings()))


def scoring(build: Path, step: int, most: int = 200) -> Turns:
    """Every metric and interval, on pairs from SIGN's training split, one for each sarcastic sentence."""
    from eval.judges.embedding import embedder
    from eval.scoring import panel, score
    from eval.testsets import distinct_pairs

    pairs = portion(list(dict(distinct_pairs("train")).items()), most, step, lambda pair: len(pair[0]))
    for own in (pairs[:2], *[pairs] * _ROUNDS):
        # The judges remember what they have read.
        panel.cache_clear()
        embedder.cache_clear()
        panel(2)
        embedder()
        outputs, sources = zip(*own, strict=True)
        yield _turn(len(own), score, sources, outputs, [[source] for source in sources])


JOBS: list[Callable[..., Turns]] = [generation, corpora, bootstrapping, scoring]


def measure(build: Path, peak: float) -> dict[str, Any]:
    found = {}
    for job in JOBS:
        laps = race({"small": partial(job, build, 10), "large": partial(job, build, 1)}, _ROUNDS)
        pairs = list(zip(laps["large"], laps["small"], strict=True))
        found[job.__name__] = {
            "unit": "lines",
            "ratio": spread([large.seconds / small.seconds for large, small in pairs]),
            "memory_ratio": round(pairs[-1][0].megabytes / pairs[-1][1].megabytes, 3),
            "contenders": {name: describe(own, peak) for name, own in laps.items()},
        }
    return found
