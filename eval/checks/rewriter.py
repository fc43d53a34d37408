"""The default system: the facts it keeps, what it declines, and a random sample."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from eval.checks import Setting, percent
from eval.tables.results import Grid
from eval.testsets import DATA, complaints
from onmt_sarcasm import load
from onmt_sarcasm.io.files import read_utf8_lines

SAMPLE = 50
_HARMLESS = ("ordinary", "figurative")
# Kept apart from the rewriter's own check: links, mentions, numbers, emoji, and capitals inside a sentence.
_FACT = re.compile(r"https?://\S*\w|@\w+|[$£€]?\d(?:[\d.,:]*\d)?|[\u2600-\U0001faff]|(?<=[a-z,] )[A-Z][A-Za-z]+")


def _generating(setting: Setting) -> Iterator[Grid]:
    results = load("rewriter", decline=False).generate(complaints().first(setting.limit).sources)
    kept = [all(f in r.output for f in facts) for r in results if (facts := _FACT.findall(r.input))]
    devices = Counter(result.trace["device"].rpartition(" | ")[2] for result in results)
    rows = [[f"names, numbers, links and emoji all kept, of {len(kept)} inputs with any", str(sum(kept))]]
    rows += [[f"device: {device}", str(count)] for device, count in devices.most_common()]
    yield Grid(f"The rewriter on {len(results)} model-written complaints", ["measure", "lines"], rows)
    drawn = random.Random(1).sample(results, min(SAMPLE, len(results)))
    yield Grid("A random sample of them", ["input", "output"], [[r.input, r.output] for r in drawn])


def _declining() -> Grid:
    labels, texts = zip(*(line.split("\t") for line in read_utf8_lines(DATA / "declining_test.tsv")[1:]), strict=True)
    declined = defaultdict(list)
    for label, result in zip(labels, load("rewriter").generate(texts), strict=True):
        verdict = result.status == "declined"
        declined[label].append(verdict)
        if label != "foreign":
            declined["all harmless" if label in _HARMLESS else "all grave"].append(verdict)
    rows = [[label, str(len(own)), percent(sum(own) / len(own))] for label, own in sorted(declined.items())]
    return Grid("Declining, on model-written inputs kept apart from tuning", ["kind", "inputs", "declined"], rows)


def check(setting: Setting) -> Iterator[Grid]:
    yield from _generating(setting)
    yield _declining()
