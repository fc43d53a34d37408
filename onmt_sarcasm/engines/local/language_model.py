"""A converted language model in CTranslate2, on a GPU where there is one."""

import sys
import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import ctranslate2

from onmt_sarcasm.errors import SarcasmError

# CTranslate2 has one seed for the whole process.
_sampling = Lock()


class Written(NamedTuple):
    """The tokens after a prompt, with any that ended them, and the log-probability of each as it was sampled."""

    tokens: list[int]
    log_probs: list[float]


class LanguageModel:
    def __init__(self, folder: Path) -> None:
        self._generator = _on_a_gpu(folder) or _explained(lambda: ctranslate2.Generator(str(folder)))

    def write(
        self,
        shared: Sequence[int],
        tails: Sequence[Sequence[int]],
        *,
        ends: Collection[int],
        limit: int,
        temperature: float,
        top_k: int,
        seed: int,
        keep_shared: bool = False,
        copies: int = 1,
        done: Callable[[int, list[int]], bool] = lambda row, tokens: False,
    ) -> list[Written]:
        """Go on from each prompt, which is ``shared`` and then a tail of two tokens or more.

        ``shared`` is read once, and with ``keep_shared`` never again. The tails draw from one stream of random numbers.
        Each is read once and has ``copies`` rows in turn.
        """
        written = [Written([], []) for _ in range(len(tails) * copies)]

        def note(step: Any) -> bool:
            own = written[row := step.batch_id * copies + step.hypothesis_id]
            own.tokens.append(step.token_id)
            own.log_probs.append(step.log_prob)
            return done(row, own.tokens)

        with _sampling:
            ctranslate2.set_random_seed(seed % 2**31)
            _explained(
                lambda: self._generator.generate_batch(
                    [list(map(str, tail)) for tail in tails],
                    static_prompt=list(map(str, shared)) or None,
                    cache_static_prompt=keep_shared,
                    include_prompt_in_result=False,
                    end_token=list(ends),
                    max_length=limit,
                    num_hypotheses=copies,
                    sampling_topk=top_k if temperature else 1,
                    sampling_temperature=temperature or 1,
                    return_scores=True,
                    callback=note,
                )
            )
            # Its thread drops the callback only after answering, and aborts the process if Python has begun to exit.
            while self._generator.num_active_batches:
                time.sleep(0.001)
        return written


def _on_a_gpu(folder: Path) -> Any:
    """A driver is not enough: CTranslate2 loads cuBLAS only when it first needs it."""
    if not ctranslate2.get_cuda_device_count():
        return None
    try:
        generator = ctranslate2.Generator(str(folder), device="cuda", compute_type="auto")
        generator.forward_batch([[0]])
    except (RuntimeError, ValueError) as error:
        print(f"warning: using the CPU, since the GPU failed ({error}). It needs CUDA 12's cuBLAS.", file=sys.stderr)
        return None
    return generator


def _explained(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except RuntimeError as error:
        cure = "Check the free memory. CUDA_VISIBLE_DEVICES=-1 keeps it off a GPU."
        raise SarcasmError(f"CTranslate2 could not run the model ({error}). {cure}") from None
