"""The keys of recipes/rewriter/large.yaml, which says what each is."""

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from onmt_sarcasm.io.recipes import Schema


class Round(Schema):
    learning_rate: PositiveFloat
    shares: dict[str, PositiveFloat]
    most_targets: PositiveInt | None = None


class Writer(Schema):
    base: str
    revision: str
    rank: PositiveInt
    alpha: PositiveInt
    frozen_layers: NonNegativeInt
    tokens_a_step: PositiveInt
    preference_weight: NonNegativeFloat
    seed: int
    rounds: list[Round] = Field(min_length=1)
    talker_rounds: tuple[Round, ...] = ()
    verdict_weight: NonNegativeFloat = 0.5

    @property
    def all_rounds(self) -> list[Round]:
        return [*self.rounds, *self.talker_rounds]


class CriticRound(Schema):
    learning_rate: PositiveFloat
    passes: PositiveFloat = 1
    corrections: bool = True
    shares: dict[str, PositiveFloat]


class Critic(Schema):
    base: str
    revision: str
    rank: PositiveInt
    batch_size: PositiveInt
    seed: int
    rounds: list[CriticRound] = Field(min_length=1)


class Recipe(Schema):
    writer: Writer
    critic: Critic
