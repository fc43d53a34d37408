"""The options of the plugin's tasks: which of OpenNMT's each honours, and those that we add."""

import math
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from onmt.opts import model_opts, train_opts
from onmt.utils.parse import ArgumentParser

# What fixes the shape of a model, and is stored with it.
ARCHITECTURE = (
    "encoder_type",
    "layers",
    "hidden_size",
    "word_vec_size",
    "share_embeddings",
    "share_decoder_embeddings",
)
# The one kind of model that the plugin runs. A recipe may state these, but not change them.
FIXED: dict[str, Any] = {
    "rnn_type": "LSTM",
    "decoder_type": "rnn",
    "input_feed": 1,
    "global_attention": "mlp",
    "copy_attn": True,
    "reuse_copy_attn": True,
    "share_vocab": True,
    "world_size": 1,
    "batch_type": "sents",
}
# What may change between a run and its resumption without changing the weights at any step.
FREE = frozenset(
    {"config", "profile", "build_dir", "save_model", "export_model", "overwrite", "train_steps", "gpu_ranks"}
    | {"save_checkpoint_steps", "keep_checkpoint", "report_every", "log_file", "valid_batch_size"}
    | {"tensorboard", "tensorboard_log_dir", "train_from", "reset_optim", "src_vocab"}
)
TRAINING = (
    {*FREE, "world_size", "batch_type"}
    | {"model_task", "data", "seed", "src_vocab_size", "src_words_min_frequency", "param_init", "dropout"}
    | {"batch_size", "accum_count", "valid_steps", "optim", "learning_rate", "max_grad_norm"}
    | {"adam_beta1", "adam_beta2", "learning_rate_decay", "start_decay_steps", "decay_steps"}
    | {"decay_method", "warmup_steps"}
)


@dataclass(frozen=True)
class Option:
    """A number that a recipe may set. Its type is its default's."""

    default: float
    help: str
    least: float = 0
    most: float = math.inf


def plugin_parser(tasks: Iterable[str] = (), options: Iterable[tuple[str, Option]] = ()) -> ArgumentParser:
    """Return OpenNMT's training parser with the plugin's options and defaults, these tasks, and a task's options."""
    parser = ArgumentParser(prog="onmt_train", description="OpenNMT-py's trainer, with onmt-sarcasm's tasks.")
    train_opts(parser)
    for action in parser._actions:
        if action.dest == "model_task":
            action.choices = [*action.choices, *tasks]
    group = parser.add_argument_group("onmt-sarcasm")

    def add(name: str, help: str, **settings: Any) -> None:
        group.add(f"--{name}", f"-{name}", help=help, **settings)

    add("profile", "Which of the recipe's `profiles` to apply.", default="cpu")
    add("build_dir", "What $build stands for in a recipe.", default="build")
    add("export_model", "Folder for the weights that validated best, ready for use.")
    add(
        "valid_metric",
        "classifier: what picks the best weights.",
        default="accuracy",
        choices=["accuracy", "auc"],
    )
    add("rewards", "policy_gradient: a mapping from each reward's name to its weight and options.")
    add("samples", "policy_gradient: outputs drawn for each input.", type=int, default=8)
    add(
        "baseline",
        "policy_gradient: what is taken off a reward.",
        default="none",
        choices=["none", "leave_one_out"],
    )
    add(
        "kl_weight",
        "policy_gradient: cost of each nat of KL from the starting model.",
        type=float,
        default=0.0,
    )
    add("likelihood_weight", "policy_gradient: weight of the likelihood loss.", type=float, default=0.0)
    add("max_length", "policy_gradient: longest sample; other tasks: longest sentence. In words.", type=int, default=30)
    for name, option in options:
        add(name, option.help, type=type(option.default), default=option.default)
    parser.set_defaults(layers=1, hidden_size=500, word_vec_size=500, seed=1, **FIXED)
    return parser


def model_options(architecture: dict[str, Any], dropout: float = 0.0) -> Namespace:
    """Return the full set of options that OpenNMT's builders expect."""
    opt: Namespace = ArgumentParser.defaults(model_opts)
    vars(opt).update(FIXED, **architecture, dropout=[dropout], attention_dropout=[0.0], optim="adam")
    vars(opt).update(freeze_word_vecs_enc=False, freeze_word_vecs_dec=False)
    ArgumentParser.update_model_opts(opt)
    return opt
