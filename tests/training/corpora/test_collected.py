import shutil

import pytest

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.training.corpora.collected import COLLECTIONS, collected, read_collection
from onmt_sarcasm.training.corpora.sources import MIRROR_VARIABLE, fetch, sources


@pytest.mark.parametrize("name", COLLECTIONS)
def test_a_collection_gives_texts_without_its_own_markup(name):
    rows = read_collection(name)
    share = sum(sarcastic for _, sarcastic in rows) / len(rows)
    assert len(rows) > 5000
    assert share == 1 if name in ("cliche", "tran") else 0.4 < share < 0.6
    assert not any("\x1f" in text or "\t\t" in text or text == "Tweet" for text, _ in rows)


def test_a_collection_that_has_gone_is_named_and_can_be_left_out(tmp_path, monkeypatch):
    source = sources()["ptacek"]
    (kept := tmp_path / source.repo / source.path).parent.mkdir(parents=True)
    shutil.copy(fetch("ptacek"), kept)
    monkeypatch.setenv(MIRROR_VARIABLE, str(tmp_path))
    read_collection.cache_clear()
    others = set(COLLECTIONS) - {"ptacek"}
    with pytest.raises(SarcasmError, match=r"'tran' cannot be read.*sarcasmCleanData.*'--without tran'"):
        collected(True, others - {"tran"})
    assert collected(True, others) == [text for text, sarcastic in read_collection("ptacek") if sarcastic]
    with pytest.raises(SarcasmError, match="Did you mean 'ptacek'"):
        collected(True, ["ptacec"])
