"""The public interface of whichever checkout is imported, as plain data. Each item is one promise."""

import argparse
import inspect
import re
import runpy
import subprocess
import sys
from contextlib import suppress
from unittest import mock

import onmt_sarcasm
from eval.dialogue.recipe import Recipe as StudyRecipe
from onmt_sarcasm import systems
from onmt_sarcasm.baselines.monoses.recipe import Recipe as MonosesRecipe
from onmt_sarcasm.dialogue.settings import Settings
from onmt_sarcasm.training.onmt_train import TASKS, task_class
from onmt_sarcasm.web.page import create_app

PROGRAMS = ("onmt_sarcasm", "eval", "eval.rating", "eval.checks", "eval.bench", "eval.dialogue", "gazetteer")


def python():
    from onmt_sarcasm import DialogueRewriter, Result, System, load

    yield from onmt_sarcasm.__all__
    methods = (System.generate, System.interpret, System.rewrite, System.rewrite_literally, DialogueRewriter.rewrite)
    for function in (load, Result, System, DialogueRewriter, *methods):
        for place, parameter in enumerate(inspect.signature(function).parameters.values()):
            where = f" at {place}" if parameter.kind == parameter.POSITIONAL_OR_KEYWORD else ""
            default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
            yield f"{function.__qualname__}: {parameter.name}{where}{default}"


def _flags(command, parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, own in action.choices.items():
                yield from _flags(f"{command} {name}", own)
            continue
        for name in action.option_strings or [action.metavar or action.dest]:
            yield f"{command} {name}"
            yield from (f"{command} {name} {choice}" for choice in action.choices or ())


def flags():
    for program in PROGRAMS:
        stop = mock.patch.object(argparse.ArgumentParser, "parse_args", autospec=True, side_effect=SystemExit)
        with (
            stop as parse,
            mock.patch.object(sys, "argv", [program]),
            suppress(SystemExit),
        ):
            sys.modules.pop(f"{program}.__main__", None)
            runpy.run_module(program, run_name="__main__")
        yield from _flags(program, parse.call_args.args[0])


def routes():
    client = create_app("127.0.0.1").test_client()
    listed = client.get("/api/systems").json
    yield from (f"GET /api/systems: {key}" for key in (*listed, *listed["systems"][0]))
    yield f"GET /: {client.get('/').status_code}"
    for route in ("/api/generate", "/api/interpret"):
        answer = client.post(route, json={"text": "The bus is late", "system": "rewriter", "seed": 1})
        yield from (f"POST {route}: {answer.status_code} {key}" for key in answer.json)


def make_targets():
    database = subprocess.run(["make", "--print-data-base", "--dry-run", "help"], capture_output=True, text=True)
    return re.search(r"^\.PHONY:(.*)", database.stdout, re.MULTILINE)[1].split()


def recipe_keys():
    yield from (f"{task}: {key}" for task in TASKS.keys() - {"monoses"} for key in task_class(task).keys())  # noqa: SIM118
    for name, recipe in (("monoses", MonosesRecipe), ("dialogue study", StudyRecipe), ("chat model", Settings)):
        yield from (f"{name}: {key}" for key in inspect.signature(recipe).parameters)


PARTS = {part.__name__: part for part in (python, flags, routes, make_targets, recipe_keys)} | {
    "systems": systems.registry
}
