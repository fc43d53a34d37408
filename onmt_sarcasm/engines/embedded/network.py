"""The int8 T5, run by ONNX Runtime on one source at a time, so that no text can change another's arithmetic."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

ENCODER, DECODER = "encoder.onnx", "decoder.onnx"
EMBEDDINGS = ("embeddings.npy", "embedding_scales.npy")
# T5 tells positions apart up to this far. An offset is a key's position less the query's, plus REACH.
REACH = 128
HIDDEN = 2 * REACH + 1
# How many of the likeliest next pieces the decoder returns.
CHOICES = 8
ROOT = -1


def _session(path: Path) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # ONNX Runtime otherwise reports its use to Microsoft.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Texts run side by side, which is faster than splitting small products.
    # On x86 without VNNI, unsigned activations times signed weights overflow the 16-bit sums. With this setting the
    # extended optimisations store the weights unsigned there, which is exact.
    options.add_session_config_entry("session.x64quantprecision", "1")
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.enable_mem_pattern = False  # It would keep a plan for every shape that it has seen.
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


class Network:
    def __init__(self, folder: Path) -> None:
        self.encoder, self.decoder = _session(folder / ENCODER), _session(folder / DECODER)
        self._embeddings, self._scales = (np.load(folder / name) for name in EMBEDDINGS)

    def embed(self, pieces: Sequence[int]) -> Array:
        rows = np.array(pieces)
        return self._embeddings[rows] * self._scales[rows, None]


class Tree:
    """Every target piece read so far for one source. Each attends to its ancestors alone."""

    def __init__(self, network: Network, source: Sequence[int]) -> None:
        self._network = network
        positions = np.arange(len(source))
        offsets = (positions - positions[:, None]).clip(-REACH, REACH) + REACH
        memory = network.encoder.run(None, {"states": network.embed(source), "offsets": offsets})
        self._memory = {f"memory{i}": part for i, part in enumerate(memory)}
        self._past = {f"past{i}": part[:, :0] for i, part in enumerate(memory)}
        self._paths: list[list[int]] = []
        self._unread: list[int] = []

    def add(self, parent: int, *pieces: int) -> int:
        """Hang a run of pieces from a node, or from ROOT, and return the node of the last."""
        for piece in pieces:
            self._paths.append([*(self._paths[parent] if parent != ROOT else []), len(self._paths)])
            self._unread.append(piece)
            parent = len(self._paths) - 1
        return parent

    def predict(self, nodes: Sequence[int]) -> list[dict[int, float]]:
        """Read what was added. For each of these new nodes, return its likeliest next pieces' log-probabilities."""
        first = len(self._paths) - len(self._unread)
        offsets = np.full((len(self._unread), len(self._paths)), HIDDEN)
        for row, path in zip(offsets, self._paths[first:], strict=True):
            row[path] = np.arange(REACH + 1 - len(path), REACH + 1)
        new = {
            "states": self._network.embed(self._unread),
            "offsets": offsets.clip(0),
            "asked": np.array(nodes) - first,
        }
        *past, scores, pieces = self._network.decoder.run(None, new | self._memory | self._past)
        self._past, self._unread = dict(zip(self._past, past, strict=True)), []
        return [dict(zip(*row, strict=True)) for row in zip(pieces.tolist(), scores.tolist(), strict=True)]
