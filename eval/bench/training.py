"""Steps of the paper's network, by our trainer and by OpenNMT's, from the same weights on the same batches."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from onmt.utils import Statistics

from eval.bench.race import Turns, Work, compare, race
from eval.bench.stock import Stock, operations
from onmt_sarcasm.engines.allocator import keep_freed_memory
from onmt_sarcasm.opennmt.batching import batches
from onmt_sarcasm.opennmt.checkpoints import Saver
from onmt_sarcasm.opennmt.data import Example
from onmt_sarcasm.opennmt.losses import LikelihoodLoss
from onmt_sarcasm.opennmt.processes import ProcessGroup
from onmt_sarcasm.opennmt.tasks import LikelihoodTask
from onmt_sarcasm.opennmt.trainer import PluginTrainer

RECIPE = Path(__file__).with_name("training.yaml")
# Each profile's steps in a turn, and its rounds.
_LENGTHS = {"cpu": (8, 7), "paper": (2, 5)}
_PLAIN = ("-kernels", "never")
_TRANSFORMER = (
    *("-encoder_type", "transformer", "-decoder_type", "transformer", "-layers", "2", "-heads", "4"),
    *("-transformer_ff", "768", "-position_encoding", "-attention_dropout", "0.2"),
)


class Setting:
    """A profile's new model, and the `cpu` profile's data, which differs from no other's but for its folder."""

    def __init__(self, build: Path, profile: str, flags: Sequence[str] = ()) -> None:
        task = _task(build, profile, flags)
        self.opt = task.opt
        self.model_config, _ = task.starting_point()
        torch.manual_seed(self.opt.seed)
        self.model = task.build_model(self.model_config, None, torch.device("cpu"))
        examples, _ = task.examples(_task(build, "cpu").corpora(self.model_config))
        self._batches = batches(examples, self.opt.batch_size, self.opt.seed)

    def groups(self, steps: int) -> Iterator[tuple[list[list[Example]], Work]]:
        while group := list(islice(self._batches, steps)):
            read = sum(len(example.source) for batch in group for example in batch)
            written = sum(len(example.target) + 1 for batch in group for example in batch)
            # Each product is made once going forward and twice going back.
            yield group, Work(written, 3 * operations(self.model, read, written))


def _task(build: Path, profile: str, flags: Sequence[str] = ()) -> LikelihoodTask:
    return LikelihoodTask(["-config", str(RECIPE), "-profile", profile, "-build_dir", str(build), *flags])


def _train(step: Callable[..., None], group: Sequence[Any], size: int, work: Work) -> Work:
    for batch in group:
        step([batch], size, Statistics(), Statistics())
    return work


def ours(build: Path, profile: str, steps: int, flags: Sequence[str] = ()) -> Turns:
    keep_freed_memory()
    setting = Setting(build, profile, flags)
    saver = Saver(Path(setting.opt.save_model), 1, setting.model_config, {})
    trainer = PluginTrainer(setting.opt, setting.model, LikelihoodLoss(setting.model), saver, None, ProcessGroup())
    for group, work in setting.groups(steps):
        yield partial(_train, trainer._gradient_accumulation, group, setting.opt.batch_size, work)


def stock(build: Path, profile: str, steps: int, our_allocator: bool, flags: Sequence[str] = ()) -> Turns:
    """Its tensors are made off the clock, as if by its loader's workers. Ours are made on it."""
    if our_allocator:
        keep_freed_memory()
    setting = Setting(build, profile, flags)
    peer = Stock(setting.model, setting.model_config.architecture, setting.opt.dropout[0])
    trainer, setting.model = peer.trainer(setting.opt), peer.model
    for group, work in setting.groups(steps):
        yield partial(_train, trainer._gradient_accumulation, [*map(peer.batch, group)], setting.opt.batch_size, work)


def measure(build: Path, peak: float) -> dict[str, Any]:
    found = {}
    for profile, (steps, rounds) in _LENGTHS.items():
        contenders = {
            "ours": partial(ours, build, profile, steps),
            "stock": partial(stock, build, profile, steps, False),
            "stock_tuned": partial(stock, build, profile, steps, True),
        }
        pairs = {"ratio": ("ours", "stock"), "ratio_to_tuned": ("ours", "stock_tuned")}
        if profile == "cpu":
            contenders["plain"] = partial(ours, build, profile, steps, _PLAIN)
            pairs["ratio_plain_to_tuned"] = ("plain", "stock_tuned")
        found[profile] = compare(race(contenders, rounds), "target tokens", peak, **pairs)
    contenders = {
        "plain": partial(ours, build, "cpu", 4, _TRANSFORMER),
        "stock_tuned": partial(stock, build, "cpu", 4, True, _TRANSFORMER),
    }
    found["transformer"] = compare(race(contenders, 5), "target tokens", peak, ratio=("plain", "stock_tuned"))
    return found
