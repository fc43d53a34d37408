"""Each later model's training data, derived from the corpora and the stages before it."""

import argparse
import random
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.files import read_utf8_lines, write_lines
from onmt_sarcasm.opennmt.classifier import Classifier
from onmt_sarcasm.opennmt.storage import load_model
from onmt_sarcasm.opennmt.vocab import Words
from onmt_sarcasm.pipeline.neutralizer import neutralize
from onmt_sarcasm.pipeline.stages import Incongruity, direct
from onmt_sarcasm.text.normalise import normalise
from onmt_sarcasm.text.words import keywords, outline, spell_out
from onmt_sarcasm.training.corpora import datasets
from onmt_sarcasm.training.corpora.build import clean_sentence
from onmt_sarcasm.training.corpora.overlap import held_out
from onmt_sarcasm.training.corpora.tagging import Tagged, read_tagged
from onmt_sarcasm.training.corruption import corrupt
from onmt_sarcasm.training.noise import noisy, with_negation, with_other_praise
from onmt_sarcasm.training.outlines import after_praise, tagged_keywords, tagged_outline

Columns = dict[str, Sequence[Sequence[str]]]

_NOISY_COPIES = 3
_VALIDATED = 4000
_COMPLAINT_KEYWORDS = range(2, 9)
_UNSEEN, _FROM_N = 2500, 500
_VALID_SHARE = 20
_LAUGHTER = frozenset({"lol", "lmao", "haha", "hahaha", "hehe", "ha", "hah", "rofl", "xd", "xx", "xoxo"})
_DISLIKE = frozenset({"hate", "hates", "hated", "hating", "dislike", "suck", "sucks", "annoying"})


def _tagged(args: argparse.Namespace, split: str) -> list[Tagged]:
    return [s for s in read_tagged(args.build / "tagged" / f"S.{split}.txt")[: args.limit] if tagged_keywords(s)]


def _corpus(args: argparse.Namespace, name: str, split: str) -> list[list[str]]:
    return [line.split() for line in read_utf8_lines(args.build / "corpora" / f"{name}.{split}.txt")[: args.limit]]


def _complaints(args: argparse.Namespace, split: str) -> list[list[str]]:
    return [text.split() for text in read_utf8_lines(args.out / f"C.{split}.txt")]


def _with_noise(sources: Sequence[Words], targets: Sequence[Words], marked: Sequence[Words], split: str) -> Columns:
    """Training has several copies of each outline, each with its own noise. Validation has the paper's keywords."""
    if split != "train":
        return {"src": list(map(keywords, sources)), "tgt": targets}
    rng, rows = random.Random(split), list(zip(sources, marked, strict=True)) * _NOISY_COPIES
    return {"src": [noisy(*row, rng.choice(sources), rng) for row in rows], "tgt": list(targets) * _NOISY_COPIES}


def plain(args: argparse.Namespace, split: str) -> Columns:
    """The keywords of all plain text, and that text. The complaints count twice: they are few, and well formed."""
    sentences = [words for name in "TPN" for words in _corpus(args, name, split)] + 2 * _complaints(args, split)
    sentences = [words for words in sentences if keywords(words)]
    random.Random(split).shuffle(sentences)
    sentences = sentences if split == "train" else sentences[:_VALIDATED]
    return _with_noise(list(map(outline, sentences)), sentences, [()] * len(sentences), split)


def inducer(args: argparse.Namespace, split: str) -> Columns:
    """Neutralized P, and P, less the sentences whose sentiment is only laughter."""
    positives, rng = _corpus(args, "P", split), random.Random(split)
    neutrals = neutralize(load_model(args.model / "neutralizer", Classifier), positives)
    pairs = [pair for pair in zip(neutrals, positives, strict=True) if _LAUGHTER.isdisjoint({*pair[1]} - {*pair[0]})]
    return {
        "src": [with_negation(*pair, rng) if split == "train" else pair[0] for pair in pairs],
        "tgt": [words for _, words in pairs],
    }


def synthesizer(args: argparse.Namespace, split: str) -> Columns:
    """The keywords of S, and S."""
    sentences = _tagged(args, split)
    sentences = sentences if split == "train" else sentences[:_VALIDATED]
    targets = [[word for word, _ in s] for s in sentences]
    neutrals = neutralize(load_model(args.model / "neutralizer", Classifier), targets)
    marked = [[word for word in words if word not in neutral] for words, neutral in zip(targets, neutrals, strict=True)]
    return _with_noise(list(map(tagged_outline, sentences)), targets, marked, split)


def contrasts(args: argparse.Namespace, split: str) -> Columns:
    """The sentences of S that praise a situation, which is what ALL asks for, with the praise that ALL would give.

    Beside them are the complaints, so that the synthesizer does not forget how to word one.
    """
    tagged, rng = _tagged(args, split), random.Random(split)
    found = [(situation, [word for word, _ in s]) for s in tagged if (situation := after_praise(s))]
    found = found or [(tagged_outline(s), [word for word, _ in s]) for s in tagged]
    plain = [words for words in _complaints(args, split) if keywords(words)]
    return {
        "src": [with_other_praise(situation, rng) for situation, _ in found * _NOISY_COPIES],
        "tgt": [words for _, words in found * _NOISY_COPIES],
        "plain_src": list(map(outline, plain)),
        "plain_tgt": plain,
    }


def reward(args: argparse.Namespace, split: str) -> Columns:
    """The four corpora, the model-written complaints (C) and the part of S that praises a situation (G)."""
    corpora = {name: _corpus(args, name, split) for name in "SPNT"}
    corpora["C"] = [normalise(" ".join(words)).split() for words in _complaints(args, split)]
    corpora["G"] = [[word for word, _ in s] for s in _tagged(args, split) if after_praise(s)] or corpora["S"]
    return {name: list(map(spell_out, sentences)) for name, sentences in corpora.items()}


def fluency(args: argparse.Namespace, split: str) -> Columns:
    """Real sentences, and two corrupted copies of each."""
    real = _corpus(args, "S", split) + _corpus(args, "N", split)
    rng = random.Random(split)
    return {"real": real, "corrupt": [corrupt(words, rng.choice(real), rng) for words in real * 2]}


def _short(sentences: list[list[str]]) -> list[list[str]]:
    usable = [words for words in sentences if keywords(words)]
    return [words for words in usable if len(keywords(words)) in _COMPLAINT_KEYWORDS] or usable


def _readings(args: argparse.Namespace) -> list[list[str]]:
    """Return one person's literal reading of each of SIGN's training tweets. The tweets themselves are not used."""
    readings = {tweet: clean_sentence(literal) for tweet, literal in datasets.sign("train") if literal != tweet}
    return [text.split() for text in list(readings.values())[: args.limit] if text not in held_out()]


def complaints(args: argparse.Namespace, split: str) -> Columns:
    """The keywords that ALL gives the synthesizer for short complaints, and that SG gives for a fifth of them.

    About half are model-written ones that the synthesizer has not learnt by heart, so that it makes its real mistakes.
    The rest are people's literal readings and sentences that voice a dislike, which is what people type.
    """
    unseen = _complaints(args, "valid") + _complaints(args, "test")
    random.Random(0).shuffle(unseen)
    dislikes = [words for words in _complaints(args, "train") if not _DISLIKE.isdisjoint(words)] + _readings(args)
    dislikes += _short(sorted(_corpus(args, "N", "train"), key=_DISLIKE.isdisjoint))[:_FROM_N]
    parts = _short(unseen)[:_UNSEEN], _short(dislikes)
    chosen = [words for part in parts for i, words in enumerate(part) if (i % _VALID_SHARE > 0) == (split == "train")]
    return {
        "src": [stages.keywords.split() for stages in direct(chosen[::5], outline) + Incongruity(args.model)(chosen)]
    }


STEPS: dict[str, Callable[[argparse.Namespace, str], Columns]] = {
    step.__name__: step for step in (inducer, plain, synthesizer, contrasts, reward, fluency, complaints)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=list(STEPS))
    parser.add_argument("--build", type=Path, required=True, help="the folder that holds corpora/ and tagged/")
    parser.add_argument("--model", type=Path, required=True, help="the folder of the models trained so far")
    parser.add_argument("--out", type=Path, required=True, help="a folder that holds the complaints, C")
    parser.add_argument("--limit", type=int, help="use at most this many sentences of each corpus")
    args = parser.parse_args()
    # The training files come last, since make takes them as the sign that the step is whole.
    for split in ("valid", "train"):
        for column, rows in reversed(STEPS[args.step](args, split).items()):
            write_lines(args.out / f"{args.step}.{split}.{column}", map(" ".join, rows))


if __name__ == "__main__":
    sys.exit(run_command(main))
