"""From an input's words to the synthesizer's keywords: directly (SG) or through stages 1 to 3 (ALL)."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from threading import Lock

from onmt_sarcasm.opennmt.classifier import Classifier
from onmt_sarcasm.opennmt.decoding import beam_search
from onmt_sarcasm.opennmt.fast.choosing import load_seq2seq
from onmt_sarcasm.opennmt.storage import load_model
from onmt_sarcasm.opennmt.vocab import Words
from onmt_sarcasm.pipeline.neutralizer import filter_words
from onmt_sarcasm.pipeline.retriever import StrongMatches, load_retriever
from onmt_sarcasm.pipeline.situations import read_gazetteer
from onmt_sarcasm.text.english import stem
from onmt_sarcasm.text.offensive import offensive_words
from onmt_sarcasm.text.words import NEGATIONS, OPINIONS, keywords, outline, search_terms

BEAM_SIZE = 5

Rule = Callable[[Iterable[str]], list[str]]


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


def keyword_rule(folder: Path) -> Rule:
    """Return what the synthesizers in a folder of stages read: bare keywords with a gazetteer of version 1, or none."""
    gazetteer = folder / "gazetteer.tsv"
    return outline if gazetteer.is_file() and read_gazetteer(gazetteer)[0] > 1 else keywords


def direct(sentences: Sequence[Words], rule: Rule = keywords) -> list[Stages]:
    return [Stages(" ".join(rule(words))) for words in sentences]


def contrast(words: Words, neutral: Words, positive: Words, situation: str | None) -> list[str]:
    """Return the praise, and the situation that it is set against.

    The neutralizer drops "stuck" or "tuesday" as readily as "hate", so a dropped word that is no opinion comes back.
    """
    dropped = [word for word in words if word not in neutral]
    added = [word for word in positive if word not in words]
    if opinions := OPINIONS.intersection(dropped):
        # The negation of "cant stand" goes with its opinion.
        negating = NEGATIONS.intersection(word for word, following in pairwise(words) if following in opinions)
        wanted = [word for word in positive if word not in negating] + [w for w in dropped if w not in opinions]
    else:  # The praise replaces nothing, so it leads, and the input follows whole.
        wanted = [*keywords(added), *words]
    said = set(map(stem, [*wanted, *opinions]))
    return wanted + [word for word in keywords(search_terms(situation or "")) if stem(word) not in said]


class Incongruity:
    """Stages 1 to 3, which set a positive sentence against a negative situation.

    The synthesizer reads what ``rule`` keeps of them or, with a gazetteer of version 1, the bare keywords.
    """

    def __init__(self, folder: Path, rule: Rule = outline) -> None:
        self.neutralizer: Classifier = load_model(folder / "neutralizer", Classifier).double()
        self.inducer = Writer(folder / "inducer")
        self._version, situations = read_gazetteer(folder / "gazetteer.tsv")
        self._rule = rule
        self.retriever = load_retriever(folder / "gazetteer.tsv", folder / "index")
        if self._version > 1:
            self.retriever = StrongMatches(self.retriever, situations)

    def __call__(self, sentences: Sequence[Words]) -> list[Stages]:
        attentions = [attention for _, attention in self.neutralizer.predict(sentences)]
        neutrals = list(map(filter_words, sentences, attentions))
        stages = []
        rows = zip(sentences, attentions, neutrals, self.inducer(neutrals), strict=True)
        for words, attention, neutral, induced in rows:
            positive = induced[0] if induced else neutral
            situation = self.retriever.search(" ".join(words))
            if self._version == 1:
                wanted = keywords([*positive, *(situation or "").split()]) or keywords(words)
            else:
                wanted = self._rule(contrast(words, neutral, positive, situation)) or keywords(words)
            weighted = tuple(zip(words, attention, strict=True))
            stages.append(Stages(" ".join(wanted), " ".join(neutral), " ".join(positive), situation, weighted))
        return stages
