"""Working on several texts at once."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

WORKERS = min(4, os.cpu_count() or 1)

T = TypeVar("T")


def side_by_side(work: Callable[[str], T], texts: Sequence[str]) -> list[T]:
    """Give each text a thread. ONNX Runtime releases the interpreter while it computes."""
    if len(texts) < 2:
        return list(map(work, texts))
    with ThreadPoolExecutor(WORKERS) as pool:
        return list(pool.map(work, texts))
