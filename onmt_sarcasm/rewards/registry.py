"""Finding the rewards that a recipe names: ours, a third party's entry point, or "module:function"."""

import inspect
import pkgutil
from collections.abc import Callable
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from onmt_sarcasm.errors import SarcasmError, suggest
from onmt_sarcasm.io.files import sha256
from onmt_sarcasm.rewards import Reward

ENTRY_POINTS = "onmt_sarcasm.rewards"
_VALIDATES = "only_validates"
_BUILT_IN = {
    "sarcasm": "onmt_sarcasm.rewards.learned:sarcasm",
    "fluency": "onmt_sarcasm.rewards.learned:classifier",
    "language_model": "onmt_sarcasm.rewards.language_model:language_model",
    "keywords": "onmt_sarcasm.rewards.lexical:keywords_kept",
    "additions": "onmt_sarcasm.rewards.lexical:additions",
    "repetition": "onmt_sarcasm.rewards.lexical:repetition",
    "variety": "onmt_sarcasm.rewards.lexical:variety",
}


def load_rewards(section: dict[str, Any]) -> dict[str, tuple[float, Reward]]:
    """Return each reward of a recipe's ``rewards`` section by name, with its weight."""
    rewards = {}
    for name, entry in section.items():
        options = dict(entry) if isinstance(entry, dict) else {"weight": entry}
        weight = options.pop("weight", 1.0)
        options.pop(_VALIDATES, None)
        if not isinstance(weight, int | float):
            raise SarcasmError(f"the weight of reward '{name}' is {weight!r}. Give a number, such as 0.5.")
        # An entry whose key names no reward is a label, so that one reward can serve twice.
        labelled = ":" not in str(name) and name not in _targets()
        factory: Callable[..., Any] = _factory(str(options.pop("reward", name) if labelled else name))
        signature = inspect.signature(factory)
        if list(signature.parameters)[:2] == ["inputs", "outputs"]:  # It is the reward itself.
            factory, signature = partial(partial, factory), inspect.signature(partial(factory, (), ()))
        try:
            signature.bind(**options)
        except TypeError as error:
            valid = ["weight", *signature.parameters]
            hint = "".join(suggest(key, valid) for key in options if key not in valid)
            hint += " A function that is the reward itself names its parameters inputs and outputs." * (
                ":" in str(name)
            )
            raise SarcasmError(f"reward '{name}': {error}.{hint} Its options are: {', '.join(valid)}.") from None
        rewards[name] = (float(weight), factory(**options))
    return rewards


def trained_on(section: dict[str, Any]) -> list[str]:
    """Name the rewards that give gradients. The others only help to pick the best weights."""
    return [name for name, entry in section.items() if not (isinstance(entry, dict) and entry.get(_VALIDATES))]


def identify(section: dict[str, Any]) -> dict[str, Any]:
    """Return the section with each ``model`` folder replaced by the hash of its weights."""
    identity = dict(section)
    for name, entry in section.items():
        if isinstance(entry, dict) and (weights := Path(str(entry.get("model")), "model.safetensors")).is_file():
            identity[name] = entry | {"model": sha256(weights)}
    return identity


def _targets() -> dict[str, str]:
    return {point.name: point.value for point in entry_points(group=ENTRY_POINTS)} | _BUILT_IN


def _factory(name: str) -> Callable[..., Reward]:
    targets = _targets()
    if name not in targets and ":" not in name:
        raise SarcasmError(
            f"there is no reward '{name}'.{suggest(name, targets)} Choose from {', '.join(targets)}, "
            "or name your own as module:function."
        )
    try:
        return pkgutil.resolve_name(targets.get(name, name))
    except (ImportError, AttributeError, ValueError) as error:
        raise SarcasmError(f"cannot load reward '{name}': {error}. Install its module or set PYTHONPATH.") from None
