"""The default system: the facts that it keeps, how varied it is, and a random sample."""

import random
import re
from collections import Counter
from collections.abc import Iterator

from eval.checks import Setting, percent
from eval.tables.results import Grid
from eval.testsets import load_set
from onmt_sarcasm import load

SAMPLE = 50
SETS = ("complaints", "everyday", "airline", "benchmark")
# Kept apart from the rewriter's own check: links, mentions, numbers, emoji, and capitals inside a sentence.
_FACT = re.compile(r"https?://\S*\w|@\w+|[$£€]?\d(?:[\d.,:]*\d)?|[\u2600-\U0001faff]|(?<=[a-z,] )[A-Z][a-z]+")
# Each counts as one frame, whichever adjective or verb fills it.
_FRAMES = {
    "nice of X to": r"\b(?:nice|kind|good|sweet|lovely|thoughtful|considerate|generous|helpful|clever) of\b",
    "love": r"\b(?:love|loved|loving|adore)\b",
    "thanks for": r"\b(?:thanks?|appreciate|shout-?out|cheers)\b",
    "so glad": r"\b(?:glad|thrilled|delighted|happy|overjoyed|pleased)\b",
    "great job": r"\b(?:(?:great|good|nice|brilliant|wonderful) (?:job|work)|well done|way to)\b",
    "nothing like": r"\bnothing (?:like|beats|says|better)\b",
    "just what I needed": r"\b(?:just|exactly) what\b",
    "lucky me": r"\b(?:lucky (?:me|us)|(?:get|got) to|pleasure of)\b",
    "the highlight": r"\b(?:highlight|favou?rite)\b",
    "who needs": r"\b(?:who (?:needs|doesn't)|why (?:would|bother))\b",
}


def frames(source: str, output: str) -> list[str]:
    return [
        name for name, frame in _FRAMES.items() if re.search(frame, output, re.I) and not re.search(frame, source, re.I)
    ]


def check(setting: Setting) -> Iterator[Grid]:
    system, rows = load(), []
    samples: list[list[str]] = []
    for name in SETS:
        results = system.generate(load_set(name).first(setting.limit).sources)
        made = [result for result in results if result.status == "ok"]
        kept = [all(fact in r.output for fact in facts) for r in made if (facts := _FACT.findall(r.input))]
        counts = Counter(frame for result in made for frame in frames(result.input, result.output))
        commonest = "; ".join(f"{frame}, {percent(count / len(made))}" for frame, count in counts.most_common(2))
        wraps = percent(sum("wrap" in result.trace["device"] for result in made) / len(made))
        rows.append([name, percent(1 - len(made) / len(results)), f"{sum(kept)} of {len(kept)}", wraps, commonest])
        samples = samples or [[r.input, r.output] for r in random.Random(1).sample(made, min(SAMPLE, len(made)))]
    header = ["set", "declined", "all facts kept", "stock remarks", "commonest frames"]
    yield Grid("The rewriter's outputs", header, rows)
    yield Grid("A random sample of the model-written complaints", ["input", "output"], samples)
