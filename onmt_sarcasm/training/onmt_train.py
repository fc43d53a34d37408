"""The registry of tasks. `onmt_train` runs the one that a recipe names, or hands a stock config to OpenNMT."""

import pkgutil
from collections.abc import Sequence

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.opennmt import stock, translation
from onmt_sarcasm.opennmt.options import plugin_parser
from onmt_sarcasm.opennmt.recipe import read_config
from onmt_sarcasm.opennmt.task import Task

# Each is imported only for a recipe that names it.
TASKS = {
    "classifier": "onmt_sarcasm.opennmt.tasks:ClassifierTask",
    "copy_likelihood": "onmt_sarcasm.opennmt.tasks:LikelihoodTask",
    "policy_gradient": "onmt_sarcasm.rewards.task:PolicyGradientTask",
    "unmt": "onmt_sarcasm.baselines.unmt.task:UnmtTask",
    "cross_alignment": "onmt_sarcasm.baselines.cross_alignment.task:CrossAlignmentTask",
    "monoses": "onmt_sarcasm.baselines.monoses.train:MonosesTask",
}


def task_class(name: str) -> type[Task]:
    if name not in TASKS:
        raise SarcasmError(f"there is no model_task '{name}'. Name a model made by one of: {', '.join(TASKS)}.")
    return pkgutil.resolve_name(TASKS[name])


def train(argv: Sequence[str]) -> None:
    name = str(read_config(argv)[1].model_task)
    if {"-h", "--help"} & set(argv):
        print(task_class(name).help() if name in TASKS else plugin_parser(TASKS).format_help(), end="")
    elif name in TASKS:
        task_class(name)(argv).train()
    else:
        stock.train(argv, list(TASKS))


def translate(argv: Sequence[str]) -> None:
    translation.translate(argv, task_class)
