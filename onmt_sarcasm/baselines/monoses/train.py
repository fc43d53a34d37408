"""`make monoses`: learn to translate from literal to sarcastic text with no pairs of sentences."""

import argparse
import gc
import random
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from onmt_sarcasm.baselines.monoses import storage
from onmt_sarcasm.baselines.monoses.alignment import align
from onmt_sarcasm.baselines.monoses.decoder import WEIGHTS, Decoder
from onmt_sarcasm.baselines.monoses.embeddings import embed
from onmt_sarcasm.baselines.monoses.extraction import extract
from onmt_sarcasm.baselines.monoses.induction import induce
from onmt_sarcasm.baselines.monoses.mapping import map_together
from onmt_sarcasm.baselines.monoses.phrases import Phrase, PhraseTable
from onmt_sarcasm.baselines.monoses.recipe import Recipe
from onmt_sarcasm.baselines.monoses.smoothing import estimate
from onmt_sarcasm.baselines.monoses.tuning import tune
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.reading import read_lines
from onmt_sarcasm.io.recipes import load_recipe
from onmt_sarcasm.opennmt.task import Hypothesis, Search, Task
from onmt_sarcasm.progress import progress
from onmt_sarcasm.text.offensive import offensive_words


@dataclass(frozen=True)
class Side:
    name: str
    train: Sequence[Phrase]
    valid: Sequence[Phrase]


def learn(source: Side, target: Side, recipe: Recipe) -> tuple[Decoder, float]:
    """Return the decoder from ``source`` to ``target``, and the BLEU of the target's round trip through it."""
    _report("embedding both sides")
    tables = induce(*map_together(embed(source.train, recipe), embed(target.train, recipe)), recipe.seed)
    _report("estimating the language models")
    # Each direction in turn learns to undo the other, from its own side's real sentences.
    forward, backward = (
        Decoder(table, estimate(side.train, recipe.lm_order), WEIGHTS, recipe.beam_size)
        for table, side in zip(tables, (target, source), strict=True)
    )
    del tables
    rounds = [False] * recipe.tuning_rounds + [True] * recipe.back_translation_rounds
    for number, rebuild in enumerate(rounds, 1):
        _report(f"round {number} of {len(rounds)}: {'back-translation' if rebuild else 'tuning'}")
        forward, bleu = _improve(forward, backward, target, recipe, rebuild)
        if number < len(rounds):
            backward, _ = _improve(backward, forward, source, recipe, rebuild)
    return forward, bleu


def _improve(decoder: Decoder, opposite: Decoder, side: Side, recipe: Recipe, rebuild: bool) -> tuple[Decoder, float]:
    """Fit the decoder that writes ``side`` to the opposite decoder's translations of that side."""
    if rebuild:
        sentences = progress(side.train[: recipe.back_translated_sentences], "back-translating")
        pairs = [[(made, real) for real, made in opposite.translate(words)[0].pairs] for words in sentences]
        decoder = Decoder(extract(align(pairs)), decoder.language_model, WEIGHTS, recipe.beam_size)
    decoder, bleu = tune(decoder, [opposite.translate(words)[0].words for words in side.valid], side.valid)
    _report(f"  round-trip BLEU of the {side.name} side: {bleu:.3f}")
    return decoder, bleu


def without_added_swearing(table: PhraseTable) -> PhraseTable:
    vocabulary = {word for options in table.values() for option in options for word in option.target}
    offensive = set(filter(offensive_words, vocabulary))
    polite = {
        source: [option for option in options if offensive.intersection(option.target).issubset(source)]
        for source, options in table.items()
    }
    return {source: options for source, options in polite.items() if options}


def _read_side(name: str, corpora: str, folder: Path, recipe: Recipe) -> Side:
    parts = []
    for part, most in (("train", recipe.sentences), ("valid", recipe.tuning_sentences)):
        sentences = []
        for path in (folder / f"{corpus}.{part}.txt" for corpus in corpora):
            lines = [tuple(line.split()) for line in read_lines(path) if line.strip()] if path.is_file() else []
            if not lines:
                raise SarcasmError(f"{path} is missing or empty. Run `make corpora`.")
            sentences += lines
        parts.append(random.Random(recipe.seed).sample(sentences, min(most, len(sentences))))
    return Side(name, *parts)


def _report(message: str) -> None:
    print(f"[{time.strftime('%X')}] monoses: {message}", file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("-config", "--config", type=Path, required=True, help="the recipe")
    parser.add_argument("-profile", "--profile", default="cpu")
    parser.add_argument("-build_dir", "--build_dir", type=Path, default=Path("build"), help="holds the corpora")
    return parser


class MonosesTask(Task):
    def __init__(self, argv: Sequence[str]) -> None:
        self._args = _parser().parse_args(argv)
        self._recipe = load_recipe(Recipe, self._args.config, self._args.profile)

    @classmethod
    def help(cls) -> str:
        return _parser().format_help()

    @classmethod
    def translate(cls, folder: Path, sentences: Sequence[Sequence[str]], search: Search) -> list[list[Hypothesis]]:
        """From literal to sarcastic. A score is the weighted sum of the features. The model has its own beam size."""
        decoder = storage.load(folder)
        found = (decoder.translate(tuple(words), search.beam_size) for words in sentences)
        return [[Hypothesis(list(own.words), own.score) for own in best] for best in found]

    def train(self) -> None:
        args, recipe, started = self._args, self._recipe, time.monotonic()
        literal = _read_side("literal", "PN", args.build_dir / "corpora", recipe)
        sarcastic = _read_side("sarcastic", "S", args.build_dir / "corpora", recipe)
        # The tables are millions of small objects with no cycles, which the collector would keep searching.
        gc.disable()
        try:
            decoder, bleu = learn(literal, sarcastic, recipe)
        finally:
            gc.enable()
        decoder = Decoder(
            without_added_swearing(decoder.table), decoder.language_model, decoder.weights, recipe.beam_size
        )
        record = {
            "settings": recipe.model_dump(exclude={"model_task"}),
            "steps": recipe.tuning_rounds + recipe.back_translation_rounds,
            "seconds": round(time.monotonic() - started),
            "validation": {"round_trip_bleu": bleu},
            "versions": {name: version(name) for name in ("onmt-sarcasm", "gensim", "nltk")},
        }
        folder = args.build_dir / args.profile / "model" / "monoses"
        storage.save(folder, decoder, record)
        _report(f"saved the model in {folder}")
