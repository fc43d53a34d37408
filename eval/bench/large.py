"""The large rewriter, with its drafts and critic, against one three-shot draft in plain transformers."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import onmt_sarcasm
from eval.bench.generation import portions
from eval.bench.race import Turns, Work, compare, race

_ROUNDS, _SENTENCES = 2, 4


def _one_at_a_time(write: Callable[[Sequence[str]], Sequence[Any]]) -> Turns:
    def turn(texts: list[str]) -> Work:
        return Work(sum(len(write([text])) for text in texts))

    return (partial(turn, texts) for texts in portions(_ROUNDS, _SENTENCES))


def ours() -> Turns:
    return _one_at_a_time(onmt_sarcasm.load("rewriter_large", decline=False).generate)


def chat() -> Turns:
    from eval.checks.chat import ThreeShot

    return _one_at_a_time(ThreeShot(reuse=False))


def measure(build: Path, peak: float) -> dict[str, Any]:
    laps = race({"ours": ours, "chat": chat}, _ROUNDS)
    return {"rewriter_large": compare(laps, "sentences", peak, ratio=("ours", "chat"))}
