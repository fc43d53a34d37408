"""Getting each public data file, pinned by commit and hash, from a mirror or from its repository."""

import csv
import os
import shutil
import urllib.parse
import urllib.request
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException
from pathlib import Path

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io import checkout
from onmt_sarcasm.io.files import atomic_file, sha256

MIRROR_VARIABLE = "ONMT_SARCASM_DATA"
GITHUB = "https://raw.githubusercontent.com"
DOWNLOADS = checkout.BUILD / "data"
# The Makefile's default too, so that a command run by hand reads the same files as its target.
_SIBLING_MIRROR = checkout.ROOT.parent / "shared" / "data"


@dataclass(frozen=True)
class Source:
    name: str
    repo: str
    commit: str
    path: str
    sha256: str


@cache
def sources() -> dict[str, Source]:
    with Path(__file__).with_name("sources.tsv").open(encoding="utf-8", newline="") as file:
        return {row["name"]: Source(**row) for row in csv.DictReader(file, delimiter="\t")}


def fetch(name: str) -> Path:
    """Return the checked file of a source, from the mirror if there is one, or else downloaded once."""
    source = sources()[name]
    if mirror := os.environ.get(MIRROR_VARIABLE):
        return from_mirror(source, Path(mirror))
    if (_SIBLING_MIRROR / source.repo).is_dir():
        return from_mirror(source, _SIBLING_MIRROR)
    return download(source, DOWNLOADS, GITHUB)


def from_mirror(source: Source, mirror: Path) -> Path:
    path = mirror / source.repo / source.path
    cure = f"Copy it from github.com/{source.repo} at {source.commit[:7]}, or unset {MIRROR_VARIABLE} to download it."
    if not path.is_file():
        raise SarcasmError(f"the data mirror lacks {path}. {cure}")
    if sha256(path) != source.sha256:
        raise SarcasmError(f"{path} has the wrong SHA-256 hash, so it is changed or damaged. {cure}")
    return path


def download(source: Source, folder: Path, server: str) -> Path:
    path = folder / source.repo / source.path
    if path.is_file() and sha256(path) == source.sha256:
        return path
    url = f"{server}/{source.repo}/{source.commit}/{urllib.parse.quote(source.path)}"
    cure = f"Try again, or set {MIRROR_VARIABLE} to a folder that holds {source.repo}/{source.path}."
    with atomic_file(path) as temporary, temporary.open("wb") as file:
        try:
            with urllib.request.urlopen(url, timeout=60) as response:
                shutil.copyfileobj(response, file)
        except (OSError, HTTPException) as error:
            raise SarcasmError(f"could not download {url}: {error}. {cure}") from None
        file.flush()
        if sha256(temporary) != source.sha256:
            raise SarcasmError(f"{url} arrived with the wrong SHA-256 hash. {cure}")
    return path
