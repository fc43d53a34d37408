"""Data-parallel training under torchrun: gloo on CPUs, NCCL on GPUs. Without torchrun, the group is one process."""

import json
import os
import re
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
import torch.distributed as dist
from torch import Tensor

from onmt_sarcasm.errors import SarcasmError

_RESUME = "Earlier checkpoints are intact: run the same command to resume."
_CPU = torch.device("cpu")


@dataclass(frozen=True)
class ProcessGroup:
    """The processes of a run. All hold the same weights, and the main one alone reads and writes the run's files."""

    device: torch.device = _CPU
    rank: int = 0
    size: int = 1

    @property
    def is_main(self) -> bool:
        return self.rank == 0

    def broadcast(self, data: bytes, sender: int = 0) -> bytes:
        """Return the sender's bytes. Torch's own calls for objects would unpickle them."""
        if self.size == 1:
            return data
        with _peers_alive():
            dist.broadcast(length := torch.tensor([len(data)], device=self.device), sender)
            buffer = bytearray(data if self.rank == sender else int(length))
            if not buffer:
                return b""
            dist.broadcast(tensor := torch.frombuffer(buffer, dtype=torch.uint8).to(self.device), sender)
        return tensor.cpu().numpy().tobytes()

    def gather(self, value: Any) -> list[Any]:
        """Return every process's JSON value."""
        return [json.loads(self.broadcast(json.dumps(value).encode(), sender)) for sender in range(self.size)]

    def copy_weights(self, model: torch.nn.Module) -> None:
        if self.size > 1:
            with _peers_alive():
                for parameter in model.parameters():
                    dist.broadcast(parameter.data, 0)

    def sum_gradients(self, parameters: Sequence[Tensor]) -> None:
        """Add up the gradients in one exchange. A parameter that no process used keeps none, as it would in one."""
        if self.size == 1:
            return
        used = parameters[0].new_tensor([parameter.grad is not None for parameter in parameters])
        own = [p.new_zeros(p.numel()) if p.grad is None else p.grad.flatten() for p in parameters]
        with _peers_alive():
            dist.all_reduce(joined := torch.cat([*own, used]))
        *sums, used = joined.split([*map(len, own), len(used)])
        for parameter, total, users in zip(parameters, sums, used.tolist(), strict=True):
            parameter.grad = total.view_as(parameter) if users else None


def process_count() -> int:
    """Return how many processes torchrun started, on all machines together."""
    return _setting("WORLD_SIZE", 1)


@contextmanager
def join_process_group(gpu_ranks: Sequence[int]) -> Iterator[ProcessGroup]:
    device = _device(gpu_ranks)
    if process_count() == 1:
        yield ProcessGroup(device)
        return
    try:
        dist.init_process_group("nccl" if gpu_ranks else "gloo", device_id=device if gpu_ranks else None)
    except (RuntimeError, ValueError) as error:
        raise SarcasmError(
            f"WORLD_SIZE is {process_count()}, but the processes could not meet ({_gist(error)}). "
            "Start them with torchrun, at an address that every machine can reach, or unset WORLD_SIZE."
        ) from None
    handler = signal.signal(signal.SIGTERM, _stop)
    try:
        yield ProcessGroup(device, dist.get_rank(), dist.get_world_size())
    except BaseException:
        # torchrun is about to stop every process, which must not cut this one's message short.
        handler = signal.SIG_IGN
        raise
    finally:
        signal.signal(signal.SIGTERM, handler)
        # NCCL would wait here for a process that is gone.
        if handler != signal.SIG_IGN or not gpu_ranks:
            dist.destroy_process_group()


def check_gpus(gpus: Sequence[int]) -> None:
    for gpu in gpus:
        if not 0 <= gpu < torch.cuda.device_count():
            raise SarcasmError(
                f"GPU {gpu} was asked for, but torch sees {torch.cuda.device_count()}. "
                "Drop gpu_ranks (or -gpu, or DEVICE=cuda), or run `make setup DEVICE=cuda` on a machine with a GPU."
            )


def _device(gpu_ranks: Sequence[int]) -> torch.device:
    if not gpu_ranks:
        return _CPU
    check_gpus(gpu_ranks)
    here = _setting("LOCAL_WORLD_SIZE", 1)
    if not here == len(gpu_ranks) == len(set(gpu_ranks)):
        raise SarcasmError(
            f"gpu_ranks is {list(gpu_ranks)}, and this machine runs {here} training process(es). Name one GPU for "
            f"each, or start them with `torchrun --nproc-per-node {len(set(gpu_ranks))} -m onmt_sarcasm train`."
        )
    device = torch.device("cuda", gpu_ranks[_setting("LOCAL_RANK", 0)])
    torch.cuda.set_device(device)
    return device


def _setting(name: str, default: int) -> int:
    value = os.environ.get(name) or str(default)
    if not value.isdecimal() or int(value) < default:
        raise SarcasmError(f"{name} is '{value}'. Unset it, and let torchrun set it.")
    return int(value)


@contextmanager
def _peers_alive() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise SarcasmError(f"another training process has stopped ({_gist(error)}). {_RESUME}") from None


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise SarcasmError(f"told to stop, as happens when another training process has stopped. {_RESUME}")


def _gist(error: Exception) -> str:
    """Return the first sentence of torch's message, without its place in torch's source."""
    return re.split(r"\n|\. ", re.sub(r"^\[.*?\] ", "", str(error)))[0]
