"""Which model to ask, where and how, and the backend that follows from it."""

import math
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.systems import DIALOGUE_CURE, LOCAL_CHAT, REMOTE_CHAT, REMOTE_CURE

if TYPE_CHECKING:
    from onmt_sarcasm.engines.chat import Backend

STYLES = ("sarcastic", "literal")
REPLY = "reply"
METHODS = ("zero-shot", "few-shot", "two-hop", "two-hop-few-shot")
DEFAULT_METHOD = "two-hop"


@dataclass(frozen=True)
class Settings:
    """With ``base_url`` the model is on that server, and ``extra`` is added to each request's body."""

    model: str = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
    base_url: str | None = None
    temperature: float = 0.7
    max_tokens: int = 1024
    context: int = 4096
    plain: bool = False
    timeout: float = 120
    concurrency: int = 4
    key_variable: str | None = "OPENAI_API_KEY"
    extra: dict[str, Any] = field(default_factory=dict)
    thinking: bool = True

    def __post_init__(self) -> None:
        if not self.model.strip():
            raise SarcasmError("the model's name is blank. Give a name or a folder.")
        if not 0 <= self.temperature <= 2:
            raise SarcasmError(f"the temperature is {self.temperature}. Choose one from 0 to 2.")
        for name in ("max_tokens", "context", "timeout", "concurrency"):
            if not 0 < getattr(self, name) < math.inf:
                raise SarcasmError(f"{name} is {getattr(self, name)}. Choose a number above 0.")

    def backend(self) -> "Backend":
        needs, cure = (LOCAL_CHAT, DIALOGUE_CURE) if self.base_url is None else (REMOTE_CHAT, REMOTE_CURE)
        if missing := [module for module in needs if find_spec(module) is None]:
            raise SarcasmError(f"this chat model needs {' and '.join(missing)}. {cure}")
        if self.base_url is None:
            from onmt_sarcasm.engines.local.backend import Local

            return Local(self.model, self.context, self.plain)
        from onmt_sarcasm.engines.remote import Remote

        limits = self.context, self.timeout, self.concurrency
        return Remote(self.model, self.base_url, *limits, self.key_variable, self.extra, self.thinking)
