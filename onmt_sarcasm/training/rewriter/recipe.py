"""The keys of recipes/rewriter/default.yaml, which says what each is."""

from pydantic import PositiveFloat, PositiveInt

from onmt_sarcasm.io.recipes import Schema


class Stage(Schema):
    passes: PositiveInt
    shares: dict[str, PositiveFloat]


class Round(Schema):
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    stages: list[Stage]


class Recipe(Schema):
    base: str
    dropout: float
    seed: int
    rounds: list[Round]
