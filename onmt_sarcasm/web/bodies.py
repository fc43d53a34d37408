"""The API's requests and answers, which check what comes in and describe it in OpenAPI."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from onmt_sarcasm.base import MAX_CHARACTERS
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.web.hosting import json_object

MOST_TEXTS, MOST_OUTPUTS = 64, 10
Tone = Literal["gentle", "biting"]
_CURES = {"int_type": "Give a whole number", "string_type": "Give a string", "list_type": "Give a list"}


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    system: str | None = Field(None, description="One of /api/systems. The default is the server's.")
    seed: int = Field(0, description="Another seed gives another version.")

    @classmethod
    def read(cls) -> Self:
        try:
            return cls.model_validate(json_object(cls.model_fields))
        except ValidationError as error:
            first = error.errors()[0]
            where, cure = ".".join(map(str, first["loc"])), _CURES.get(first["type"], first["msg"])
            raise SarcasmError(f"'{where}' is wrong. {cure}.") from None


class Texts(Body):
    """Give `text` for one result, or `texts` for a list of them."""

    text: str | None = Field(None, description=f"One of over {MAX_CHARACTERS:,} characters gets the status `failed`.")
    texts: list[str] | None = Field(None, max_length=MOST_TEXTS)
    n: int = Field(1, ge=1, le=MOST_OUTPUTS, description="The most outputs for each text.")

    def items(self) -> list[str]:
        if self.text is not None and self.texts is not None:
            raise SarcasmError("both 'text' and 'texts' were given. Give one of them.")
        if self.text is None and self.texts is None:
            raise SarcasmError("'text' is missing. Give it as a string, or give 'texts' as a list of them.")
        return [self.text] if self.text is not None else self.texts or []

    def options(self) -> dict[str, Any]:
        """Return the arguments of the system's method, without those that a third party's may not know."""
        return {"seed": self.seed, "n": self.n} | self.model_dump(include={"tone", "tropes"}, exclude_defaults=True)


class Reply(Texts):
    tone: Tone | None = None


class Generate(Reply):
    tropes: list[str] = Field([], description="The devices to choose from.")


class Dialogues(Body):
    """Give one dialogue, as `turns`, `messages`, or `context` and `response`; or a list of such, as `dialogues`."""

    turns: list[Any] | None = Field(None, description="Objects with `speaker` and `text`.")
    messages: list[Any] | None = Field(None, description="As in OpenAI's chat API.")
    context: list[str] | str | None = None
    response: str | None = None
    dialogues: list[Any] | None = Field(None, max_length=MOST_TEXTS)
    style: Literal["sarcastic", "literal"] = "sarcastic"
    next_turn: bool = Field(False, description="Answer the last turn, in place of rewriting it.")
    tone: Tone | None = None

    def items(self) -> list[Any]:
        one = self.model_dump(include={"turns", "messages", "context", "response"}, exclude_none=True)
        if bool(one) == (self.dialogues is not None):
            raise SarcasmError("give either one dialogue, as 'turns' or 'messages', or a list of them as 'dialogues'.")
        if self.next_turn and self.style == "literal":
            raise SarcasmError("the next turn is always sarcastic. Drop 'style' or 'next_turn'.")
        return [one] if one else self.dialogues or []


class Results(BaseModel):
    results: list[Result]


class Error(BaseModel):
    error: str = Field(description="The cause and the cure.")
