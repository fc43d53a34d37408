"""What `make setup` does on the wrong Python, and with a download that is not the pinned one."""

import io
import runpy
import sys

import pytest

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.training import resources


@pytest.fixture
def setup_on_python_13(monkeypatch, tmp_path):
    main = runpy.run_path("recipes/make/environment.py")["main"]
    monkeypatch.setattr(sys, "version_info", (3, 13, 0))
    monkeypatch.setenv("PATH", str(tmp_path))
    return lambda: main(tmp_path / "env", "cpu")


def test_with_no_fitting_python_it_stops_at_once_and_names_the_versions(setup_on_python_13, tmp_path):
    with pytest.raises(SystemExit, match=r"need python3\.11 or python3\.12"):
        setup_on_python_13()
    assert list(tmp_path.iterdir()) == []


def test_it_hands_over_to_a_fitting_python(setup_on_python_13, tmp_path):
    (other := tmp_path / "python3.12").write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/called\n')
    other.chmod(0o755)
    with pytest.raises(SystemExit) as ended:
        setup_on_python_13()
    assert ended.value.code == 0
    assert (tmp_path / "called").read_text().endswith(f"environment.py {tmp_path / 'env'} cpu\n")


@pytest.mark.parametrize(
    "route", ["tagger_from_makers", "tagger_from_conda", "wordnet_from_makers", "wordnet_from_debian"]
)
def test_every_route_checks_its_hash(monkeypatch, tmp_path, route):
    monkeypatch.setattr("urllib.request.urlopen", lambda *_, **__: io.BytesIO(b"something else"))
    with pytest.raises(SarcasmError, match="wrong hash"):
        resources._install("it", tmp_path / "it", getattr(resources, f"_{route}"))
    assert list(tmp_path.iterdir()) == []
