"""Skip-gram embeddings of one side's words, and of its common pairs and triples of words."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from gensim.models.doc2vec import Doc2Vec, TaggedDocument, train_document_dbow

from onmt_sarcasm.baselines.monoses.phrases import Phrase
from onmt_sarcasm.baselines.monoses.recipe import Recipe

_WINDOW = 5
_NEGATIVES = 10
_LEARNING_RATE = 0.025
_MIN_COUNT = 5
# In a corpus of fewer sentences, even a phrase seen once is embedded.
_SMALL_CORPUS = 1000
# More context words than this hardly move a phrase's vector.
_ENOUGH_CONTEXT = 1000


@dataclass(frozen=True)
class Embeddings:
    """A row of ``vectors`` for each phrase. The single words come first, commonest first."""

    phrases: list[Phrase]
    vectors: np.ndarray

    def words(self, most: int | None = None) -> "Embeddings":
        kept = self.phrases[: sum(len(phrase) == 1 for phrase in self.phrases)][:most]
        return Embeddings(kept, self.vectors[: len(kept)])


def embed(sentences: Sequence[Phrase], recipe: Recipe) -> Embeddings:
    """Learn the words first. A longer phrase then learns to predict the words around it, and moves no other vector."""
    words, pairs, triples = (_commonest(sentences, length, recipe.vocab_size) for length in (1, 2, 3))
    # With no tags this is plain skip-gram. One worker keeps it repeatable.
    model = Doc2Vec(
        dm=0,
        dbow_words=1,
        vector_size=recipe.word_vec_size,
        window=_WINDOW,
        negative=_NEGATIVES,
        alpha=_LEARNING_RATE,
        sample=0,
        min_count=1,
        workers=1,
        seed=recipe.seed,
    )
    model.build_vocab_from_freq({word: count for (word,), count in words.items()})
    documents = [TaggedDocument(sentence, []) for sentence in sentences]
    model.train(documents, total_examples=len(documents), epochs=recipe.epochs)

    phrases = [*words, *(phrase for phrase in pairs | triples if all((word,) in words for word in phrase))]
    vectors = np.array([model.wv[phrase].mean(0) for phrase in phrases], dtype=np.float32)
    rng, unlocked = random.Random(recipe.seed), np.ones(1, dtype=np.float32)
    # Left to make its own scratch space, gensim frees it before using it.
    work = np.zeros(recipe.word_vec_size, dtype=np.float32)
    for row, context in enumerate(_contexts(sentences, phrases[len(words) :]), len(words)):
        for epoch in range(recipe.epochs):
            rate = _LEARNING_RATE * (1 - epoch / recipe.epochs)
            batch = context if len(context) <= _ENOUGH_CONTEXT else rng.choices(context, k=_ENOUGH_CONTEXT)
            train_document_dbow(
                model, batch, [row], rate, work, learn_hidden=False, doctag_vectors=vectors, doctags_lockf=unlocked
            )
    return Embeddings(phrases, vectors)


def _windows(sentence: Phrase, length: int) -> Iterator[Phrase]:
    return zip(*(sentence[start:] for start in range(length)), strict=False)


def _commonest(sentences: Sequence[Phrase], length: int, most: int) -> dict[Phrase, int]:
    counts = Counter(phrase for sentence in sentences for phrase in _windows(sentence, length))
    least = _MIN_COUNT if len(sentences) >= _SMALL_CORPUS else 1
    return {phrase: count for phrase, count in counts.most_common(most) if count >= least}


def _contexts(sentences: Sequence[Phrase], phrases: Sequence[Phrase]) -> list[list[str]]:
    """Return the words around each phrase, as far off as skip-gram's shrinking window reaches on average."""
    contexts: dict[Phrase, list[str]] = {phrase: [] for phrase in phrases}
    reach = (_WINDOW + 1) // 2
    for sentence in sentences:
        for length in (2, 3):
            for start, phrase in enumerate(_windows(sentence, length)):
                if phrase in contexts:
                    end = start + length
                    contexts[phrase] += sentence[max(0, start - reach) : start] + sentence[end : end + reach]
    return list(contexts.values())
