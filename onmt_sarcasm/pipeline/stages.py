"""From an input's words to the synthesizer's keywords: directly (SG) or through stages 1 to 3 (ALL)."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from onmt_sarcasm.opennmt.classifier import Classifier
from onmt_sarcasm.opennmt.decoding import beam_search
from onmt_sarcasm.opennmt.fast.choosing import load_seq2seq
from onmt_sarcasm.opennmt.storage import load_model
from onmt_sarcasm.opennmt.vocab import Words
from onmt_sarcasm.pipeline.neutralizer import filter_words
from onmt_sarcasm.pipeline.retriever import load_retriever
from onmt_sarcasm.text.offensive import offensive_words
from onmt_sarcasm.text.words import keywords

BEAM_SIZE = 5


@dataclass(frozen=True)
class Stages:
    """What each stage made of one sentence. A stage that did not run, or found nothing, is None."""

    keywords: str
    neutral: str | None = None
    positive: str | None = None
    situation: str | None = None
    attention: tuple[tuple[str, float], ...] = ()


class Writer:
    """The inducer or the synthesizer, which never adds a swear word that its input lacks."""

    def __init__(self, folder: Path) -> None:
        # In double precision, the rounding that differs between batches is too small to change a word.
        self.model = load_seq2seq(folder).double()
        self.banned = [word for word in self.model.vocab.words if offensive_words(word)]
        self._decoding = Lock()

    def __call__(self, sentences: Sequence[Words], beam_size: int = BEAM_SIZE) -> list[list[list[str]]]:
        tokenizer = self.model.tokenizer
        tokens = [tokenizer.tokenize(" ".join(words)) for words in sentences]
        with self._decoding:
            found = beam_search(self.model, tokens, beam_size, self.banned)
        return [[tokenizer.detokenize(output).split() for output in best] for best in found]


def direct(sentences: Sequence[Words]) -> list[Stages]:
    return [Stages(" ".join(keywords(words))) for words in sentences]


class Incongruity:
    """Stages 1 to 3, which set a positive sentence against a negative situation."""

    def __init__(self, folder: Path) -> None:
        self.neutralizer: Classifier = load_model(folder / "neutralizer", Classifier).double()
        self.inducer = Writer(folder / "inducer")
        self.retriever = load_retriever(folder / "gazetteer.tsv", folder / "index")

    def __call__(self, sentences: Sequence[Words]) -> list[Stages]:
        attentions = [attention for _, attention in self.neutralizer.predict(sentences)]
        neutrals = list(map(filter_words, sentences, attentions))
        stages = []
        rows = zip(sentences, attentions, neutrals, self.inducer(neutrals), strict=True)
        for words, attention, neutral, induced in rows:
            positive = induced[0] if induced else neutral
            situation = self.retriever.search(" ".join(words))
            wanted = keywords([*positive, *(situation or "").split()]) or keywords(words)
            weighted = tuple(zip(words, attention, strict=True))
            stages.append(Stages(" ".join(wanted), " ".join(neutral), " ".join(positive), situation, weighted))
        return stages
