"""What a stopped run and its resumption must have in common."""

import argparse
import hashlib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from onmt_sarcasm.io.files import sha256

_WEIGHTS = Path(__file__).parents[1] / "weights"
_OF_MODELS = (".json", ".safetensors", ".bin", ".onnx", ".toml")
_ALWAYS_FREE = ("run", "resume", "output", "input", "file", "text")


def settings(args: argparse.Namespace, source: Path | None, free: Collection[str] = ()) -> dict[str, Any]:
    """``free`` names the flags that change no result. An input that is no file is compared text by text instead."""
    flags = {
        f"--{name.replace('_', '-')}": value for name, value in vars(args).items() if name not in (*_ALWAYS_FREE, *free)
    }
    if url := flags.get("--base-url"):  # It can hold a password.
        flags["--base-url"] = hashlib.sha256(url.encode()).hexdigest()[:12]
    own = [Path(folder).expanduser() for name in ("model", "prompts") if (folder := getattr(args, name, None))]
    # The shipped manifests hold their weights' hashes. Another folder may have none.
    manifests = [sha256(path) for path in sorted(_WEIGHTS.rglob("*.json"))]
    files = [path for folder in own for pattern in ("*", "*/*") for path in sorted(folder.glob(pattern))]
    stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files if path.suffix in _OF_MODELS]
    return {
        "the command": flags.pop("--command"),
        "the input": sha256(source) if source and source.is_file() else None,
        "the model": [manifests, stamps],
        **flags,
    }
