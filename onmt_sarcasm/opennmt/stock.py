"""Handing a config that needs no plugin to OpenNMT's own trainer."""

import argparse
import sys
from collections.abc import Sequence

import torch
from onmt.bin.train import train as stock_train
from onmt.opts import data_prepare_opts, train_opts, translate_opts
from onmt.utils.parse import ArgumentParser

from onmt_sarcasm.errors import SarcasmError, suggest
from onmt_sarcasm.io.recipes import check_keys
from onmt_sarcasm.opennmt.options import plugin_parser
from onmt_sarcasm.opennmt.processes import process_count
from onmt_sarcasm.opennmt.recipe import flag_names, option_names, read_config


def train(argv: Sequence[str], plugin_tasks: Sequence[str]) -> None:
    config, flags = read_config(argv)
    tasks = ["seq2seq", "lm", *plugin_tasks]
    if flags.model_task not in [None, *tasks]:
        hint = suggest(str(flags.model_task), tasks)
        raise SarcasmError(f"there is no model_task '{flags.model_task}'.{hint} Choose from: {', '.join(tasks)}.")
    parser, vocab_parser, translate_parser = (
        ArgumentParser(prog="onmt_train"),
        ArgumentParser(),
        ArgumentParser(),
    )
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

    if process_count() > 1:
        raise SarcasmError(
            "under torchrun, each process would train this OpenNMT config on its own. "
            f"Start it without torchrun, or set model_task to one of: {', '.join(plugin_tasks)}."
        )
    opt, _ = parser.parse_known_args(argv)
    if opt.copy_attn and opt.decoder_type == "rnn":
        print(
            "warning: OpenNMT-py's LSTM copy attention mixes up the sentences of a batch. "
            "Set model_task: copy_likelihood to train with the plugin's correct copy step.",
            file=sys.stderr,
        )
    # Its checkpoints hold their options as a Namespace, which torch.load refuses unless it is allowed.
    torch.serialization.add_safe_globals([argparse.Namespace])
    try:
        stock_train(opt)
    except AssertionError as error:
        if not str(error):
            raise
        raise SarcasmError(f"OpenNMT-py refused the config: {error}") from None
