"""Our FLIP beside the published outputs of the authors'."""

from collections.abc import Iterator

from eval.checks import Setting
from eval.tables.results import Grid
from eval.tables.rows import run
from eval.testsets import benchmark
from onmt_sarcasm import load
from onmt_sarcasm.text.normalise import normalise
from onmt_sarcasm.training.corpora import datasets


def check(setting: Setting) -> Iterator[Grid]:
    sources = benchmark().first(setting.limit).sources
    columns = (sources, run(load("flip", decline=False), sources), datasets.lines("published.flip"))
    lines = list(zip(*(map(normalise, column) for column in columns), strict=False))
    counts = {
        "ours copies the input": sum(source == ours for source, ours, _ in lines),
        "theirs copies the input": sum(source == theirs for source, _, theirs in lines),
        "the two outputs are the same": sum(ours == theirs for _, ours, theirs in lines),
    }
    yield Grid(f"FLIP on {len(lines)} benchmark inputs", ["case", "lines"], [[k, str(v)] for k, v in counts.items()])
