"""The keys of recipes/rewriter/default.yaml, which says what each is."""

from pydantic import PositiveFloat, PositiveInt

from onmt_sarcasm.io.recipes import Schema


class Pass(Schema):
    sources: dict[str, float]
    rates: tuple[PositiveFloat, PositiveFloat]
    reviews: str = ""
    ranked: bool = False


class Recipe(Schema):
    base: str
    batch_size: PositiveInt
    warmup_steps: PositiveInt
    passes: list[Pass]
