"""FLIP, the paper's baseline: swap the root verb, adjectives and adverbs for antonyms of opposite sentiment."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lemminflect import getInflection
from nltk.corpus import wordnet
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from onmt_sarcasm.base import System
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.text.offensive import offensive_words

_WORDNET_CLASSES = {"VERB": "v", "ADJ": "a", "ADV": "r"}


class Flip(System):
    """Draws no random numbers and has one output for an input, which is the input if nothing can be flipped."""

    name = "flip"
    english_only = True

    def __init__(self, model: Path | None = None, decline: bool = True) -> None:
        super().__init__(model, decline)
        if model:
            raise SarcasmError("'flip' has no weights to replace. Drop --model.")
        try:
            import en_core_web_sm

            wordnet.ensure_loaded()
        except (ImportError, LookupError):
            raise SarcasmError("'flip' needs spaCy's en_core_web_sm and WordNet. Run `make setup`.") from None
        self._parse = en_core_web_sm.load(disable=["ner"])
        self._valence = SentimentIntensityAnalyzer().lexicon

    def rewrite(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        results = []
        for text in texts:
            tokens = self._parse(text)
            flips = {token.i: flipped for token in tokens if (flipped := self._flip(token))}
            output = "".join(flips.get(token.i, token.text) + token.whitespace_ for token in tokens)
            changes = ", ".join(f"{tokens[i].text} -> {word}" for i, word in flips.items())
            results.append(Result(text, output, self.name, trace={"flipped": changes or None}))
        return results

    def _flip(self, token: Any) -> str | None:
        if token.pos_ not in _WORDNET_CLASSES or (token.pos_ == "VERB" and token.dep_ != "ROOT"):
            return None
        lemma = token.lemma_.lower()
        valence = self._valence.get(token.lower_) or self._valence.get(lemma)
        antonym = valence and self._antonym(lemma, _WORDNET_CLASSES[token.pos_], valence)
        if not antonym:
            return None
        word: str = (getInflection(antonym, token.tag_) or [antonym])[0]
        return word.upper() if token.is_upper else word.capitalize() if token.is_title else word

    def _antonym(self, lemma: str, word_class: str, valence: float) -> str | None:
        """Prefer the word's own antonym. An adjective such as "awful" has one only through a similar word."""
        own = wordnet.lemmas(lemma, word_class)
        similar = [other for sense in own for near in sense.synset().similar_tos() for other in near.lemmas()]
        names = (antonym.name() for sense in own + similar for antonym in sense.antonyms())
        fitting = (name for name in names if self._valence.get(name, 0) * valence <= 0)
        return next((name for name in fitting if name.isalpha() and not offensive_words(name)), None)
