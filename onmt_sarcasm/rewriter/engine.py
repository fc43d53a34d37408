"""What the model is asked: to draft, to review a draft, and to name a grave subject."""

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sentencepiece import SentencePieceProcessor

from onmt_sarcasm.engines.embedded.network import DECODER, EMBEDDINGS, ENCODER, ROOT, Network, Tree
from onmt_sarcasm.engines.embedded.search import END, beam_search
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import read_versioned_json
from onmt_sarcasm.io.manifest import read_manifest
from onmt_sarcasm.rewriter.tags import FIT, GRAVE, HARMLESS, REVIEW, SUBJECT, TOKENS, under_review

VERSION = 2
MANIFEST = "rewriter.json"
PIECES = "spiece.model"
FILES = (DECODER, ENCODER, *EMBEDDINGS, PIECES)
CURE = "Name a folder made by `make rewriter`, or reinstall onmt-sarcasm to restore the shipped model."
WORKERS = min(4, os.cpu_count() or 1)

_START, _UNKNOWN = 0, 2


class Start(NamedTuple):
    """How an output begins: its tag, and any opening words."""

    tag: str
    opener: str = ""


class Draft(NamedTuple):
    """An output, with the mean log-probability of the word pieces that the model chose."""

    text: str
    tag: str
    likelihood: float = 0.0


def _check_files(folder: Path) -> None:
    """Version 1 of the manifest gives the files' sizes, and no hashes."""
    manifest = read_versioned_json(folder / MANIFEST, VERSION, CURE)
    if manifest["version"] > 1:
        read_manifest(folder / MANIFEST, VERSION, FILES, CURE)
    for name, size in manifest.get("bytes", {}).items():
        if not (folder / name).is_file() or (folder / name).stat().st_size != size:
            raise SarcasmError(f"{folder / name} is missing or damaged. {CURE}")


class Engine:
    def __init__(self, folder: Path) -> None:
        _check_files(folder)
        try:
            self._pieces = SentencePieceProcessor(model_proto=(folder / PIECES).read_bytes())
            self._network = Network(folder)
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise SarcasmError(f"the model in {folder} could not be loaded ({error}). {CURE}") from None
        # The model's vocabulary is the word pieces, and then the tags.
        self._tags = {tag: len(self._pieces) + i for i, tag in enumerate(TOKENS)}

    def can_spell(self, word: str) -> bool:
        return bool(self._pieces.decode(self._pieces.encode(word)) == word)

    def draft(self, text: str, starts: Sequence[Start], beam: int) -> list[Draft]:
        """Return the finished outputs of a beam search from each start."""
        source = [*self._pieces.encode(text), END]
        tree = Tree(self._network, source)
        root, openers = tree.add(ROOT, _START), [self._pieces.encode(start.opener) for start in starts]
        nodes = [tree.add(root, self._tags[start.tag], *opener) for start, opener in zip(starts, openers, strict=True)]
        found = beam_search(tree, source, nodes, beam, range(_UNKNOWN + 1, len(self._pieces)).__contains__)
        return [
            Draft(self._pieces.decode([*opener, *pieces]), start.tag, score / len(pieces))
            for start, opener, branches in zip(starts, openers, found, strict=True)
            for score, pieces, _ in branches
        ]

    def grave_subject(self, text: str) -> tuple[str, float]:
        """Return the likeliest grave subject of ``text``, and the probability that it has any."""
        harmless, *grave = self._answers(text, SUBJECT, [HARMLESS, *GRAVE.values()])
        return list(GRAVE)[grave.index(max(grave))], sum(grave) / (harmless + sum(grave) or 1)

    def fitness(self, literal: str, rewrite: str) -> float:
        """Return the model's own probability that a rewrite is fit to send."""
        return self._answers(under_review(literal, rewrite), REVIEW, [FIT])[0]

    def _answers(self, text: str, tag: str, words: Sequence[str]) -> list[float]:
        """Return the probability of each word as the one-word answer to the question that ``tag`` asks."""
        tree = Tree(self._network, [*self._pieces.encode(text), END])
        [scores] = tree.predict([tree.add(ROOT, _START, self._tags[tag])])
        return [math.exp(scores.get(self._pieces.encode(word)[0], -math.inf)) for word in words]
