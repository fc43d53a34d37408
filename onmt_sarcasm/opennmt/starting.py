"""What a run starts from: a new model's vocabularies, or a trained model that the recipe must agree with."""

from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path

from onmt.constants import DefaultTokens

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.vocabulary import read_vocabulary
from onmt_sarcasm.opennmt.coverage import SAMPLE, check_coverage
from onmt_sarcasm.opennmt.data import Example
from onmt_sarcasm.opennmt.options import BOTH_SIDES, model_options
from onmt_sarcasm.opennmt.storage import ModelConfig, Weights
from onmt_sarcasm.opennmt.trained import read_trained
from onmt_sarcasm.opennmt.vocab import SPECIALS

_MOST_PADDING = 7


def _listed(opt: Namespace, side: str) -> list[str]:
    counted = read_vocabulary(Path(getattr(opt, f"{side}_vocab")), getattr(opt, f"{side}_words_min_frequency"))
    return [word for word in counted if word not in SPECIALS]


def new_words(opt: Namespace) -> tuple[list[str], list[str] | None]:
    """Return the words that a new model writes, and those that it reads if they are others."""
    source = _listed(opt, "src")[: opt.src_vocab_size]
    return (source, None) if opt.share_vocab else (_listed(opt, "tgt")[: opt.tgt_vocab_size], source)


def trained_start(opt: Namespace, kind: str, architecture: Iterable[str]) -> tuple[ModelConfig, Weights]:
    """Return the model in ``train_from``. The recipe may restate its ``architecture`` and vocabulary, but no other."""
    origin = Path(opt.train_from)
    config, weights = read_trained(origin)
    if config.kind != kind:
        raise SarcasmError(
            f"{origin} is a {config.kind} model, and {opt.model_task} needs a {kind} model. Correct train_from."
        )
    for side, own in (("src", config.source_words or config.words), ("tgt", config.words)):
        if path := getattr(opt, f"{side}_vocab"):
            words = {word for word in own if not word.startswith(DefaultTokens.VOCAB_PAD)}
            listed, limit = _listed(opt, side), f"{side}_vocab_size"
            # OpenNMT counts the special tokens in the limit, and the plugin does not.
            lacking = min(len(listed), getattr(opt, limit)) - len(words) if limit in opt.stated else 0
            if not (words <= set(listed) and 0 <= lacking <= len(SPECIALS)):
                raise SarcasmError(
                    f"the vocabulary of {origin} does not match {path}. "
                    f"Remove {side}_vocab and {limit}: the model brings its own."
                )
        elif (limit := f"{side}_vocab_size") in opt.stated and len(own) > getattr(opt, limit) + _MOST_PADDING:
            raise SarcasmError(f"{limit} would be ignored, as {origin} brings its own vocabulary. Remove it.")
    actual = model_options(config.architecture)
    for key in opt.stated.intersection(architecture):
        values = [getattr(actual, own) for own in (BOTH_SIDES[key][1:] if key in BOTH_SIDES else [key])]
        if any(value != getattr(opt, key) for value in values):
            raise SarcasmError(f"{key}: {getattr(opt, key)} would be ignored, as {origin} has {values[0]}. Remove it.")
    return config, weights


def check_vocabularies(opt: Namespace, config: ModelConfig, examples: Sequence[Example]) -> None:
    """A file is judged whole, since a small ``src_vocab_size`` is a choice."""
    sample = examples[:: max(1, len(examples) // SAMPLE)]
    sides = [("src", config.source_words or config.words, [example.source for example in sample])]
    sides += [("tgt", config.words, [example.target for example in sample])] * any(own.target for own in sample)
    for side, words, sentences in sides:
        path = getattr(opt, f"{side}_vocab") if config.source_words else opt.src_vocab
        known = read_vocabulary(Path(path)) if path else words
        check_coverage(known, sentences, f"the vocabulary {path}" if path else f"the vocabulary of {opt.train_from}")
