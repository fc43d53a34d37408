"""A task that trains a network with the plugin's trainer: build or resume the model, train it, export its best."""

import hashlib
import logging
from abc import abstractmethod
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar

import safetensors.torch
import torch
from onmt.utils.logging import init_logger, logger

from onmt_sarcasm.engines.allocator import keep_freed_memory
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.opennmt import storage
from onmt_sarcasm.opennmt.checkpoints import Saver
from onmt_sarcasm.opennmt.data import Corpora, Example, fingerprint
from onmt_sarcasm.opennmt.losses import Loss
from onmt_sarcasm.opennmt.options import FREE, PAPERS, RECORDED, TRAINING, Option, model_options, plugin_parser, unusual
from onmt_sarcasm.opennmt.processes import ProcessGroup, join_process_group
from onmt_sarcasm.opennmt.recipe import parse_recipe
from onmt_sarcasm.opennmt.resuming import resume_point
from onmt_sarcasm.opennmt.rules import Rule, training_rules
from onmt_sarcasm.opennmt.starting import check_vocabularies, new_words, trained_start
from onmt_sarcasm.opennmt.storage import Model, ModelConfig, Weights
from onmt_sarcasm.opennmt.task import Task
from onmt_sarcasm.opennmt.trainer import PluginTrainer
from onmt_sarcasm.opennmt.transforms import tokenizer_settings

_OF_TRAINING = ("dropout", "attention_dropout", "freeze_word_vecs_enc", "freeze_word_vecs_dec")


class NetworkTask(Task):
    """A subclass names its model and its recipe's keys, and gives its examples and its loss.

    ``architecture`` names the options that ``model`` reads, which are stored with the weights. ``options`` are the
    task's own, and ``recorded`` names others that a checkpoint records. Those of ``variable_architecture`` and
    ``honours`` are stored and recorded only where they are not the default. ``defaults`` replace the plugin's.
    """

    model: ClassVar[type[Model]]
    architecture: ClassVar[tuple[str, ...]]
    variable_architecture: ClassVar[tuple[str, ...]] = ()
    options: ClassVar[Mapping[str, Option]] = {}
    recorded: ClassVar[tuple[str, ...]] = ()
    honours: ClassVar[tuple[str, ...]] = ()
    defaults: ClassVar[Mapping[str, Any]] = {}

    def __init__(self, argv: Sequence[str]) -> None:
        self.opt = parse_recipe(argv, self.keys(), self.options, self.defaults)
        self._enforce(self.rules())

    @classmethod
    def keys(cls) -> set[str]:
        """Return the keys that a recipe of this task may set."""
        return {*TRAINING, *cls.architecture, *cls.variable_architecture, *cls.options, *cls.recorded, *cls.honours}

    @classmethod
    def help(cls) -> str:
        return plugin_parser(options=cls.options.items()).format_help()

    def rules(self) -> Iterator[Rule]:
        yield from training_rules(self.opt, self.options)

    def model_rules(self, model: Namespace) -> Iterator[Rule]:
        """``model`` holds the options of the network itself, which may come from ``train_from``."""
        yield from ()

    def corpora(self, model_config: ModelConfig) -> Corpora:
        return Corpora(self.opt.data, weights_are_shares=self.opt.corpus_weights == "shares")

    @abstractmethod
    def examples(self, corpora: Corpora) -> tuple[list[Example], list[Example]]:
        """Return the training and the validation examples."""

    @abstractmethod
    def loss(self, model: Any, steps_done: Callable[[], int], rebuild: Callable[[], Any]) -> Loss:
        """``rebuild`` returns another model with the weights that the run started from."""

    def model_class(self, model_config: ModelConfig, device: torch.device) -> type[Model]:
        return self.model

    def initialise(self, model: Any, examples: Sequence[Example]) -> None:
        """Set a new model's weights, if the task has a way to beyond ``param_init``."""

    def settings(self) -> dict[str, Any]:
        """Return the recipe's settings that affect the weights, but for the architecture."""
        always = {*RECORDED, *self.options, *self.recorded}
        others = self.keys() - always - FREE - {*self.architecture, *self.variable_architecture, *PAPERS}
        changed = unusual(self.opt, others).items()
        recorded = {key: getattr(self.opt, key) for key in sorted(always)}
        recorded |= {"bucket_size": self.opt.bucket_size} if "bucket_size" in self.opt.stated else {}
        return recorded | {key: value for key, value in changed if value != self.defaults.get(key)}

    def tokenizer(self) -> dict[str, Any]:
        """Return the tokenizer that the recipe names: that of its first corpus to have one."""
        lists = (corpus.get("transforms", self.opt.transforms) for corpus in self.opt.data.values())
        return next(filter(None, (tokenizer_settings(self.opt, names) for names in lists)), {})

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
        model_config, start = self.starting_point()
        if opt.decay_method.startswith("noam") and "hidden_size" not in opt.stated:  # Its rate depends on the width.
            opt.hidden_size = model_options(model_config.architecture).enc_hid_size
        train_set, valid_set = self.examples(self.corpora(model_config))
        check_vocabularies(opt, model_config, train_set)
        words = " ".join(model_config.words + (model_config.source_words or []))
        settings = self.settings() | model_config.architecture
        settings |= {
            "data": fingerprint(train_set + valid_set),
            "vocabulary": hashlib.sha256(words.encode()).hexdigest(),
            "starting_weights": start and hashlib.sha256(safetensors.torch.save(start)).hexdigest(),
            "accum_count": [opt.accum_count[0] * process_group.size],
        }
        resumed = resume_point(opt, settings, process_group)

        def build() -> Model:
            return self.build_model(model_config, start, device)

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

    def build_model(self, model_config: ModelConfig, start: Weights | None, device: torch.device) -> Model:
        opt = self.opt
        kind = self.model_class(model_config, device)
        model = model_config.build(kind, **{key: getattr(opt, key) for key in _OF_TRAINING})
        if start:
            storage.set_weights(model, start, Path(opt.train_from))
        elif opt.param_init:
            for parameter in model.parameters():
                torch.nn.init.uniform_(parameter, -opt.param_init, opt.param_init)
        return model.to(device)

    def starting_point(self) -> tuple[ModelConfig, Weights | None]:
        """Return the model to build, and the weights that a fine-tuning run starts from."""
        opt, weights = self.opt, None
        if opt.train_from and opt.reset_optim == "all":
            config, weights = trained_start(opt, self.model.kind, {*self.architecture, *self.variable_architecture})
        else:
            architecture = {key: getattr(opt, key) for key in self.architecture}
            config = ModelConfig(
                self.model.kind, architecture | unusual(opt, self.variable_architecture), *new_words(opt)
            )
        self._enforce(self.model_rules(model_options(config.architecture)))
        return replace(config, tokenizer=self.tokenizer() or config.tokenizer), weights

    def _enforce(self, rules: Iterable[Rule]) -> None:
        for holds, rule in rules:
            if not holds:
                raise SarcasmError(f"{rule}. Correct {self.opt.config or 'the command line'}.")
