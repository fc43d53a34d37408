"""The keys of recipes/rewriter/large.yaml, which says what each is."""

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from onmt_sarcasm.io.recipes import Schema


class Round(Schema):
    learning_rate: PositiveFloat
    shares: dict[str, PositiveFloat]


class Writer(Schema):
    base: str
    revision: str
    rank: PositiveInt
    alpha: PositiveInt
    frozen_layers: NonNegativeInt
    tokens_a_step: PositiveInt
    seed: int
    rounds: list[Round] = Field(min_length=1)


class Critic(Schema):
    base: str
    revision: str
    rank: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    passes: PositiveFloat
    seed: int
    shares: dict[str, PositiveFloat]


class Recipe(Schema):
    writer: Writer
    critic: Critic
