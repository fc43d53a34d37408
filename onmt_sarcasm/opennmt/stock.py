"""Handing a config that needs no plugin to OpenNMT's own trainer, once it has passed the plugin's checks."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import yaml
from onmt.bin.train import train as stock_train
from onmt.inputters.inputter import _read_vocab_file
from onmt.opts import data_prepare_opts, train_opts, translate_opts
from onmt.utils.parse import ArgumentParser

from onmt_sarcasm.errors import SarcasmError, suggest
from onmt_sarcasm.io.recipes import check_keys, mapping
from onmt_sarcasm.io.vocabulary import read_vocabulary
from onmt_sarcasm.opennmt.coverage import SAMPLE, check_coverage
from onmt_sarcasm.opennmt.options import plugin_parser
from onmt_sarcasm.opennmt.processes import check_gpus, process_count
from onmt_sarcasm.opennmt.recipe import flag_names, option_names, read_config
from onmt_sarcasm.opennmt.stock_checkpoints import is_stock, read_stock
from onmt_sarcasm.opennmt.trained import check_exists
from onmt_sarcasm.opennmt.transforms import Transforms, tokenizer_settings

# What OpenNMT takes from the checkpoint in place of the config, unless the optimiser's settings are reset.
_KEPT_ON_RESUME = ("learning_rate", "optim", "decay_method", "warmup_steps", "max_grad_norm")


def train(argv: Sequence[str], plugin_tasks: Sequence[str]) -> None:
    opt, stated = _parse(argv, plugin_tasks)
    if process_count() > 1:
        raise SarcasmError(
            "under torchrun, each process would train this OpenNMT config on its own. "
            f"Start it without torchrun, or set model_task to one of: {', '.join(plugin_tasks)}."
        )
    # Its ranks count over all machines, and each machine numbers its own GPUs from 0.
    check_gpus(range(len(opt.gpu_ranks)) if opt.world_size > 1 else opt.gpu_ranks)
    if not opt.train_from or opt.update_vocab:
        _check_vocabularies(opt)
    if opt.train_from and not _has_steps_left(opt, stated):
        return
    if opt.copy_attn:
        _warn(
            "OpenNMT-py's copy attention mixes up the sentences of a batch, in LSTMs and Transformers alike. "
            "Set model_task: copy_likelihood to train with the plugin's correct copy step."
        )
    try:
        stock_train(opt)
    except (AssertionError, ValueError) as error:
        if not str(error):
            raise
        raise SarcasmError(f"OpenNMT-py refused the config: {error}") from None


def _parse(argv: Sequence[str], plugin_tasks: Sequence[str]) -> tuple[Namespace, set[str]]:
    config, flags = read_config(argv)
    tasks = ["seq2seq", "lm", *plugin_tasks]
    if flags.model_task not in [None, *tasks]:
        hint = suggest(str(flags.model_task), tasks)
        raise SarcasmError(f"there is no model_task '{flags.model_task}'.{hint} Choose from: {', '.join(tasks)}.")
    parser, vocab_parser, translate_parser = (ArgumentParser(prog="onmt_train") for _ in range(3))
    train_opts(parser)
    # One config often serves onmt_build_vocab and onmt_translate too.
    data_prepare_opts(vocab_parser, build_vocab_only=True)
    translate_opts(translate_parser)
    known = option_names(parser) | option_names(vocab_parser) | option_names(translate_parser)
    keys, ours = [*config, *flag_names(argv)], {*option_names(plugin_parser()), "profiles"}
    check_keys(keys, known | ours, flags.config or "the command line")
    for key in keys:
        if key not in known:
            raise SarcasmError(f"'{key}' needs the plugin. Set model_task to one of: {', '.join(plugin_tasks)}.")
    return parser.parse_known_args(argv)[0], set(keys)


def _check_vocabularies(opt: Namespace) -> None:
    corpora = (mapping(own, f"corpus '{name}'") for name, own in mapping(yaml.safe_load(opt.data), "data").items())
    corpus = next(corpora, {})
    tokenizer = Transforms(tokenizer_settings(opt, corpus.get("transforms", opt.transforms)))
    for number, side in enumerate(("src",) if opt.share_vocab else ("src", "tgt")):
        if not (name := getattr(opt, f"{side}_vocab")):
            raise SarcasmError("the config has no tgt_vocab. Add it, or set share_vocab: true.")
        read_vocabulary(Path(name))
        try:
            words = _read_vocab_file(name, 0)
        except (ValueError, IndexError):
            raise SarcasmError(
                f"OpenNMT-py cannot read the vocabulary {name}. It wants UTF-8, with a token, a tab and a whole count "
                "on every line, and SentencePiece's own .vocab has scores. Build one with onmt_build_vocab."
            ) from None
        if (text := Path(str(corpus.get(f"path_{side}")))).is_file() and not opt.n_src_feats:
            with text.open(encoding="utf-8", errors="replace") as lines:
                pairs = (tokenizer(line, line) for line in islice(lines, SAMPLE))
                check_coverage(words, (pair[number] for pair in pairs if pair), f"the vocabulary {name}")


def _has_steps_left(opt: Namespace, stated: set[str]) -> bool:
    check_exists(path := Path(opt.train_from))
    if not is_stock(path):
        raise SarcasmError(
            f"{path} is not a checkpoint of OpenNMT's own. Set model_task to that of the run that made it, "
            "or convert it with onmt_release_model."
        )
    checkpoint = read_stock(path)
    if opt.reset_optim == "all" or not checkpoint.get("optim"):
        return True
    for key in () if opt.reset_optim == "keep_states" else stated.intersection(_KEPT_ON_RESUME):
        if getattr(opt, key) != (kept := getattr(checkpoint["opt"], key, None)):
            raise SarcasmError(
                f"resuming from {path} would ignore {key}: {getattr(opt, key)}, and keep {kept}. "
                "Undo the change, or set reset_optim: keep_states to go on with the new value."
            )
    step = checkpoint["optim"]["training_step"] - 1
    if done := 0 < opt.train_steps <= step and not opt.single_pass:
        _warn(f"Nothing to train: {path} is at step {step}, and train_steps is {opt.train_steps}. Raise train_steps.")
    return not done


def _warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)
