"""Working on several texts at once, for as long as the caller still wants them."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import TypeVar

WORKERS = min(4, os.cpu_count() or 1)
# A server sets this to the test that a request's client has gone.
abandoned: ContextVar[Callable[[], bool]] = ContextVar("abandoned", default=bool)

T = TypeVar("T")


class AbandonedError(Exception):
    """Nobody is waiting for the work."""


def while_wanted(steps: Iterable[T]) -> Iterator[T]:
    for step in steps:
        if abandoned.get()():
            raise AbandonedError
        yield step


def side_by_side(work: Callable[[str], T], texts: Sequence[str]) -> list[T]:
    """Give each text a thread. ONNX Runtime releases the interpreter while it computes."""
    if len(texts) < 2:
        return list(map(work, texts))
    context = copy_context()
    with ThreadPoolExecutor(WORKERS) as pool:
        return list(pool.map(lambda text: context.copy().run(work, text), texts))
