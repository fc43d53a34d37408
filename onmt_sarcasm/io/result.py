"""What a system returns for a text, and what the writers turn into lines, cells and records."""

from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["ok", "blank", "declined", "failed"]
SEEMS_SINCERE = "the turn does not seem sarcastic, so it is unchanged"


@dataclass(frozen=True)
class Result:
    """What a system made of one text. Unless ``status`` is "ok", ``output`` is empty and ``reason`` says why.

    ``alternatives`` holds the other outputs asked for with ``n``, best first, without ``output`` itself.
    ``probability`` is that of sarcasm, from ``detect``.
    """

    input: str
    output: str
    system: str
    status: Status = "ok"
    reason: str | None = None
    alternatives: list[str] = field(default_factory=list)
    trace: dict[str, Any] = field(default_factory=dict)
    probability: float | None = None
