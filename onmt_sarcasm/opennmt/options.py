"""The options of the plugin's tasks: which of OpenNMT's each honours, and those that we add."""

import math
from argparse import Namespace
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from onmt.opts import train_opts
from onmt.utils.parse import ArgumentParser

# The keys of a network's shape that are always stored with it.
ARCHITECTURE = (
    "encoder_type",
    "layers",
    "hidden_size",
    "word_vec_size",
    "share_embeddings",
    "share_decoder_embeddings",
)
# Where the plugin's defaults differ from OpenNMT's. They describe the paper's network.
PAPERS: dict[str, Any] = {
    "rnn_type": "LSTM",
    "decoder_type": "rnn",
    "input_feed": 1,
    "global_attention": "mlp",
    "copy_attn": True,
    "reuse_copy_attn": True,
    "share_vocab": True,
}
# Each of these sets both sides, unless a recipe sets a side by itself.
BOTH_SIDES = {
    "layers": (1, "enc_layers", "dec_layers"),
    "word_vec_size": (500, "src_word_vec_size", "tgt_word_vec_size"),
    "hidden_size": (500, "enc_hid_size", "dec_hid_size"),
}

# The other keys of a network's shape. They are stored only where they are not the default.
TRANSFORMER = (
    *("heads", "transformer_ff", "layer_norm", "norm_eps", "pos_ffn_activation_fn", "add_qkvbias", "add_ffnbias"),
    *("max_relative_positions", "relative_positions_buckets", "rotary_interleave", "rotary_theta", "rotary_dim"),
    *("multiquery", "num_kv", "parallel_residual"),
)
TRANSFORMER_DECODER = ("self_attn_type", "aan_useffn", "shared_layer_norm", "sliding_window")
RNN_DECODER = ("input_feed", "global_attention", "global_attention_function", "context_gate", "coverage_attn")
ENCODER = (
    *("rnn_type", "enc_layers", "enc_hid_size", "src_word_vec_size", "cnn_kernel_width", *TRANSFORMER),
    *("position_encoding", "position_encoding_type"),
)
DECODER = (
    *("decoder_type", "dec_layers", "dec_hid_size", "tgt_word_vec_size", "bridge", "decoder_start_token"),
    *("copy_attn", "reuse_copy_attn", "copy_attn_type", *RNN_DECODER, *TRANSFORMER_DECODER),
)

# What may change between a run and its resumption without changing the weights at any step.
FREE = frozenset(
    {"config", "profile", "build_dir", "save_model", "export_model", "overwrite", "train_steps", "gpu_ranks"}
    | {"save_checkpoint_steps", "keep_checkpoint", "report_every", "log_file", "valid_batch_size"}
    | {"tensorboard", "tensorboard_log_dir", "train_from", "reset_optim", "src_vocab", "tgt_vocab", "early_stopping"}
    | {"world_size", "num_workers", "accum_steps", "dropout_steps", "save_data"}
)
# The settings that every checkpoint records. It records any other only where that is not the default.
RECORDED = frozenset(
    {"model_task", "data", "seed", "src_vocab_size", "src_words_min_frequency", "param_init", "dropout"}
    | {"batch_size", "accum_count", "valid_steps", "optim", "learning_rate", "max_grad_norm"}
    | {"adam_beta1", "adam_beta2", "learning_rate_decay", "start_decay_steps", "decay_steps"}
    | {"decay_method", "warmup_steps"}
)
TRAINING = (
    (FREE - {"tgt_vocab", "early_stopping"})
    | RECORDED
    | {"batch_type", "bucket_size", "corpus_weights", "adagrad_accumulator_init"}
)

TOKENIZERS = ("sentencepiece", "bpe", "onmt_tokenize")
TRANSFORMS = (*TOKENIZERS, "filtertoolong", "tokendrop")
SIDES = ("src", "tgt")
SUBWORD_FILES = tuple(f"{side}_subword_{kind}" for side in SIDES for kind in ("model", "vocab"))
SUBWORD_SAMPLING = tuple(f"{side}_subword_{kind}" for side in SIDES for kind in ("nbest", "alpha"))
ONMT_TOKENIZE = tuple(f"{side}_{kind}" for side in SIDES for kind in ("subword_type", "onmttok_kwargs"))
SUBWORDS = (*SUBWORD_FILES, *ONMT_TOKENIZE, "src_vocab_threshold", "tgt_vocab_threshold")
EMBEDDINGS = ("both_embeddings", "src_embeddings", "tgt_embeddings", "pre_word_vecs_enc", "pre_word_vecs_dec")
# What the tasks that take any of OpenNMT's networks honour besides, and then those among them that write text.
GENERAL = (
    *("transforms", *SUBWORDS, *SUBWORD_SAMPLING, "src_seq_length", "tgt_seq_length", "tokendrop_temperature"),
    *(*EMBEDDINGS, "embeddings_type", "freeze_word_vecs_enc", "param_init_glorot", "attention_dropout"),
    *("early_stopping", "model_dtype", *PAPERS),
)
WRITING = (
    *("tgt_vocab", "tgt_vocab_size", "tgt_words_min_frequency", "freeze_word_vecs_dec"),
    *("valid_metrics", "early_stopping_criteria", "kernels"),
)


@dataclass(frozen=True)
class Option:
    """A number that a recipe may set. Its type is its default's."""

    default: float
    help: str
    least: float = 0
    most: float = math.inf


def plugin_parser(tasks: Iterable[str] = (), options: Iterable[tuple[str, Option]] = ()) -> ArgumentParser:
    """Return OpenNMT's training parser with the plugin's options, these tasks, and a task's options."""
    parser = ArgumentParser(prog="onmt_train", description="OpenNMT-py's trainer, with onmt-sarcasm's tasks.")
    train_opts(parser)
    actions = {action.dest: action for action in parser._actions}
    actions["model_task"].choices = [*actions["model_task"].choices, *tasks]
    actions["model_dtype"].choices = [*actions["model_dtype"].choices, "bf16"]
    actions["src_vocab"].required = False
    group = parser.add_argument_group("onmt-sarcasm")

    def add(name: str, help: str, **settings: Any) -> None:
        group.add(f"--{name}", f"-{name}", help=help, **settings)

    def choose(name: str, help: str, *choices: str) -> None:
        add(name, help, default=choices[0], choices=choices)

    add("profile", "Which of the recipe's `profiles` to apply.", default="cpu")
    add("build_dir", "What $build stands for in a recipe.", default="build")
    add("export_model", "Folder for the weights that validated best, ready for use.")
    choose("corpus_weights", "A weight is a corpus's repeats, or as in OpenNMT its share.", "repeats", "shares")
    choose("kernels", "Whether to use the plugin's CPU kernels where they apply.", "auto", "never")
    choose("valid_metric", "classifier: what picks the best weights.", "accuracy", "auc")
    add("rewards", "policy_gradient: a mapping from each reward's name to its weight and options.")
    add("samples", "policy_gradient: outputs drawn for each input.", type=int, default=8)
    choose("baseline", "policy_gradient: what is taken off a reward.", "none", "leave_one_out")
    add("kl_weight", "policy_gradient: cost of each nat of KL from the starting model.", type=float, default=0.0)
    add("likelihood_weight", "policy_gradient: weight of the likelihood loss.", type=float, default=0.0)
    add(
        "max_length", "policy_gradient: longest sample; other tasks: longest sentence. In tokens.", type=int, default=30
    )
    for name, option in options:
        add(name, option.help, type=type(option.default), default=option.default)
    parser.set_defaults(seed=1)
    return parser


@cache
def defaults() -> Mapping[str, Any]:
    """Return the value of each option that a recipe leaves out."""
    stock = vars(plugin_parser().parse_args(["-data", "{}"]))
    return stock | PAPERS | {key: default for key, (default, _, _) in BOTH_SIDES.items()}


def unusual(opt: Namespace, keys: Iterable[str]) -> dict[str, Any]:
    """Return those of the ``keys`` that are not at their defaults."""
    return {key: value for key in sorted(keys) if (value := getattr(opt, key, defaults()[key])) != defaults()[key]}


def model_options(architecture: Mapping[str, Any], **training: Any) -> Namespace:
    """Return the full set of options that OpenNMT's builders expect. There is no dropout unless ``training`` has it."""
    opt = Namespace(**{**defaults(), "dropout": [0.0], "attention_dropout": [0.0], **architecture, **training})
    ArgumentParser.update_model_opts(opt)
    opt.num_kv = opt.num_kv or int(opt.multiquery)
    return opt
