"""`make setup`'s downloads that are not on PyPI: spaCy's English tagger and WordNet.

Each comes from its makers if they can be reached, and otherwise from conda-forge or Debian, checked by hash.
"""

import hashlib
import io
import shutil
import sys
import sysconfig
import tarfile
import tempfile
import urllib.request
import zipfile
from collections.abc import Callable
from http.client import HTTPException
from importlib.util import find_spec
from pathlib import Path

from onmt_sarcasm.errors import SarcasmError, run_command
from onmt_sarcasm.io.files import atomic_folder, write_lines

_TAGGER_WHEEL = (
    "https://github.com/explosion/spacy-models/releases/download/"
    "en_core_web_sm-3.8.0/en_core_web_sm-3.8.0-py3-none-any.whl"
)
_TAGGER_WHEEL_SHA256 = "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85"
_TAGGER_CONDA = "https://conda.anaconda.org/conda-forge/noarch/spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda"
_TAGGER_CONDA_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
_WORDNET_ZIP = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
_WORDNET_ZIP_SHA256 = "cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59"
_WORDNET_DEB = "https://deb.debian.org/debian/pool/main/w/wordnet/wordnet-base_3.0-37_all.deb"
_WORDNET_DEB_SHA256 = "61060d960f9ada8fa120872312eccd3ecebfbab8c4579e4f5a74e1cf67620752"
_LEXICOGRAPHER_FILES = 45


def _get(url: str, sha256: str) -> bytes:
    with urllib.request.urlopen(url, timeout=60) as response:
        data: bytes = response.read()
    if hashlib.sha256(data).hexdigest() != sha256:
        raise OSError(f"{url} arrived with the wrong hash")
    return data


def _tagger_from_makers(scratch: Path) -> Path:
    zipfile.ZipFile(io.BytesIO(_get(_TAGGER_WHEEL, _TAGGER_WHEEL_SHA256))).extractall(scratch)
    return scratch / "en_core_web_sm"


def _tagger_from_conda(scratch: Path) -> Path:
    import zstandard

    package = zipfile.ZipFile(io.BytesIO(_get(_TAGGER_CONDA, _TAGGER_CONDA_SHA256)))
    payload = package.open(next(name for name in package.namelist() if name.startswith("pkg-")))
    with tarfile.open(fileobj=zstandard.ZstdDecompressor().stream_reader(payload), mode="r|") as archive:
        archive.extractall(scratch)
    return scratch / "site-packages" / "en_core_web_sm"


def _wordnet_from_makers(scratch: Path) -> Path:
    zipfile.ZipFile(io.BytesIO(_get(_WORDNET_ZIP, _WORDNET_ZIP_SHA256))).extractall(scratch)
    return scratch / "wordnet"


def _wordnet_from_debian(scratch: Path) -> Path:
    package = _get(_WORDNET_DEB, _WORDNET_DEB_SHA256)
    # A .deb is an ar archive whose last member, after a 60-byte header, holds the files.
    with tarfile.open(fileobj=io.BytesIO(package[package.index(b"data.tar.xz") + 60 :])) as archive:
        archive.extractall(scratch, [member for member in archive if member.isfile()])
    folder = scratch / "usr" / "share" / "wordnet"
    # NLTK opens two files that Debian leaves out. Antonyms need neither's content.
    write_lines(folder / "lexnames", (f"{i:02d}\tfile.{i}\t0" for i in range(_LEXICOGRAPHER_FILES)))
    (folder / "index.sense").touch()
    return folder


def _install(what: str, destination: Path, *routes: Callable[[Path], Path]) -> None:
    failures = []
    for route in routes:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                unpacked = route(Path(scratch))
            except (OSError, HTTPException, zipfile.BadZipFile) as error:
                failures.append(str(error))
                continue
            with atomic_folder(destination) as staged:
                shutil.copytree(unpacked, staged, dirs_exist_ok=True)
            return
    raise SarcasmError(f"could not download {what} ({'; '.join(failures)}). Check the network and run it again.")


def main() -> None:
    if find_spec("en_core_web_sm") is None:
        destination = Path(sysconfig.get_path("purelib"), "en_core_web_sm")
        _install("spaCy's en_core_web_sm", destination, _tagger_from_makers, _tagger_from_conda)
    wordnet = Path(sys.prefix, "nltk_data", "corpora", "wordnet")
    if not wordnet.is_dir():
        _install("WordNet", wordnet, _wordnet_from_makers, _wordnet_from_debian)


if __name__ == "__main__":
    sys.exit(run_command(main))
