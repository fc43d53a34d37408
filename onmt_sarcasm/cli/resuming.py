"""What a stopped run and its resumption must have in common."""

import argparse
from collections.abc import Collection
from pathlib import Path
from typing import Any

from onmt_sarcasm.io.files import sha256

_WEIGHTS = Path(__file__).parents[1] / "weights"
_ALWAYS_FREE = ("run", "resume", "output", "input", "file", "text")


def settings(args: argparse.Namespace, source: Path | None, free: Collection[str] = ()) -> dict[str, Any]:
    """``free`` names the flags that change no result. An input that is no file is compared text by text instead."""
    flags = {
        f"--{name.replace('_', '-')}": value for name, value in vars(args).items() if name not in (*_ALWAYS_FREE, *free)
    }
    folders = [_WEIGHTS, *(Path(own) for name in ("model", "prompts") if (own := getattr(args, name, None)))]
    # A stored model's manifest holds the hashes of its weights.
    described = (
        path for folder in folders for pattern in ("*", "*/*", "*/*/*") for path in sorted(folder.glob(pattern))
    )
    return {
        "the command": flags.pop("--command"),
        "the input": sha256(source) if source and source.is_file() else None,
        "the model": [sha256(path) for path in described if path.suffix in (".json", ".toml") and path.is_file()],
        **flags,
    }
