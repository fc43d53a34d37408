"""A stored model, and the two things that it does: write drafts, and answer a question in one word."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from threading import Lock
from typing import Any, NamedTuple

from onmt_sarcasm.engines.embedded.network import DECODER, EMBEDDINGS, ENCODER, ROOT, Network, Tree
from onmt_sarcasm.engines.embedded.search import sample
from onmt_sarcasm.engines.embedded.vocabulary import END, NO, START, YES, Vocabulary
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import read_versioned_json
from onmt_sarcasm.io.manifest import read_manifest

VERSION = 3
MANIFEST = "rewriter.json"
PIECES = "spiece.model"
FILES = (DECODER, ENCODER, *EMBEDDINGS, PIECES)
SHIPPED = Path(__file__).parents[2] / "weights" / "rewriter"
CURE = "Name a folder made by `finetune` or `make rewriter`, or reinstall onmt-sarcasm to restore the shipped model."
# Attention is quadratic in length, so a question reads no further.
LONGEST_SOURCE = 256

_EXTRA_PIECES = 24
# The log-probability of an answer that is not among the decoder's likeliest pieces.
_UNLISTED = -16.0


class Draft(NamedTuple):
    """An output, with the mean log-probability of its word pieces."""

    text: str
    tag: str
    likelihood: float = 0.0


def checked_manifest(folder: Path) -> dict[str, Any]:
    """Version 1 gives the files' sizes, and no hashes."""
    if not (folder / MANIFEST).exists() and [*folder.glob("config.json"), *folder.glob("*/config.json")]:
        raise SarcasmError(
            f"{folder} holds a model of onmt_train's, which the system 'rewriter' cannot run. "
            "Add --system sg_normal to run a sequence-to-sequence export, or name the system that it was trained for."
        )
    manifest = read_versioned_json(folder / MANIFEST, VERSION, CURE)
    if manifest["version"] > 1:
        read_manifest(folder / MANIFEST, VERSION, FILES, CURE)
    for name, size in manifest.get("bytes", {}).items():
        if not (folder / name).is_file() or (folder / name).stat().st_size != size:
            raise SarcasmError(f"{folder / name} is missing or damaged. {CURE}")
    return manifest


class Model:
    def __init__(self, folder: Path) -> None:
        self.manifest = checked_manifest(folder)
        try:
            self.vocabulary = Vocabulary((folder / PIECES).read_bytes())
            self._network = Network(folder)
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise SarcasmError(f"the model in {folder} could not be loaded ({error}). {CURE}") from None

    def draft(self, source: str, tags: Sequence[str], samples: int, rng: Random) -> list[Draft]:
        """Return each tag's greedy output, and what else ``samples`` random runs of it find."""
        pieces = self.vocabulary.encode(source)
        tree = Tree(self._network, [*pieces, END])
        root = tree.add(ROOT, START)
        openings = [tree.add(root, self.vocabulary.ids[tag]) for tag in tags]

        def allowed(piece: int) -> bool:
            return piece in self.vocabulary.words or (piece >= self.vocabulary.words.stop and piece in pieces)

        return [
            Draft(self.vocabulary.decode(found.pieces[:-1]), tags[found.opening], found.score / len(found.pieces))
            for found in sample(tree, openings, samples, rng, allowed, len(pieces) + _EXTRA_PIECES)
        ]

    def answers(self, source: str, tag: str, words: Sequence[str]) -> list[float]:
        """Return the log-probability of each word as the answer to the question that ``tag`` asks."""
        tree = Tree(self._network, [*self.vocabulary.encode(source)[:LONGEST_SOURCE], END])
        [scores] = tree.predict([tree.add(ROOT, START, self.vocabulary.ids[tag])])
        return [scores.get(self.vocabulary.encode(word)[0], _UNLISTED) for word in words]

    def log_odds(self, source: str, tag: str) -> float:
        yes, no = self.answers(source, tag, [YES, NO])
        return yes - no


_load = cache(Model)
_loading = Lock()


def shipped() -> Model:
    """Return the one copy of the shipped model, which every system and thread shares."""
    with _loading:
        return _load(SHIPPED)
