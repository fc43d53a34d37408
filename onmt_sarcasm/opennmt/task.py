"""What `onmt_train` runs for one value of ``model_task``."""

from abc import ABC, abstractmethod
from collections.abc import Sequence


class Task(ABC):
    """One run. Making it reads and checks the recipe and flags in ``argv``, and writes nothing."""

    @abstractmethod
    def __init__(self, argv: Sequence[str]) -> None: ...

    @classmethod
    @abstractmethod
    def help(cls) -> str: ...

    @abstractmethod
    def train(self) -> None: ...
