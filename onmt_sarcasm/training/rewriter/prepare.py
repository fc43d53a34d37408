"""Write what training starts from: the base model, and a file of examples for each name that the recipe shares out."""

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from random import Random

from onmt_sarcasm.engines.embedded.vocabulary import COMPLAINT, GRAVE, HARMLESS, NO, SARCASM, SUBJECT, YES
from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.files import atomic_folder, read_utf8_lines, write_lines
from onmt_sarcasm.io.recipes import load_recipe
from onmt_sarcasm.rewriter.choosing import WRAP
from onmt_sarcasm.training.corpora import datasets
from onmt_sarcasm.training.corpora.cleaning import clean_tweet
from onmt_sarcasm.training.corpora.overlap import OverlapFilter, cells, held_out
from onmt_sarcasm.training.rewriter import data
from onmt_sarcasm.training.rewriter.base import save_base
from onmt_sarcasm.training.rewriter.data import Pair
from onmt_sarcasm.training.rewriter.examples import Example, Examples
from onmt_sarcasm.training.rewriter.lexicon import corpus_texts
from onmt_sarcasm.training.rewriter.recipe import Recipe

_PUNCTUATION = re.compile(r'[.,!:;"](?!\d)')
_CASUAL_SHARE = 0.25


def _as_typed(text: str, rng: Random) -> str:
    """Now and then drop the capitals and punctuation, as people do in a hurry."""
    return " ".join(_PUNCTUATION.sub("", text.lower()).split()) if rng.random() < _CASUAL_SHARE else text


class _Sets:
    """The examples of each kind, from the texts that are ``usable``."""

    def __init__(self, examples: Examples, usable: Callable[[str], bool], corpora: Path, rng: Random) -> None:
        self._examples, self._usable, self._corpora, self._rng = examples, usable, corpora, rng
        self._messages, self._readings = self._kept(data.pairs("messages/*")), self._kept(data.readings())
        self._sentences = self._kept(data.pairs("sentences/*"))
        self._sincere = [text for _, text in data.labelled("sincere/*")]

    def _kept(self, pairs: Iterable[Pair]) -> list[Pair]:
        return [pair for pair in pairs if self._usable(pair.source) and self._usable(pair.target)]

    def _writing(self, pairs: Iterable[Pair], casual: bool = False) -> list[Example]:
        rewrites = list(self._examples.sound(pairs))
        if casual:
            typed = cache(lambda source: _as_typed(source, self._rng))
            kept = (Pair(typed(r.passage.original), r.tag, r.passage.restore(r.text)) for r in rewrites)
            rewrites = list(self._examples.sound(kept, checked=False))
        return self._examples.writing(rewrite for rewrite in rewrites if rewrite.tag != WRAP)

    def _classes(self, tag: str, word: str, texts: Iterable[str]) -> list[Example]:
        kept = (text for text in dict.fromkeys(texts) if text and self._usable(text))
        return [self._examples.classification(_as_typed(text, self._rng), tag, word) for text in kept]

    def _subjects(self, pattern: str) -> list[Example]:
        rows = data.labelled(pattern)
        texts = {label: [text for own, text in rows if own == label] for label in sorted(dict(rows))}
        return [one for label, own in texts.items() for one in self._classes(SUBJECT, GRAVE.get(label, HARMLESS), own)]

    def writing(self) -> dict[str, list[Example]]:
        return {
            "messages": self._writing(self._messages),
            "sentences": self._writing(self._sentences, casual=True),
            "jokes": self._writing(self._kept(data.pairs("jokes/*")), casual=True),
            "readings": self._writing(self._readings, casual=True),
            "sign": self._writing(self._kept(data.best_of_sign(datasets.sign("train")))),
            "reversed messages": self._writing(map(Pair.reversed, self._messages)),
            "reversed sentences": self._writing(map(Pair.reversed, self._sentences), casual=True),
        }

    def reviewing(self) -> dict[str, list[Example]]:
        sets = {}
        for name in ("sentence", "message"):
            drafts = self._kept(data.graded(f"grades/{name}*"))
            sets[f"{name} drafts"] = self._writing(drafts)
            sets[f"{name} reviews"] = list(map(self._examples.review, self._examples.sound(drafts)))
        return sets

    def classifying(self) -> dict[str, list[Example]]:
        complaints = [pair.source for pair in self._messages + self._sentences]
        sarcastic = [pair.target for pair in self._messages + self._sentences]
        tweets = [(clean_tweet(tweet), label) for tweet, label in datasets.ghosh_veale("train")]
        sign = datasets.sign("train")
        return {
            "subjects": self._subjects("subjects/*"),
            "harmless": self._classes(SUBJECT, HARMLESS, complaints + self._sincere),
            "complaints": self._classes(COMPLAINT, YES, complaints + [pair.source for pair in self._readings]),
            "no complaints": self._classes(COMPLAINT, NO, self._sincere),
            "sarcastic readings": self._classes(SARCASM, YES, (pair.source for pair in self._readings)),
            "sarcastic targets": self._classes(SARCASM, YES, sarcastic),
            "sincere": self._classes(SARCASM, NO, self._sincere),
            "plain": self._classes(SARCASM, NO, complaints + [pair.target for pair in self._readings]),
            "sarcastic tweets": self._classes(SARCASM, YES, (tweet for tweet, label in tweets if label)),
            "plain tweets": self._classes(SARCASM, NO, (tweet for tweet, label in tweets if not label)),
            "sarcastic sign": self._classes(SARCASM, YES, (tweet for tweet, _ in sign)),
            "plain sign": self._classes(SARCASM, NO, (plain for tweet, plain in sign if plain != tweet)),
            "praise": self._classes(SARCASM, NO, read_utf8_lines(self._corpora / "P.train.txt")[:10_000]),
        }

    def second_round(self) -> dict[str, list[Example]]:
        drafts, corrections = self._kept(data.graded("later/grades")), self._kept(data.corrections("later/corrections"))
        readings = self._kept(data.readings("later/readings"))
        sincere = [text for _, text in data.labelled("later/sincere")]
        return {
            "later drafts": self._writing(drafts),
            "later reviews": list(map(self._examples.review, self._examples.sound(drafts))),
            "later corrections": self._writing(corrections),
            "later readings": self._writing(readings),
            "later subjects": self._subjects("later/subjects"),
            "later harmless": self._classes(SUBJECT, HARMLESS, (pair.source for pair in corrections)),
            "later sarcastic": self._classes(SARCASM, YES, (pair.source for pair in readings)),
            "later sincere": self._classes(SARCASM, NO, sincere + [pair.target for pair in readings[::3]]),
        }

    def gravity(self) -> list[tuple[str, bool]]:
        """Return texts for the model of single words, each with whether it is grave."""
        pairs = self._messages + self._sentences + self._readings + data.corrections("later/corrections")
        rows = dict.fromkeys([*(pair.source for pair in pairs), *self._sincere], False)
        rows |= {text: label in GRAVE for label, text in data.labelled("subjects/*") + data.labelled("later/subjects")}
        return [row for row in rows.items() if self._usable(row[0])]


def prepare(recipe: Recipe, corpora: Path, folder: Path, excluded: list[Path], for_drafting: bool) -> None:
    protected = OverlapFilter(cells(excluded))
    written = data.pairs("messages/*") + data.readings()
    withheld = {pair.source for pair in written if (data.is_drafted if for_drafting else data.is_aside)(pair.source)}
    withheld |= {pair.target for pair in written if pair.source in withheld}

    @cache
    def usable(text: str) -> bool:
        return text not in withheld and text not in held_out() and text not in protected

    everything = written + data.pairs("sentences/*") + data.pairs("jokes/*")
    texts = [text for pair in everything for text in (pair.source, pair.target)] + corpus_texts(corpora)
    with atomic_folder(folder) as staged:
        sets = _Sets(Examples(save_base(recipe.base, texts, staged)), usable, corpora, Random(recipe.seed))
        for name, examples in (sets.writing() | sets.reviewing() | sets.classifying() | sets.second_round()).items():
            print(f"{name}: {len(examples)} examples", file=sys.stderr)
            write_lines(staged / f"{name}.jsonl", map(json.dumps, examples))
        write_lines(staged / "gravity.jsonl", map(json.dumps, sets.gravity()))
        aside = (pair for pair in data.graded("grades/message*") if data.is_aside(pair.source))
        write_lines(staged / "aside.jsonl", map(json.dumps, aside))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("recipe", "corpora", "folder"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--exclude", type=Path, nargs="*", default=[], help="more texts not to learn from")
    parser.add_argument("--for-drafting", action="store_true", help="leave out the texts whose drafts are graded")
    args = parser.parse_args()
    prepare(load_recipe(Recipe, args.recipe), args.corpora, args.folder, args.exclude, args.for_drafting)


if __name__ == "__main__":
    sys.exit(run_command(main))
