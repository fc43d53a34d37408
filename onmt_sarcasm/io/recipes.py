"""Reading a recipe: YAML with optional ``profiles``, in which no key is ignored in silence."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from onmt_sarcasm.errors import SarcasmError, suggest
from onmt_sarcasm.io.reading import read_lines

DEFAULT_PROFILE = "cpu"
_EXAMPLES = "See recipes/ for examples."


class Schema(BaseModel):
    """The base of a recipe's typed keys."""

    model_config = ConfigDict(extra="forbid", frozen=True)


S = TypeVar("S", bound=Schema)


class _NoRepeats(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for key, _ in node.value:
            if keys.count(key.value) > 1:
                raise yaml.YAMLError(f"'{key.value}' is set twice, first on line {key.start_mark.line + 1}")
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        config = yaml.load("\n".join(read_lines(path)), _NoRepeats)
    except yaml.YAMLError as error:
        raise SarcasmError(f"{path} is not valid YAML. Correct this:\n{error}") from None
    if not isinstance(config, dict):
        raise SarcasmError(f"{path} holds no `key: value` lines. {_EXAMPLES}")
    return config


def mapping(value: Any, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise SarcasmError(f"{what} must hold indented `name: value` lines. {_EXAMPLES}")
    return value


def check_keys(keys: Iterable[Any], valid: Iterable[str], where: str) -> None:
    valid = sorted(valid)
    for key in keys:
        if key not in valid:
            cure = suggest(str(key), valid) or (f" Use: {', '.join(valid)}." if len(valid) < 12 else " Remove it.")
            raise SarcasmError(f"unknown key '{key}' in {where}.{cure}")


def apply_profile(config: dict[str, Any], profile: str, where: str) -> tuple[dict[str, Any], list[str]]:
    """Return the settings, with the profile's in place of the common ones, and the keys that any profile sets."""
    common = dict(config)
    profiles = mapping(common.pop("profiles", {}), f"profiles in {where}")
    profiles = {name: mapping(own or {}, f"profile {name} in {where}") for name, own in profiles.items()}
    if profiles and profile not in profiles:
        raise SarcasmError(f"{where} has no profile '{profile}'. Choose from: {', '.join(map(str, profiles))}.")
    return common | profiles.get(profile, {}), [*common, *(key for own in profiles.values() for key in own)]


def load_recipe(schema: type[S], path: Path, profile: str = DEFAULT_PROFILE, **overrides: Any) -> S:
    """Return the file's settings under that profile, and then any ``overrides`` that are not None."""
    settings, keys = apply_profile(read_yaml(path), profile, str(path))
    check_keys(keys, schema.model_fields, str(path))
    try:
        return schema.model_validate(settings | {key: value for key, value in overrides.items() if value is not None})
    except ValidationError as error:
        problems = "; ".join(map(_problem, error.errors()))
        raise SarcasmError(f"{path} needs correcting ({problems}). {_EXAMPLES}") from None


def _problem(error: Mapping[str, Any]) -> str:
    key = ".".join(map(str, error["loc"]))
    return f"it does not set {key}" if error["type"] == "missing" else f"{key} is {error['input']!r}: {error['msg']}"
