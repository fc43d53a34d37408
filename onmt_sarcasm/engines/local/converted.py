"""The cache of converted models. Each is made once, whole or not at all, and checked whenever it is used."""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import atomic_folder
from onmt_sarcasm.io.manifest import read_manifest, write_manifest

VERSION = 1
VARIABLE = "ONMT_SARCASM_CACHE"
_MANIFEST = "converted.json"


def converted(name: str, identity: Any, convert: Callable[[Path], None]) -> Path:
    """Return the folder that ``convert`` fills. ``identity`` is JSON, and holds all that decides its contents."""
    cache = Path(os.environ.get(VARIABLE) or user_cache_path("onmt-sarcasm", appauthor=False))
    digest = hashlib.sha256(json.dumps([VERSION, identity], sort_keys=True).encode()).hexdigest()
    folder = cache / f"{Path(name).name}-{digest[:12]}"
    if _is_whole(folder):
        return folder
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not _is_whole(folder):  # Another process may have made it while this one waited.
                _make(folder, name, convert)
    except OSError as error:
        raise SarcasmError(
            f"could not convert {name} in {cache}: {error.strerror or error}. "
            f"Free some space there, or name another folder in {VARIABLE}."
        ) from None
    return folder


def _is_whole(folder: Path) -> bool:
    with suppress(SarcasmError):
        names = read_manifest(folder / _MANIFEST, VERSION, (), "").get("sha256")
        return bool(names and read_manifest(folder / _MANIFEST, VERSION, names, ""))
    return False


def _make(folder: Path, name: str, convert: Callable[[Path], None]) -> None:
    for left_by_a_kill in folder.parent.glob(f".{folder.name}.*.tmp"):
        shutil.rmtree(left_by_a_kill)
    print(f"Preparing {name} in {folder}. This is done once.", file=sys.stderr)
    with atomic_folder(folder) as staged:
        convert(staged)
        write_manifest(staged / _MANIFEST, VERSION, [path.name for path in staged.iterdir()], model=name)
