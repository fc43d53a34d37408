"""Train the first judges and fix their thresholds. A part that is already in the folder is kept."""

import argparse
import random
import sys
from pathlib import Path

import torch
from safetensors.torch import save
from torch import Tensor

from eval.judges import first, panel
from eval.judges.encoder import Encoder
from eval.judges.pretrained import MINILM, REVISIONS, ROBERTA
from eval.training import fluency, sarcasm
from eval.training.data import public
from eval.training.thresholds import thresholds
from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.files import atomic_file
from onmt_sarcasm.io.manifest import write_manifest

SEED = 1


def _save(path: Path, weights: dict[str, Tensor]) -> None:
    with atomic_file(path) as temporary:
        temporary.write_bytes(save({name: weight.detach().half() for name, weight in weights.items()}))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.training", description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    data, folder = public(args.corpora), args.folder
    if not (folder / first.SARCASM).exists():
        torch.manual_seed(SEED)
        encoder = Encoder()
        sarcasm.train(encoder, data, random.Random(SEED))
        _save(folder / first.SARCASM, encoder.trained())
    if not (folder / first.FLUENCY).exists():
        torch.manual_seed(SEED)
        _save(folder / first.FLUENCY, fluency.train(Encoder(), data, random.Random(SEED)).state_dict())
    manifest = {
        "pretrained": {name: REVISIONS[name] for name in (ROBERTA, MINILM)},
        "thresholds": thresholds(first.Judges(folder), data, random.Random(SEED)),
    }
    write_manifest(folder / panel.MANIFEST, panel.VERSION, (first.SARCASM, first.FLUENCY), **manifest)
    print(f"thresholds: {manifest['thresholds']}")


if __name__ == "__main__":
    sys.exit(run_command(main))
