"""Where the kernels apply."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from onmt_sarcasm.opennmt.fast.copy_model import CopyModel
from onmt_sarcasm.opennmt.options import ARCHITECTURE
from onmt_sarcasm.opennmt.seq2seq import Seq2Seq
from onmt_sarcasm.opennmt.storage import load_model, read_config


def fastest(architecture: Mapping[str, Any], device: torch.device) -> type[Seq2Seq]:
    """A stored architecture names a key beyond ARCHITECTURE only where it departs from the paper's network."""
    papers = architecture.keys() <= set(ARCHITECTURE) and architecture.get("encoder_type") in ("rnn", "brnn")
    return CopyModel if papers and device.type == "cpu" else Seq2Seq


def load_seq2seq(folder: Path, device: str = "cpu") -> Seq2Seq:
    return load_model(folder, fastest(read_config(folder).architecture, torch.device(device))).to(device)
