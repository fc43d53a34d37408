import hashlib
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.training.corpora.sources import Source, download, from_mirror

BODY = b"one line\n"
SOURCE = Source("toy", "owner/repo", "abc1234", "data/a file.txt", hashlib.sha256(BODY).hexdigest())


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    file = tmp_path / "served" / SOURCE.repo / SOURCE.commit / SOURCE.path
    file.parent.mkdir(parents=True)
    file.write_bytes(BODY)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as running:
        Thread(target=running.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def test_a_download_is_kept_and_replaced_if_damaged(server, tmp_path):
    path = download(SOURCE, tmp_path / "got", server)
    assert path.read_bytes() == BODY
    assert download(SOURCE, tmp_path / "got", f"{server}/nothing-here") == path
    path.write_bytes(b"damaged")
    assert download(SOURCE, tmp_path / "got", server).read_bytes() == BODY


@pytest.mark.parametrize(("change", "message"), [({"sha256": "0"}, "wrong SHA-256"), ({"commit": "x"}, "404")])
def test_a_failed_download_leaves_no_file(server, tmp_path, change, message):
    with pytest.raises(SarcasmError, match=f"{message}.*ONMT_SARCASM_DATA"):
        download(replace(SOURCE, **change), tmp_path / "got", server)
    assert not [path for path in (tmp_path / "got").rglob("*") if path.is_file()]


def test_a_mirror_is_checked_too(tmp_path):
    with pytest.raises(SarcasmError, match="lacks"):
        from_mirror(SOURCE, tmp_path)
    file = tmp_path / SOURCE.repo / SOURCE.path
    file.parent.mkdir(parents=True)
    file.write_bytes(b"changed")
    with pytest.raises(SarcasmError, match="wrong SHA-256"):
        from_mirror(SOURCE, tmp_path)
