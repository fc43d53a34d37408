"""A trained model in any of its three forms: an export folder, a checkpoint of ours, or one of OpenNMT's."""

from pathlib import Path

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.opennmt.checkpoints import read_checkpoint
from onmt_sarcasm.opennmt.stock_checkpoints import from_stock, is_stock, read_stock
from onmt_sarcasm.opennmt.storage import MANIFEST, ModelConfig, Weights, read_export

FORMS = "Name an export folder, or a checkpoint that onmt_train wrote."


def check_exists(path: Path) -> None:
    if not path.exists():
        raise SarcasmError(f"{path} is missing. Train that model first, or correct the path.")
    if path.is_dir() and not (path / MANIFEST).exists():
        inside = [str(own.parent) for own in sorted(path.glob(f"*/{MANIFEST}"))]
        cure = f"Name one of: {', '.join(inside)}." if inside else FORMS
        raise SarcasmError(f"{path} is not the folder of one model: it has no {MANIFEST}. {cure}")


def read_trained(path: Path) -> tuple[ModelConfig, Weights]:
    check_exists(path)
    if path.is_dir():
        return read_export(path)
    if is_stock(path):
        return from_stock(read_stock(path), path)
    checkpoint = read_checkpoint(path, FORMS)
    return checkpoint.model_config, checkpoint.weights
