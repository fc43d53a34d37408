"""Each later model's training data, derived from the corpora and the stages before it."""

import argparse
import random
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.files import read_utf8_lines, write_lines
from onmt_sarcasm.opennmt.classifier import Classifier
from onmt_sarcasm.opennmt.storage import load_model
from onmt_sarcasm.pipeline.neutralizer import neutralize
from onmt_sarcasm.pipeline.stages import Incongruity, direct
from onmt_sarcasm.text.words import NEGATIONS, keywords, spell_out
from onmt_sarcasm.training.corpora import datasets
from onmt_sarcasm.training.corpora.build import clean_sentence
from onmt_sarcasm.training.corpora.tagging import Tagged, read_tagged
from onmt_sarcasm.training.corruption import corrupt

Columns = dict[str, Sequence[Sequence[str]]]

_CONTENT_TAGS = ("NN", "VB", "JJ", "RB", "RP")
_COMPLAINT_KEYWORDS = range(2, 7)
_COMPLAINTS = {"train": 2400, "valid": 300}
_DISLIKE = frozenset({"hate", "hates", "hated", "hating", "dislike", "suck", "sucks", "annoying"})


def tagged_keywords(sentence: Tagged) -> list[str]:
    """Return the nouns, verbs, adjectives, adverbs, particles and negations, less stopwords and repeats."""
    return keywords(word for word, tag in sentence if tag.startswith(_CONTENT_TAGS) or word in NEGATIONS)


def _corpus(args: argparse.Namespace, name: str, split: str) -> list[list[str]]:
    return [line.split() for line in read_utf8_lines(args.build / "corpora" / f"{name}.{split}.txt")[: args.limit]]


@cache
def tweets_of_one_source() -> set[str]:
    return {clean_sentence(text) for text, sarcastic in datasets.ghosh_veale("train") if sarcastic}


def inducer(args: argparse.Namespace, split: str) -> Columns:
    """Neutralized P, and P."""
    positives = _corpus(args, "P", split)
    return {
        "src": neutralize(load_model(args.model / "neutralizer", Classifier), positives),
        "tgt": positives,
    }


def synthesizer(args: argparse.Namespace, split: str) -> Columns:
    """The keywords of S, and S."""
    sentences = [s for s in read_tagged(args.build / "tagged" / f"S.{split}.txt")[: args.limit] if tagged_keywords(s)]
    return {
        "src": [tagged_keywords(s) for s in sentences],
        "tgt": [[word for word, _ in s] for s in sentences],
    }


def reward(args: argparse.Namespace, split: str) -> Columns:
    """The four corpora, spelt alike, and G: the part of S that shares T's source, or all of a user's own S."""
    corpora = {name: _corpus(args, name, split) for name in "SPNT"}
    tweets = tweets_of_one_source()
    corpora["G"] = [words for words in corpora["S"] if " ".join(words) in tweets] or corpora["S"]
    return {name: list(map(spell_out, sentences)) for name, sentences in corpora.items()}


def fluency(args: argparse.Namespace, split: str) -> Columns:
    """Real sentences, and two corrupted copies of each."""
    real = _corpus(args, "S", split) + _corpus(args, "N", split)
    rng = random.Random(split)
    return {"real": real, "corrupt": [corrupt(words, rng.choice(real), rng) for words in real * 2]}


def complaints(args: argparse.Namespace, split: str) -> Columns:
    """The keywords that SG and ALL give the synthesizer for short sentences of N.

    Those that voice a dislike come first: they are rare in N, and they are what people type.
    """
    usable = [words for words in _corpus(args, "N", split) if keywords(words)]
    short = [words for words in usable if len(keywords(words)) in _COMPLAINT_KEYWORDS] or usable
    short = sorted(short, key=_DISLIKE.isdisjoint)[: _COMPLAINTS[split]]
    return {"src": [stages.keywords.split() for stages in direct(short) + Incongruity(args.model)(short)]}


STEPS: dict[str, Callable[[argparse.Namespace, str], Columns]] = {
    step.__name__: step for step in (inducer, synthesizer, reward, fluency, complaints)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=list(STEPS))
    parser.add_argument("--build", type=Path, required=True, help="the folder that holds corpora/ and tagged/")
    parser.add_argument("--model", type=Path, required=True, help="the folder of the models trained so far")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--limit", type=int, help="use at most this many sentences of each corpus")
    args = parser.parse_args()
    # The training files come last, since make takes them as the sign that the step is whole.
    for split in ("valid", "train"):
        for column, rows in reversed(STEPS[args.step](args, split).items()):
            write_lines(args.out / f"{args.step}.{split}.{column}", map(" ".join, rows))


if __name__ == "__main__":
    sys.exit(run_command(main))
