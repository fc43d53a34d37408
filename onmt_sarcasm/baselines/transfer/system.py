"""The `System` of a trained style model."""

from collections.abc import Sequence
from pathlib import Path

from onmt_sarcasm.base import System
from onmt_sarcasm.baselines.transfer.decoding import beam_search, spell
from onmt_sarcasm.baselines.transfer.model import StyleModel
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io import checkout
from onmt_sarcasm.io.manifest import export_folder
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.opennmt.storage import load_model
from onmt_sarcasm.progress import progress
from onmt_sarcasm.text.normalise import normalise
from onmt_sarcasm.text.offensive import offensive_words
from onmt_sarcasm.text.restore import restore
from onmt_sarcasm.text.sentences import join_choices, split_sentences

_WIDEST_BEAM = 50


class StyleSystem(System):
    """Decodes each sentence alone and draws no random numbers, so neither the batch nor the seed has any effect."""

    english_only = True
    kind: type[StyleModel]
    beam_size: int

    def __init__(self, model: Path | None = None, decline: bool = True) -> None:
        super().__init__(model, decline)
        folder = export_folder(model or checkout.TRAINED, self.name)
        if not folder.is_dir():
            raise SarcasmError(f"'{self.name}' is not trained: there is no {folder}. Run `make {self.name}`.")
        self._network = load_model(folder, self.kind)
        vocab = self._network.vocab
        self._banned = vocab.encode([word for word in vocab.words if offensive_words(word)])

    def rewrite(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        return [self._rewrite(text, n) for text in progress(texts, "decoding")]

    def _rewrite(self, text: str, n: int) -> Result:
        """A sentence with no word that the model knows stays as it was."""
        sentences = split_sentences(text, self._network.max_length)
        versions = [self._versions(sentence, n) for sentence in sentences]
        if not any(versions):
            return Result(text, "", self.name, "declined", "the text has no word that the model knows")
        best, *others = join_choices([own or [s] for s, own in zip(sentences, versions, strict=True)], n)
        return Result(text, best, self.name, alternatives=others)

    def _versions(self, sentence: str, n: int) -> list[str]:
        vocab = self._network.vocab
        words = normalise(sentence, keep_numbers=True).split()
        if not any(word in vocab for word in words):
            return []
        ids = vocab.encode(words)
        outputs = [output for _, output in beam_search(self._network, ids, self.beam_size, self._banned)]
        if n > self.beam_size:
            # The wider beam only adds alternatives, so that asking for more never changes the first output.
            wider = beam_search(self._network, ids, min(n, _WIDEST_BEAM), self._banned)
            outputs += [output for _, output in wider if output not in outputs]
        return [restore(spell(self._network, output, words), sentence) for output in outputs]
