"""What `onmt_train` and `onmt_translate` run for one value of ``model_task``."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from onmt_sarcasm.errors import SarcasmError


class Hypothesis(NamedTuple):
    """A higher score is better."""

    words: list[str]
    score: float


class Search(NamedTuple):
    beam_size: int
    max_length: int
    batch_size: int | None
    device: str


class Task(ABC):
    """One run. Making it reads and checks the recipe and flags in ``argv``, and writes nothing."""

    @abstractmethod
    def __init__(self, argv: Sequence[str]) -> None: ...

    @classmethod
    @abstractmethod
    def help(cls) -> str: ...

    @abstractmethod
    def train(self) -> None: ...

    @classmethod
    def translate(cls, folder: Path, sentences: Sequence[Sequence[str]], search: Search) -> list[list[Hypothesis]]:
        """Return each sentence's outputs, best first, by the model that this task exported to ``folder``."""
        raise SarcasmError(f"the model in {folder} writes no text. Name one that does, such as copy_likelihood's.")
