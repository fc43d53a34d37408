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
from onmt_sarcasm.opennmt.options import BOTH_SIDES, PAPERS, Option, plugin_parser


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


def parse_recipe(
    argv: Sequence[str], allowed: set[str], options: Mapping[str, Option], defaults: Mapping[str, Any]
) -> Namespace:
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
    flat = {key: json.dumps(value) if isinstance(value, dict) else value for key, value in settings.items()}
    opt: Namespace = parser.parse_args(argv, config_file_contents=yaml.safe_dump(flat))
    opt.data = _corpora(opt.data)
    # YAML would read JSON's 1e-05 back as text.
    rewards = yaml.safe_load(opt.rewards) if "rewards" in flag_names(argv) else settings.get("rewards")
    opt.rewards = mapping(rewards or {}, "rewards")
    # Beside save_data, a config's overwrite is meant for onmt_build_vocab's files, and not for checkpoints.
    opt.overwrite &= "save_data" not in settings or "overwrite" in flag_names(argv)
    opt.stated = {*settings, *flag_names(argv)}
    _fill_in(opt, defaults)
    return opt


def _substitute(value: Any, names: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _substitute(item, names) for key, item in value.items()}
    return Template(value).safe_substitute(names) if isinstance(value, str) else value


def _fill_in(opt: Namespace, defaults: Mapping[str, Any]) -> None:
    """OpenNMT's parser cannot turn off a switch that is on by default, so our defaults are applied after it."""
    ours = {**PAPERS, "share_vocab": opt.tgt_vocab in (None, opt.src_vocab), **defaults}
    ours |= {key: default if opt.stated.isdisjoint(sides) else -1 for key, (default, *sides) in BOTH_SIDES.items()}
    ours |= {"param_init": 0} if opt.param_init_glorot else {}
    vars(opt).update({key: value for key, value in ours.items() if key not in opt.stated})


def _corpora(text: str) -> dict[str, dict[str, Any]]:
    corpora = {name: mapping(own, f"corpus '{name}'") for name, own in mapping(yaml.safe_load(text), "data").items()}
    for name, corpus in corpora.items():
        if not isinstance(corpus.get("transforms", []), list):
            raise SarcasmError(f"the transforms of corpus '{name}' are not a list. Write them as [sentencepiece].")
    return corpora
