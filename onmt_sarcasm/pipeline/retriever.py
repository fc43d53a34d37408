"""Stage 3: find the negative situation that best matches an input, by Lucene's classic tf-idf."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from onmt_sarcasm.pipeline import lucene
from onmt_sarcasm.pipeline.situations import read_situations
from onmt_sarcasm.text.english import stem
from onmt_sarcasm.text.words import NEGATIONS, search_terms

# Chosen on validation sentences. A weaker match brings in events that the input never had.
STRONG_MATCH = 0.8


class Retriever(Protocol):
    def search(self, query: str) -> str | None:
        """Return the best situation for a text, or None if none shares a word with it."""


class EmbeddedRetriever:
    """Lucene's ClassicSimilarity without Java. It rounds as Lucene does, so that ties fall the same way."""

    def __init__(self, situations: Sequence[str]) -> None:
        self._situations = situations
        documents = [search_terms(situation) for situation in situations]
        self._indexed = sum(map(bool, documents))
        self._postings: dict[str, list[tuple[int, np.float32, np.float32]]] = defaultdict(list)
        for number, terms in enumerate(documents):
            for term, count in Counter(terms).items():
                self._postings[term].append((number, np.float32(count**0.5), np.float32(len(terms) ** -0.5)))

    def search(self, query: str) -> str | None:
        scores: dict[int, float] = defaultdict(float)
        for term in dict.fromkeys(search_terms(query)):
            postings = self._postings.get(term, [])
            idf = np.float32(math.log((self._indexed + 1) / (len(postings) + 1)) + 1)
            for number, frequency, norm in postings:
                scores[number] += float(frequency * idf * norm)
        if not scores:
            return None
        return self._situations[min(scores, key=lambda number: (-np.float32(scores[number]), number))]


class StrongMatches:
    """Keeps a hit only if the query has its negations, and most of the weight of its words in any form."""

    def __init__(self, retriever: Retriever, situations: Sequence[str]) -> None:
        self._retriever = retriever
        counts = Counter(term for situation in situations for term in _stems(situation))
        self._idf = {term: math.log((len(situations) + 1) / (count + 1)) + 1 for term, count in counts.items()}

    def search(self, query: str) -> str | None:
        """A long situation that half fits can outscore a short one that fits, so each word is also tried alone."""
        hits = map(self._retriever.search, [query, *search_terms(query)])
        return next((hit for hit in hits if hit and self._fits(query, hit)), None)

    def _fits(self, query: str, hit: str) -> bool:
        if NEGATIONS.isdisjoint(query.split()) and not NEGATIONS.isdisjoint(hit.split()):
            return False
        own = _stems(hit)
        shared, whole = (math.fsum(map(self._idf.__getitem__, terms)) for terms in (own & _stems(query), own))
        return shared >= STRONG_MATCH * whole


def _stems(text: str) -> set[str]:
    return set(map(stem, search_terms(text)))


def load_retriever(gazetteer: Path, index: Path) -> Retriever:
    """Use the Lucene index if it exists and Java runs, and otherwise the embedded scorer."""
    situations = read_situations(gazetteer)
    if index.is_dir() and lucene.available():
        return lucene.LuceneRetriever(index, gazetteer)
    return EmbeddedRetriever(situations)
