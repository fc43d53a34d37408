"""The cache of converted models, and the pins of their sources."""

import errno
from dataclasses import replace

import pytest
from huggingface_hub import constants

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.engines.local.converted import VARIABLE, converted
from onmt_sarcasm.engines.local.hub import Pin
from tests.dialogue.scripted import SMALL_MODEL


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(tmp_path))
    return tmp_path


def test_a_model_is_converted_once_and_again_only_if_it_is_damaged_or_another(cache):
    made = []

    def convert(folder):
        made.append((folder / "model.bin").write_text("weights"))

    folder = converted("owner/toy", 1, convert)
    assert (converted("owner/toy", 1, convert), len(made)) == (folder, 1)
    (folder / "model.bin").write_text("weighty")
    assert (converted("owner/toy", 1, convert) / "model.bin").read_text() == "weights"
    assert converted("owner/toy", 2, convert) != folder
    assert len(made) == 3


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_full_disk_or_a_stop_leaves_nothing_half_made(cache, fault):
    def convert(folder):
        (folder / "model.bin").write_text("half")
        raise fault

    with pytest.raises((SarcasmError, KeyboardInterrupt), match=f"^$|No space left on device.*{VARIABLE}"):
        converted("toy", 1, convert)
    assert not any(path.is_dir() for path in cache.iterdir())


def test_what_a_killed_conversion_left_is_cleared(cache):
    folder = converted("toy", 1, lambda folder: (folder / "model.bin").touch())
    folder.rename(cache / f".{folder.name}.0a1b2c3d.tmp")
    converted("toy", 1, lambda folder: (folder / "model.bin").touch())
    assert [path for path in cache.iterdir() if path.is_dir()] == [folder]


def test_a_file_that_is_not_the_pinned_one_is_refused():
    pin = Pin.of(SMALL_MODEL, "main")
    assert (pin.fetch() / "model.safetensors").stat().st_size > 0.9 * pin.bytes
    with pytest.raises(SarcasmError, match=r"config\.json of .* does not match its pinned hash"):
        replace(pin, sha256=pin.sha256 | {"config.json": "0" * 64}).fetch()


def test_a_download_is_announced_and_its_failure_explained(monkeypatch, capsys):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(SarcasmError, match="Check the network"):
        Pin(SMALL_MODEL, "0" * 40, {}, 3_400_000_000).fetch()
    assert f"Downloading {SMALL_MODEL} (3.4 GB)" in capsys.readouterr().err
