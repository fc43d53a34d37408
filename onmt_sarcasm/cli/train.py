"""OpenNMT's commands, as the plugin has them. Their flags are OpenNMT's."""

import pkgutil
from collections.abc import Sequence
from importlib.util import find_spec

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.systems import SETUP_CURE

# Each is `onmt-sarcasm NAME`, and also `onmt_NAME`.
COMMANDS = {
    "train": ("training.onmt_train:train", "train a model"),
    "translate": ("training.onmt_train:translate", "decode a file with a trained model"),
    "average_models": ("opennmt.conversion:average", "average models' weights"),
    "release_model": ("opennmt.conversion:release", "convert a model for OpenNMT or CTranslate2"),
}


def run(command: str, argv: Sequence[str]) -> None:
    if find_spec("onmt") is None or find_spec("safetensors") is None:
        raise SarcasmError(f"onmt_{command} needs OpenNMT-py 3.5.1 and safetensors. {SETUP_CURE}")
    pkgutil.resolve_name(f"onmt_sarcasm.{COMMANDS[command][0]}")(argv)
