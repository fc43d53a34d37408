"""Each stage of the paper's pipeline and each reward classifier, on validation data."""

import json
import re
from collections.abc import Iterator, Sequence
from statistics import fmean

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from eval.checks import Setting, percent
from eval.metrics.overlap import bleu
from eval.tables.results import Grid
from eval.tables.rows import TRAINED
from eval.testsets import benchmark
from onmt_sarcasm import load
from onmt_sarcasm.io.files import read_utf8_lines
from onmt_sarcasm.opennmt.classifier import Classifier
from onmt_sarcasm.opennmt.decoding import beam_search
from onmt_sarcasm.opennmt.fast.choosing import load_seq2seq
from onmt_sarcasm.opennmt.losses import classification_figures
from onmt_sarcasm.opennmt.storage import load_model
from onmt_sarcasm.pipeline.neutralizer import neutralize
from onmt_sarcasm.text.normalise import normalise
from onmt_sarcasm.text.words import spell_out

DECODED = 500
_VADER_POSITIVE = 0.05
_STUTTER = re.compile(r"\b(\w+) \1 \1\b")


def _decode(setting: Setting, name: str, sources: Sequence[str]) -> list[str]:
    found = beam_search(load_seq2seq(setting.model / name), [source.split() for source in sources])
    return [" ".join(best[0]) if best else "" for best in found]


def _stages(setting: Setting) -> Grid:
    count = setting.limit or DECODED
    config = json.loads((setting.model / "neutralizer" / "config.json").read_bytes())
    rows = [["neutralizer: accuracy", percent(config["training"]["validation"]["accuracy"]), ""]]
    for name in ("inducer", "synthesizer"):
        stem = setting.build / setting.profile / "data" / f"{name}.valid"
        sources, targets = (read_utf8_lines(stem.with_suffix(f".valid.{side}"))[:count] for side in ("src", "tgt"))
        scores = (bleu(o, [[t] for t in targets])["bleu2"] for o in (_decode(setting, name, sources), sources))
        rows.append([f"{name}: BLEU-2", *(f"{100 * score.value():.1f}" for score in scores)])

    negatives = [line.split() for line in read_utf8_lines(setting.corpus("N.valid"))[:count]]
    neutral = list(map(" ".join, neutralize(load_model(setting.model / "neutralizer", Classifier), negatives)))
    polarity = SentimentIntensityAnalyzer().polarity_scores
    shares = (
        fmean(polarity(text)["compound"] >= _VADER_POSITIVE for text in texts)
        for texts in (_decode(setting, "inducer", neutral), neutral)
    )
    rows.append(["inducer: neutralized N that VADER calls positive", *map(percent, shares)])
    return Grid(f"The stages, decoding {count} validation sentences", ["measure", "model", "its input, copied"], rows)


def _rewards(setting: Setting) -> Grid:
    s, p, n, t = (read_utf8_lines(setting.corpus(f"{name}.valid"))[: setting.limit] for name in "SPNT")
    tasks = {
        "S against P and N": (s, p + n),
        "S against P, N and T": (s, p + n + t),
        "S against T": (s, t),
    }
    rows = []
    for name in ("reward_paper", "reward"):
        texts = s + p + n + t
        predictions = load_model(setting.model / name, Classifier).predict([spell_out(text.split()) for text in texts])
        scores = {text: probability for text, (probability, _) in zip(texts, predictions, strict=True)}
        for task, (yes, no) in tasks.items():
            figures = classification_figures([1] * len(yes) + [0] * len(no), [scores[x] for x in yes + no])
            rows.append([name, task, *(f"{value:.3f}" for value in figures.values())])
    return Grid("The reward classifiers", ["recipe", "task", "accuracy", "balanced", "AUC", "majority"], rows)


def _benchmark(setting: Setting) -> Grid:
    sources, rows = benchmark().first(setting.limit).sources, []
    for name in TRAINED:
        results = load(name, model=setting.model, decline=False).generate(sources)
        faults = [
            sum(not result.output for result in results),
            sum("<unk>" in result.output for result in results),
            sum(bool(_STUTTER.search(result.output.lower())) for result in results),
            sum(normalise(result.output) == normalise(result.input) for result in results),
            sum(bool(result.trace.get("situation")) for result in results),
        ]
        rows.append([name, *map(str, faults)])
    header = ["system", "empty", "<unk>", "a word three times running", "copied", "found a situation"]
    return Grid(f"Counts on {len(sources)} benchmark inputs", header, rows)


def check(setting: Setting) -> Iterator[Grid]:
    yield from (grid(setting) for grid in (_stages, _rewards, _benchmark))
