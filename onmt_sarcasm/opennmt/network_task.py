"""A task that trains a network with the plugin's trainer: build or resume the model, train it, export its best."""

import hashlib
import logging
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar

import safetensors.torch
import torch
from onmt.utils.logging import init_logger, logger
from torch import Tensor

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.vocabulary import read_vocabulary
from onmt_sarcasm.opennmt import storage
from onmt_sarcasm.opennmt.allocator import keep_freed_memory
from onmt_sarcasm.opennmt.checkpoints import Saver, read_checkpoint
from onmt_sarcasm.opennmt.data import Example, fingerprint
from onmt_sarcasm.opennmt.losses import Loss
from onmt_sarcasm.opennmt.options import FIXED, FREE, TRAINING, Option, plugin_parser
from onmt_sarcasm.opennmt.processes import ProcessGroup, join_process_group
from onmt_sarcasm.opennmt.recipe import Rule, common_rules, parse_recipe
from onmt_sarcasm.opennmt.resuming import resume_point
from onmt_sarcasm.opennmt.storage import Model, ModelConfig
from onmt_sarcasm.opennmt.task import Task
from onmt_sarcasm.opennmt.trainer import PluginTrainer
from onmt_sarcasm.opennmt.vocab import SPECIALS

Weights = dict[str, Tensor]


class NetworkTask(Task):
    """A subclass names its model and its recipe's keys, and gives its examples and its loss.

    ``architecture`` names the options that ``model`` reads, which are stored with the weights. ``options`` are the
    task's own, and ``honours`` names any others that it uses beside those of training.
    """

    model: ClassVar[type[Model]]
    architecture: ClassVar[tuple[str, ...]]
    options: ClassVar[Mapping[str, Option]] = {}
    honours: ClassVar[tuple[str, ...]] = ()

    def __init__(self, argv: Sequence[str]) -> None:
        self.opt = parse_recipe(argv, self.keys(), self.options)
        for holds, rule in self.rules():
            if not holds:
                raise SarcasmError(f"{rule}. Correct {self.opt.config or 'the command line'}.")

    @classmethod
    def keys(cls) -> set[str]:
        """Return the keys that a recipe of this task may set."""
        return {*TRAINING, *cls.architecture, *cls.options, *cls.honours}

    @classmethod
    def help(cls) -> str:
        return plugin_parser(options=cls.options.items()).format_help()

    def rules(self) -> list[Rule]:
        return common_rules(self.opt, self.options)

    @abstractmethod
    def examples(self) -> tuple[list[Example], list[Example]]:
        """Return the training and the validation examples."""

    @abstractmethod
    def loss(self, model: Any, steps_done: Callable[[], int], rebuild: Callable[[], Any]) -> Loss:
        """``rebuild`` returns another model with the weights that the run started from."""

    def initialise(self, model: Any, examples: Sequence[Example]) -> None:
        """Set a new model's weights from the training examples, if the task has a way to."""

    def settings(self) -> dict[str, Any]:
        """Return the recipe's settings that affect the weights."""
        return {key: getattr(self.opt, key) for key in sorted(self.keys() - FREE - set(FIXED))}

    def train(self) -> None:
        keep_freed_memory()
        with join_process_group(self.opt.gpu_ranks) as process_group:
            main = process_group.is_main
            init_logger(self.opt.log_file if main else None, log_level=logging.INFO if main else logging.ERROR)
            self._train(process_group)

    def _train(self, process_group: ProcessGroup) -> None:
        opt, device = self.opt, process_group.device
        if exports := opt.export_model and process_group.is_main:
            storage.check_export_folder(Path(opt.export_model))
        train_set, valid_set = self.examples()
        model_config, start = self.starting_point()
        settings = self.settings() | model_config.architecture
        settings |= {
            "data": fingerprint(train_set + valid_set),
            "vocabulary": hashlib.sha256(" ".join(model_config.words).encode()).hexdigest(),
            "starting_weights": start and hashlib.sha256(safetensors.torch.save(start)).hexdigest(),
            "accum_count": [opt.accum_count[0] * process_group.size],
        }
        resumed = resume_point(opt, settings, process_group)

        def build() -> Model:
            return self.build_model(model_config, start).to(device)

        torch.manual_seed(opt.seed)
        model = build()
        if not start and not resumed:
            self.initialise(model, train_set)
        loss = self.loss(model, lambda: trainer.steps_done, build)
        saver = Saver(Path(opt.save_model), opt.keep_checkpoint, model_config, settings)
        trainer: PluginTrainer = PluginTrainer(opt, model, loss, saver, resumed, process_group)
        best = trainer.fit(train_set, valid_set)

        if exports:
            record = {
                "settings": settings,
                "steps": trainer.steps_done,
                "seconds": round(trainer.seconds),
                "best_step": best.step,
                "validation": best.figures,
                "device": device.type,
                "processes": process_group.size,
                "versions": {name: version(name) for name in ("onmt-sarcasm", "OpenNMT-py", "torch")},
            }
            storage.export(Path(opt.export_model), model_config, best.weights, record)
            logger.info("Exported the weights of step %d to %s", best.step, opt.export_model)

    def build_model(self, model_config: ModelConfig, start: Weights | None) -> Model:
        opt = self.opt
        model = model_config.build(self.model, opt.dropout[0])
        if start:
            storage.set_weights(model, start, Path(opt.train_from))
        elif opt.param_init:
            for parameter in model.parameters():
                torch.nn.init.uniform_(parameter, -opt.param_init, opt.param_init)
        return model

    def starting_point(self) -> tuple[ModelConfig, Weights | None]:
        """Return the model to build, and the weights that a fine-tuning run starts from."""
        opt, kind = self.opt, self.model.kind
        counted = read_vocabulary(Path(opt.src_vocab), opt.src_words_min_frequency)
        words = [word for word in counted if word not in SPECIALS]
        origin = Path(opt.train_from)
        if opt.train_from and not origin.exists():
            raise SarcasmError(f"train_from {origin} is missing. Train that model first, or correct the path.")
        if not opt.train_from or opt.reset_optim == "none":
            architecture = {key: getattr(opt, key) for key in self.architecture}
            return ModelConfig(kind, architecture, words[: opt.src_vocab_size]), None

        if origin.is_dir():
            model_config, weights = storage.read_export(origin)
        else:
            checkpoint = read_checkpoint(origin)
            model_config, weights = checkpoint.model_config, checkpoint.weights
        if model_config.kind != kind:
            raise SarcasmError(f"{origin} is a {model_config.kind} model, and {opt.model_task} needs a {kind} model.")
        if (
            model_config.words
            != words[: opt.src_vocab_size if "src_vocab_size" in opt.stated else len(model_config.words)]
        ):
            raise SarcasmError(
                f"the vocabulary of {origin} does not match {opt.src_vocab}. "
                "Set src_vocab and src_vocab_size as that model's recipe did, or train it again."
            )
        for key, value in model_config.architecture.items():
            if key in opt.stated and getattr(opt, key) != value:
                raise SarcasmError(f"{key}: {getattr(opt, key)} would be ignored, as {origin} has {value}. Remove it.")
        return model_config, weights
