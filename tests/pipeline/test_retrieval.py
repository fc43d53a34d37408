import shutil

import pytest

from gazetteer.index import build_index
from onmt_sarcasm import SarcasmError
from onmt_sarcasm.pipeline import lucene as bridge
from onmt_sarcasm.pipeline.retriever import EmbeddedRetriever, StrongMatches, load_retriever
from onmt_sarcasm.pipeline.situations import read_situations
from onmt_sarcasm.pipeline.systems import SHIPPED
from onmt_sarcasm.training.corpora import datasets

GAZETTEER = SHIPPED / "gazetteer.tsv"


@pytest.fixture(scope="module")
def index(java, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lucene") / "index"
    assert build_index(GAZETTEER, folder) >= 2500
    return folder


def test_the_embedded_scorer_gives_lucenes_top_hit(index):
    lucene, embedded = load_retriever(GAZETTEER, index), EmbeddedRetriever(read_situations(GAZETTEER))
    assert isinstance(lucene, bridge.LuceneRetriever)
    queries = datasets.lines("benchmark.input")
    hits = list(map(lucene.search, queries))
    assert hits == list(map(embedded.search, queries))
    assert sum(hit is not None for hit in hits) >= 0.8 * len(queries)


def test_a_query_is_text_and_no_match_is_no_situation(index):
    lucene = load_retriever(GAZETTEER, index)
    assert "bus" in lucene.search("bus")
    assert lucene.search('-bus AND "(*:*)^~ [') == lucene.search("bus")
    assert [lucene.search(query) for query in ("xqzzy", "*:*", "")] == [None] * 3


def test_a_weak_match_is_no_situation():
    situations = ["missing the bus", "my phone freezes", "having no wifi", "my phone breaks", "being slow"]
    retriever = StrongMatches(EmbeddedRetriever(situations), situations)
    assert retriever.search("i missed my bus") == "missing the bus"
    assert retriever.search("there is no wifi") == "having no wifi"
    assert retriever.search("the phone bus is slow") == "being slow"
    assert [retriever.search(query) for query in ("my phone is old", "the wifi is old", "")] == [None] * 3


def test_an_index_of_another_gazetteer_is_refused(index, tmp_path):
    (tmp_path / "other.tsv").write_text(GAZETTEER.read_text() + "one more\t1\t1\n")
    with pytest.raises(SarcasmError, match="make index"):
        load_retriever(tmp_path / "other.tsv", index)


def test_without_java_the_embedded_scorer_serves(index, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda program: None)
    monkeypatch.setattr(bridge, "_java_home", bridge._java_home.__wrapped__)
    assert isinstance(load_retriever(GAZETTEER, index), EmbeddedRetriever)
