"""What every chat backend has in common: calls in, replies out, and none paid for twice."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from onmt_sarcasm.engines.cache import Cache
from onmt_sarcasm.engines.threads import while_wanted
from onmt_sarcasm.progress import progress

Message = dict[str, str]
End = Literal["stop", "length", "refusal", "too_long", "empty", "unanswered"]
# Given the characters chosen so far: the fixed text that comes next, and the characters to choose from after it.
Form = Callable[[str], tuple[str, str]]


@dataclass(frozen=True)
class Call:
    """A backend that can do so stops a reply once it is ``done``, and has it fill in ``form`` until no choice is left.

    The reprs of both are in the key.
    """

    messages: Sequence[Message]
    temperature: float
    max_tokens: int
    seed: int
    done: Callable[[str], bool] | None = None
    form: Form | None = None

    def key(self, identity: Any) -> str:
        shape = [repr(self.done), repr(self.form)]
        parts = [identity, self.messages, float(self.temperature), self.max_tokens, self.seed, *shape]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def without_system_role(messages: Sequence[Message]) -> list[Message]:
    """Some models' templates have none, so its text starts the first message instead."""
    if messages[0]["role"] != "system":
        return list(messages)
    return [{"role": "user", "content": "\n\n".join(message["content"] for message in messages[:2])}, *messages[2:]]


class Reply(NamedTuple):
    """The model's text and why it ended, or, if the model gave no answer, the reason."""

    text: str
    end: End = "stop"

    @property
    def answered(self) -> bool:
        return self.end in ("stop", "length", "refusal")


class Backend(ABC):
    """``identity`` holds all that decides a reply, apart from the call. ``context`` is in tokens."""

    identity: dict[str, Any]
    context: int
    cache: Cache | None = None

    @abstractmethod
    def count(self, messages: Sequence[Message]) -> int:
        """Return the length of a prompt in tokens, or an estimate."""

    @abstractmethod
    def complete(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        """Yield each call's position and its reply, as soon as there is one."""

    def is_stored(self, call: Call) -> bool:
        return bool(self.cache and self.cache.find([call.key(self.identity)]))

    def ask(self, calls: Sequence[Call], label: str = "calls") -> list[Reply]:
        """Return the replies in order. Equal calls are made once, and each answer is stored as it arrives."""
        keys = [call.key(self.identity) for call in calls]
        replies = {key: Reply(*row) for key, row in self.cache.find(keys).items()} if self.cache else {}
        wanted = list({key: call for key, call in zip(keys, calls, strict=True) if key not in replies}.items())
        if wanted:
            for place, reply in progress(while_wanted(self.complete([call for _, call in wanted])), label, len(wanted)):
                key = wanted[place][0]
                # Half a surrogate pair is valid in JSON, but cannot be stored or printed.
                replies[key] = reply._replace(text=reply.text.encode(errors="replace").decode())
                if self.cache and reply.answered:
                    self.cache.store(key, replies[key])
        return [replies[key] for key in keys]
