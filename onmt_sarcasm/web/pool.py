"""A server's systems. Each is loaded when it is first wanted, and holds up only those who want it."""

import importlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from onmt_sarcasm import systems
from onmt_sarcasm.base import System
from onmt_sarcasm.engines.threads import while_wanted
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io import checkout
from onmt_sarcasm.io.result import Result

# A system that takes one caller at a time does so many texts, and then lets another caller in.
_TEXTS_A_TURN = 8

T = TypeVar("T")


class Pool:
    """``model`` goes to the systems whose weights it holds, or else to the chat systems, as ``chat`` does."""

    def __init__(self, default: str | None = None, model: str | None = None, decline: bool = True, **chat: Any) -> None:
        self.default, self.decline = systems.chosen(default, chat.get("base_url")), decline
        self._model, self._chat, self.remote = model, chat, chat.get("base_url") is not None
        self._fitted = [] if model is None or self.remote else _fitted(Path(model))
        if model is not None and not self._fitted and self.default not in systems.CHAT and not self.remote:
            raise SarcasmError(
                f"{model} holds no system's weights. Name a folder made by `finetune`, or build/PROFILE/model. "
                "For a chat model, add --base-url or --system few_shot."
            )
        self._loaded: dict[str, System] = {}
        self._locks: defaultdict[str, Lock] = defaultdict(Lock)
        # Heavy libraries break when two threads import them at once.
        self._importing = Lock()

    def describe(self, name: str) -> dict[str, Any]:
        entry = systems.find(name, self.remote)
        untrained = name in systems.UNSHIPPED and name not in self._fitted and not (checkout.TRAINED / name).is_dir()
        missing = entry.missing()
        can = [] if missing or untrained else list(entry.can)
        return {"name": name, "summary": entry.summary, "missing": missing, "can": can}

    def get(self, name: str) -> System:
        if name not in self._loaded:
            entry = systems.find(name, self.remote)
            with self._locks[name]:
                if name not in self._loaded:
                    if entry.needs and not entry.missing():
                        with self._importing:
                            for module in (*entry.needs, entry.target.partition(":")[0]):
                                importlib.import_module(module)
                    self._loaded[name] = systems.load(name, decline=self.decline, **self._options(name))
        return self._loaded[name]

    def run(self, name: str, work: Callable[[System, Sequence[T]], list[Result]], items: Sequence[T]) -> list[Result]:
        system = self.get(name)
        if system._thread_safe:
            return work(system, items)
        results = []
        for start in while_wanted(range(0, len(items), _TEXTS_A_TURN)):
            with self._locks[name]:
                results += work(system, items[start : start + _TEXTS_A_TURN])
        return results

    def _options(self, name: str) -> dict[str, Any]:
        if name in systems.CHAT:
            return {"model": None if self._fitted else self._model, **self._chat}
        return {"model": self._model} if name in self._fitted else {}


def _fitted(folder: Path) -> list[str]:
    """Return the systems whose weights a folder holds."""
    return [name for name, entry in systems.registry().items() if any((folder / own).exists() for own in entry.marks)]
