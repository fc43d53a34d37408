"""Monoses as a system."""

from collections.abc import Sequence
from pathlib import Path

from onmt_sarcasm.base import System
from onmt_sarcasm.baselines.monoses import storage
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io import checkout
from onmt_sarcasm.io.manifest import export_folder
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.text.normalise import normalise
from onmt_sarcasm.text.restore import restore
from onmt_sarcasm.text.sentences import join_choices, split_sentences

_MOST_OUTPUTS = 50


class Monoses(System):
    """Decoding draws no random numbers, so the seed has no effect."""

    name = "monoses"
    english_only = True

    def __init__(self, model: Path | None = None, decline: bool = True) -> None:
        super().__init__(model, decline)
        folder = export_folder(model or checkout.TRAINED, self.name)
        if not folder.is_dir():
            raise SarcasmError(
                f"'monoses' comes untrained, and there is no {folder}. "
                "Run `make monoses`, or pass --model with the folder that holds it: build/PROFILE/model."
            )
        self._decoder = storage.load(folder)

    def rewrite(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        return [self._translate(text, min(n, _MOST_OUTPUTS)) for text in texts]

    def _translate(self, text: str, n: int) -> Result:
        if not normalise(text):
            return Result(text, "", self.name, "declined", "the text has no English words to translate")
        choices, changes = [], []
        for sentence in split_sentences(text):
            words = tuple(normalise(sentence, keep_numbers=True).split())
            found = self._decoder.translate(words, n)
            choices.append([restore(translation.words, sentence) for translation in found] if words else [sentence])
            changes += [f"{' '.join(old)} -> {' '.join(new)}" for old, new in found[0].pairs if old != new]
        best, *others = join_choices(choices, n)
        return Result(text, best, self.name, alternatives=others, trace={"replaced": ", ".join(changes) or None})
