"""The critic: a cross-encoder that foresees a blind reader's grade of each draft."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from onmt_sarcasm.engines.local import roberta
from onmt_sarcasm.rewriter.large import adapters

# A grade is ordinal, so each head says whether it is at least so much: (literal, least grade).
HEADS = ((False, 1), (False, 2), (False, 3), (True, 1), (True, 2))
# What reaching each grade is worth. Sense comes first, and wit breaks ties.
_WORTH = {1: 1.0, 2: 1.0, 3: 0.3}


class Critic:
    def __init__(self, folder: Path) -> None:
        self._read = roberta.CrossEncoder(adapters.ready(folder, roberta.convert))

    def merits(self, source: str, drafts: Sequence[str], literal: bool) -> list[float]:
        """Return what each draft is expected to be worth."""
        chances = (1 + np.tanh(self._read([(source, draft) for draft in drafts]) / 2)) / 2
        return list(chances @ [_WORTH[least] * (own == literal) for own, least in HEADS])
