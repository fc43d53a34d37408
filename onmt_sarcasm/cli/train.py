"""`onmt-sarcasm train`, which is also `onmt_train`."""

from collections.abc import Sequence
from importlib.util import find_spec

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.systems import SETUP_CURE


def run(argv: Sequence[str]) -> None:
    if find_spec("onmt") is None or find_spec("safetensors") is None:
        raise SarcasmError(f"training needs OpenNMT-py 3.5.1 and safetensors. {SETUP_CURE}")
    from onmt_sarcasm.training.onmt_train import train

    train(argv)
