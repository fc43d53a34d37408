"""Noticing a vocabulary that was made for other text."""

import sys
from collections.abc import Iterable, Sequence
from itertools import islice

from onmt_sarcasm.errors import SarcasmError

SAMPLE = 2000
# A small corpus's own vocabulary can cover under a fifth of the plain text that is trained beside it.
_HOPELESS, _POOR = 0.05, 0.6


def check_coverage(words: Iterable[str], sentences: Iterable[Sequence[str]], what: str) -> None:
    known, tokens = set(words), [token for sentence in islice(sentences, SAMPLE) for token in sentence]
    share = sum(token in known for token in tokens) / len(tokens) if tokens else 1
    message = (
        f"{what} covers only {share:.0%} of the corpus's tokens. Build it from this corpus with onmt_build_vocab, "
        "or, if it holds subwords, add the transform that makes them."
    )
    if share < _HOPELESS:
        raise SarcasmError(message)
    if share < _POOR:
        print(f"warning: {message}", file=sys.stderr)
