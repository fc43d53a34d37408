"""The critic: a cross-encoder that foresees a blind reader's grade of each draft."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from onmt_sarcasm.engines.local import adapters, roberta

# A grade is ordinal, so each head says whether a draft in some style gets at least some grade.
HEADS = (
    ("sarcastic", 1),
    ("sarcastic", 2),
    ("sarcastic", 3),
    ("literal", 1),
    ("literal", 2),
    ("reply", 1),
    ("reply", 2),
)
# What reaching each grade is worth. Sense comes first, and wit breaks ties.
_WORTH = {1: 1.0, 2: 1.0, 3: 0.3}


class Critic:
    def __init__(self, folder: Path = adapters.SHIPPED / "critic") -> None:
        self._read = roberta.CrossEncoder(adapters.ready(folder, roberta.convert))

    def merits(self, source: str, drafts: Sequence[str], style: str) -> list[float]:
        """Return what each draft is expected to be worth."""
        chances = (1 + np.tanh(self._read([(source, draft) for draft in drafts]) / 2)) / 2
        return list(chances @ [_WORTH[least] * (own == style) for own, least in HEADS])

    def ranked(self, source: str, drafts: Sequence[str], style: str) -> list[str]:
        """Return the distinct drafts, best first."""
        distinct = list(dict.fromkeys(drafts))
        if len(distinct) < 2:
            return distinct
        return [
            draft for _, draft in sorted(zip(self.merits(source, distinct, style), distinct, strict=True), reverse=True)
        ]
