"""The manifest of a stored model: versioned JSON, with the hash of each file beside it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import read_versioned_json, sha256, write_json


def write_manifest(path: Path, version: int, files: Iterable[str], **fields: Any) -> None:
    write_json(path, {"version": version, "sha256": {name: sha256(path.parent / name) for name in files}, **fields})


def read_manifest(path: Path, version: int, files: Iterable[str], cure: str) -> dict[str, Any]:
    """Return the manifest, once each of the ``files`` has matched its hash."""
    manifest = read_versioned_json(path, version, cure)
    hashes = manifest.get("sha256")
    for file in (path.parent / name for name in files):
        if not isinstance(hashes, dict) or file.name not in hashes:
            raise SarcasmError(f"{path} is damaged or is another kind of model's: it lacks {file.name}. {cure}")
        if not file.is_file():
            raise SarcasmError(f"{file} is missing. {cure}")
        if sha256(file) != hashes[file.name]:
            raise SarcasmError(f"{file} is damaged or is another model's: its hash differs from {path.name}'s. {cure}")
    return manifest


def export_folder(folder: Path, name: str) -> Path:
    """Return the folder itself if it is one model's export, and else the export of that name inside it."""
    return folder if (folder / "config.json").exists() else folder / name
