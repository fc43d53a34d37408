"""The first and second judges on test data that neither their training nor their thresholds saw."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from eval.checks import Setting, percent
from eval.judges.panel import Panel
from eval.scoring import panel
from eval.tables.results import Grid
from eval.testsets import benchmark, sign
from eval.training.corruptions import shuffled
from eval.training.data import triples, within
from onmt_sarcasm.io.files import read_utf8_lines
from onmt_sarcasm.training.corpora import datasets
from onmt_sarcasm.training.corpora.cleaning import clean_tweet

Figures = Iterator[tuple[str, str]]


def _alone(judges: Panel, setting: Setting) -> Figures:
    """Sarcasm and fluency, of texts with no input."""

    def style(name: str, texts: Sequence[str]) -> np.ndarray:
        return judges.style(texts[: setting.limit])[name]

    def passing(name: str, texts: Sequence[str]) -> str:
        return percent((style(name, texts) >= judges.thresholds[name]).mean())

    def auc(name: str, labelled: list[tuple[str, bool]]) -> str:
        texts, labels = zip(*labelled[: setting.limit], strict=True)
        return f"{roc_auc_score(labels, style(name, texts)):.3f}"

    for test in (sign(), benchmark()):
        higher = style("sarcasm", test.first_references) > style("sarcasm", test.sources)
        yield f"sarcasm: ranks the sarcastic side higher, {len(higher)} {test.name} pairs", percent(higher.mean())
    complaints, sarcastic, sincere = map(list, zip(*triples("test"), strict=True))
    references, rng = benchmark().first_references, random.Random(1)
    scrambled = [shuffled(text, rng) for text in references]
    groups = {
        "held-out sincere praise from P": within(read_utf8_lines(setting.corpus("P.test")), "test"),
        "held-out model-written sincere sentences": sincere,
        "held-out model-written complaints": complaints,
        "held-out model-written sarcastic sentences": sarcastic,
        "benchmark references": references,
        "shuffled benchmark references": scrambled,
    }
    for name, texts in groups.items():
        yield f"sarcasm: passes, of {len(texts)} {name}", passing("sarcasm", texts)
    semeval = [(clean_tweet(text), label) for text, label in datasets.semeval("test")]
    yield "sarcasm: AUC on SemEval's test file", auc("sarcasm", semeval)
    replies, ratings = zip(*datasets.csc()[: setting.limit], strict=True)
    rho = spearmanr(style("sarcasm", replies), ratings).statistic
    yield f"sarcasm: Spearman with CSC's raters, {len(replies)} replies without their context", f"{rho:.2f}"
    yield "fluency: AUC on CoLA's development file", auc("fluency", datasets.cola("test"))
    yield "fluency: passes, of the benchmark references", passing("fluency", references)
    yield "fluency: passes, of the same shuffled", passing("fluency", scrambled)


def _paired(judges: Panel, setting: Setting) -> Figures:
    test = benchmark().first(setting.limit)
    references = test.first_references
    for name, outputs in (("its own", references), ("another's", references[1:] + references[:1])):
        kept = judges(test.sources, outputs)["meaning"] >= judges.thresholds["meaning"]
        yield f"meaning: passes, of benchmark inputs with {name} reference", percent(kept.mean())
    sources, rewrites, ratings = zip(*datasets.pauli()[: setting.limit], strict=True)
    rho = spearmanr(judges(sources, rewrites)["meaning"], ratings).statistic
    yield f"meaning: Spearman with Pauli et al.'s raters, {len(ratings)} rewrites", f"{rho:.2f}"


def check(setting: Setting) -> Iterator[Grid]:
    first, second = (dict([*_alone(panel(n), setting), *_paired(panel(n), setting)]) for n in (1, 2))
    yield Grid("The judges", ["measure", "first", "second"], [[name, first[name], second[name]] for name in second])
