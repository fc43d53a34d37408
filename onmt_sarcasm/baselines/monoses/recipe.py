"""The keys of recipes/monoses.yaml, which says what each is."""

from typing import Annotated, Literal

from pydantic import Field

from onmt_sarcasm.io.recipes import Schema

Count = Annotated[int, Field(ge=1, strict=True)]


class Recipe(Schema):
    model_task: Literal["monoses"]
    seed: int = Field(ge=0, strict=True)
    sentences: Count
    vocab_size: Count
    word_vec_size: Count
    epochs: Count
    lm_order: int = Field(ge=2, strict=True)
    beam_size: Count
    tuning_sentences: Count
    tuning_rounds: Count
    back_translated_sentences: Count
    back_translation_rounds: Count
