"""A plugin task's recipe: an OpenNMT config with profiles, typed by OpenNMT's own parser."""

import argparse
import json
from argparse import Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any

import yaml

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.recipes import DEFAULT_PROFILE, apply_profile, check_keys, mapping, read_yaml
from onmt_sarcasm.opennmt.options import FIXED, Option, plugin_parser

# Whether a condition on the settings holds, and the condition in words.
Rule = tuple[bool, str]

_AT_LEAST_ONE = (
    *("layers", "hidden_size", "word_vec_size", "src_vocab_size", "batch_size", "valid_batch_size"),
    *("train_steps", "valid_steps", "report_every", "samples", "max_length", "decay_steps"),
)
_OPTIMISERS = ("adam", "sgd", "adagrad", "adadelta")


def read_config(argv: Sequence[str]) -> tuple[dict[str, Any], Namespace]:
    """Return the mapping in the ``-config`` file, if any, and the few flags that say how to read it."""
    parser = argparse.ArgumentParser(prog="onmt_train", add_help=False, allow_abbrev=False)
    for name in ("config", "profile", "build_dir", "model_task"):
        parser.add_argument(f"-{name}", f"--{name}")
    flags, _ = parser.parse_known_args(argv)
    config = read_yaml(Path(flags.config)) if flags.config else {}
    flags.model_task = flags.model_task or config.get("model_task")
    return config, flags


def option_names(parser: argparse.ArgumentParser) -> set[str]:
    return {name.lstrip("-") for action in parser._actions for name in action.option_strings}


def flag_names(argv: Sequence[str]) -> list[str]:
    return [name.partition("=")[0] for arg in argv if arg[:1] == "-" and (name := arg.lstrip("-"))[:1].isalpha()]


def parse_recipe(argv: Sequence[str], allowed: set[str], options: Mapping[str, Option]) -> Namespace:
    """Return a task's settings: the recipe's, then its profile's, then the flags. Only ``allowed`` keys may be set."""
    config, flags = read_config(argv)
    task, where = flags.model_task, flags.config or "the command line"
    parser = plugin_parser([task], options.items())
    profile = flags.profile or config.get("profile", DEFAULT_PROFILE)
    settings, keys = apply_profile(config, profile, where)
    for key in [*keys, *flag_names(argv)]:
        if key not in allowed and key in option_names(parser):
            raise SarcasmError(f"model_task {task} would ignore '{key}'. Remove it from {where} or the flags.")
        check_keys([key], {*allowed, "profiles"}, where)
    settings = _substitute(settings, {"profile": profile, "build": flags.build_dir or config.get("build_dir", "build")})
    _check_fixed(settings)
    flat = {key: json.dumps(value) if isinstance(value, dict) else value for key, value in settings.items()}
    opt: Namespace = parser.parse_args(argv, config_file_contents=yaml.safe_dump(flat))
    opt.data = mapping(yaml.safe_load(opt.data), "data")
    opt.rewards = mapping(yaml.safe_load(opt.rewards or "{}"), "rewards")
    opt.stated = {*settings, *flag_names(argv)}
    _check_fixed(vars(opt))
    return opt


def _substitute(value: Any, names: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _substitute(item, names) for key, item in value.items()}
    return Template(value).safe_substitute(names) if isinstance(value, str) else value


def _check_fixed(settings: dict[str, Any]) -> None:
    if settings.get("world_size", 1) != 1:
        raise SarcasmError(
            "the plugin's tasks take their processes from torchrun. Remove world_size: see docs/training.md."
        )
    for key, value in FIXED.items():
        if settings.get(key, value) != value:
            raise SarcasmError(f"the plugin's tasks need {key}: {value}, not {settings[key]}. Remove the key.")


def common_rules(opt: Namespace, options: Mapping[str, Option]) -> list[Rule]:
    return [
        *((getattr(opt, key) >= 1, f"{key} must be at least 1") for key in _AT_LEAST_ONE),
        *(
            (own.least <= getattr(opt, key) <= own.most, f"{key} must be from {own.least} to {own.most}")
            for key, own in options.items()
        ),
        (opt.seed >= 0, "seed must be 0 or more, since it fixes the order of the batches"),
        (opt.optim in _OPTIMISERS, f"optim must be one of {', '.join(_OPTIMISERS)}"),
        (opt.encoder_type in ("rnn", "brnn"), "encoder_type must be rnn or brnn"),
        (opt.encoder_type == "rnn" or opt.hidden_size % 2 == 0, "hidden_size must be even for brnn"),
        (len(opt.dropout) == 1 and 0 <= opt.dropout[0] < 1, "dropout must be one value from 0 to below 1"),
        (len(opt.accum_count) == 1 and opt.accum_count[0] >= 1, "accum_count must be one value, at least 1"),
        (opt.keep_checkpoint != 0, "keep_checkpoint must be at least 1, or -1 to keep all"),
        (
            opt.reset_optim in ("none", "all"),
            "reset_optim must be none (resume) or all (take the weights only)",
        ),
    ]


def tied_embeddings_fit(opt: Namespace) -> Rule:
    holds = not opt.share_decoder_embeddings or opt.hidden_size == opt.word_vec_size
    return holds, "tied embeddings need word_vec_size = hidden_size"
