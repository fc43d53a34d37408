"""What a build was made from: stamps that tell make when arguments change, and the record of a whole run."""

import json
import platform
import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import distributions
from pathlib import Path

from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.files import sha256, write_json, write_text
from onmt_sarcasm.training.corpora.sources import sources

_RECORDED = ("corpora/*", "gazetteer/*", "{0}/data/*", "{0}/model/*", "{0}/model/*/*", "{0}/results/**/*")


def stamp(path: Path, arguments: Sequence[str]) -> None:
    """Write the arguments, each file among them as its hash, but leave the stamp alone if they are the same."""
    text = json.dumps([sha256(Path(item)) if Path(item).is_file() else item for item in arguments])
    if not path.is_file() or path.read_text(encoding="utf-8") != text:
        write_text(path, text)


def record(path: Path) -> None:
    """Write the seeds, versions, hashes and times of the profile whose folder holds ``path``."""
    profile, build = path.parent, path.parent.parent
    configs = sorted(profile.glob("model/*/config.json"))
    files = sorted(file for pattern in _RECORDED for file in build.glob(pattern.format(profile.name)))
    write_json(
        path,
        {
            "version": 1,
            "profile": profile.name,
            "finished": datetime.now(UTC).isoformat(timespec="seconds"),
            "platform": f"Python {platform.python_version()} on {platform.system()} {platform.machine()}",
            "packages": dict(sorted((package.name, package.version) for package in distributions())),
            "sources": {name: source.sha256 for name, source in sources().items()},
            "models": {file.parent.name: json.loads(file.read_bytes())["training"] for file in configs},
            "files": {file.relative_to(build).as_posix(): sha256(file) for file in files if file.is_file()},
        },
    )


def main() -> None:
    command, path, *arguments = sys.argv[1:]
    if command == "stamp":
        stamp(Path(path), arguments)
    else:
        record(Path(path))


if __name__ == "__main__":
    sys.exit(run_command(main))
