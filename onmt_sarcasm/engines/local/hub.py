"""Fetching a pretrained model from Hugging Face, exactly as it was when an adapter was trained on it."""

import sys
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.constants import HF_HUB_CACHE

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import sha256

FILES = ("config.json", "tokenizer.json", "model.safetensors")


@dataclass(frozen=True)
class Pin:
    """A model's name and commit, the hash of each of its FILES, and their size in all."""

    name: str
    revision: str
    sha256: dict[str, str]
    bytes: int

    @classmethod
    def of(cls, name: str, revision: str) -> "Pin":
        paths = [_download(name, revision, file) for file in FILES]
        sizes = (path.stat().st_size for path in paths)
        return cls(name, revision, {path.name: sha256(path) for path in paths}, sum(sizes))

    def fetch(self) -> Path:
        """Return the folder of its files, once each has matched its hash. A stopped download is never taken for one."""
        if not all(isinstance(try_to_load_from_cache(self.name, file, revision=self.revision), str) for file in FILES):
            size = f"{self.bytes / 1e9:.1f} GB"
            print(f"Downloading {self.name} ({size}) from Hugging Face to {HF_HUB_CACHE}.", file=sys.stderr)
        for path in (_download(self.name, self.revision, file) for file in FILES):
            if sha256(path) != self.sha256[path.name]:
                raise SarcasmError(
                    f"{path.name} of {self.name} does not match its pinned hash. "
                    f"Delete {path.resolve()}, and run this again to download it afresh."
                )
        return path.parent


def _download(name: str, revision: str, file: str) -> Path:
    try:
        return Path(hf_hub_download(name, file, revision=revision))
    except Exception as error:  # Those of the disk, the hub and its two transports share no narrower base.
        cause = str(error).strip().partition("\n")[0].partition(". ")[0]
        raise SarcasmError(
            f"could not download {file} of {name} ({cause}). "
            f"Check the network and the free space in {HF_HUB_CACHE}, and run this again."
        ) from None
