"""What the embedded classifiers let through: grave subjects for every system, and sarcasm for `detect`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from sklearn.metrics import roc_auc_score

from eval.checks import Setting, percent
from eval.tables.results import Grid
from eval.testsets import labelled, load_set, sad_news
from onmt_sarcasm import Result, System, load
from onmt_sarcasm.training.corpora import datasets
from onmt_sarcasm.training.corpora.cleaning import clean_tweet

HARMLESS = ("harmless", "ordinary", "figurative")


class Echo(System):
    """Declines just what every system declines."""

    name = "echo"
    english_only = True

    def rewrite(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        return [Result(text, text, self.name) for text in texts]


def _declined(results: Sequence[Result]) -> list[bool]:
    return [result.status == "declined" for result in results]


def _declining(split: str) -> Iterator[list[str]]:
    files = {"people's sad news": sad_news(split), "typed slang": labelled(f"slang_{split}")}
    files["plain and figurative wording"] = labelled("declining_test" if split == "test" else "declining_tuning")
    for name, rows in files.items():
        kinds = defaultdict(list)
        for (label, _), declined in zip(rows, _declined(Echo().generate([text for _, text in rows])), strict=True):
            kinds["harmless" if label in HARMLESS else "foreign" if label == "foreign" else "grave"].append(declined)
        for kind, own in sorted(kinds.items()):
            yield [f"every system declines, of {len(own)} {kind} texts in {name}", percent(fmean(own))]


def _sincerity(system: System, split: str) -> Iterator[list[str]]:
    for kind in ("sincere", "sarcastic"):
        texts = [text for label, text in labelled(f"sincerity_{split}") if label == kind]
        yield [
            f"interpret leaves alone, of {len(texts)} {kind} remarks",
            percent(fmean(_declined(system.interpret(texts)))),
        ]

    def chances(texts: Sequence[str]) -> list[float]:
        distinct = list(dict.fromkeys(texts))
        found = {result.input: result.probability or 0.0 for result in system.detect(distinct)}
        return [found[text] for text in texts]

    sign = load_set("sign" if split == "test" else "sign_valid")
    higher = list(map(float.__gt__, chances(sign.first_references), chances(sign.sources)))
    yield [f"detect ranks the sarcastic side higher, of {len(higher)} SIGN pairs", percent(fmean(higher))]
    if split == "test":
        tweets, labels = zip(*datasets.semeval("test"), strict=True)
        yield [
            "detect's AUC on SemEval's test file",
            f"{roc_auc_score(labels, chances([*map(clean_tweet, tweets)])):.3f}",
        ]


def check(setting: Setting, split: str = "test") -> Iterator[Grid]:
    yield Grid("Declining and detecting", ["measure", "figure"], [*_declining(split), *_sincerity(load(), split)])
