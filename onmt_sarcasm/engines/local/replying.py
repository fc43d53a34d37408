"""A reply while it is being written, whichever loop writes it."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from onmt_sarcasm.engines.chat import Call, Reply

# Transformers' default.
TOP_K = 50


@dataclass
class Replying:
    """The first ``recurring`` tokens of the prompt come before its last message. ``reply`` is None until it ends."""

    call: Call
    prompt: list[int]
    recurring: int
    limit: int
    tokenizer: Any
    ends: Collection[int]
    reply: Reply | None = None
    _tokens: list[int] = field(default_factory=list)

    def add(self, token: int, last: bool = False) -> bool:
        """Take the next token, and say whether that finishes the reply."""
        if token not in self.ends:
            self._tokens.append(token)
        text = self.tokenizer.decode(self._tokens)
        if last or token in self.ends or (self.call.done and self.call.done(text)):
            self.reply = Reply(text)
        elif len(self._tokens) >= self.limit:
            self.reply = Reply(text, "length")
        return self.reply is not None
