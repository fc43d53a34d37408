from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.training.corpora import build
from onmt_sarcasm.training.corpora.overlap import OverlapFilter
from onmt_sarcasm.training.corpora.own import Own


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("@bob I don't LOVE #Mondays &amp; rain\\nat all #sarcasm #not", "i dont love mondays rain at all"),
        ("RT so \\u201cfun\\u201d http://t.co/x 100%", "so fun"),
        ("it s\tsooooo\x85good", "its soo good"),
    ],
)
def test_tweets_and_plain_corpora_come_out_alike(raw, clean):
    assert build.clean_sentence(raw) == clean


def test_each_dropped_sentence_names_its_step():
    raw = {
        "P": ["fine day", "Fine day!", "#yay", "go " * 31, "both"],
        "S": ["both", "you retard", "kept for the test"],
    }
    table = build.clean_corpora(raw, OverlapFilter(["Kept for the #test!  ", "kept for the test"]))
    steps = [
        "",
        "duplicate",
        "empty",
        "over 30 words",
        *["in two corpora"] * 2,
        "slur",
        "near copy of held-out text",
    ]
    assert table["dropped"].tolist() == steps


def test_the_split_is_80_10_10_whatever_the_order():
    sentences = [f"sentence {i}" for i in range(100)]
    parts = build.split(sentences)
    assert [len(parts[name]) for name in ("train", "valid", "test")] == [80, 10, 10]
    assert sorted(text for part in parts.values() for text in part) == sorted(sentences)
    assert build.split(sentences[::-1]) == parts


def test_an_empty_corpus_is_refused_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "PUBLIC", {"P": list})
    monkeypatch.setattr(build, "held_out", lambda: OverlapFilter([]))
    (tmp_path / "mine.txt").write_text("\n\n")
    with pytest.raises(SarcasmError, match=r"mine\.txt.*0 usable sentences"):
        build.build(tmp_path / "corpora", {"P": Own(tmp_path / "mine.txt")})
    assert not (tmp_path / "corpora").exists()


words = st.sets(st.sampled_from("abcdefgh"), min_size=1, max_size=7)


@given(protected=st.lists(words, max_size=12), candidate=words)
def test_the_overlap_index_finds_what_comparing_every_pair_finds(protected, candidate):
    near = any(len(candidate & other) / len(candidate | other) >= 0.8 for other in protected)
    assert (" ".join(candidate) in OverlapFilter(map(" ".join, protected))) == near


@pytest.mark.parametrize(
    ("name", "text", "label"),
    [
        ("a.csv", 'class,text\nsarc,"Oh, good."\nnotsarc,It works.\n\nSarc ,Lovely.\n', "class=sarc"),
        ("a.tsv", "Export\n\ntext\tlabel\nOh, good.\t1\nIt works.\t0\nLovely.\t1.0\n", "label=1"),
        (
            "a.jsonl",
            '{"y": 1, "text": "Oh, good."}\n{"y": 0, "text": "It works."}\n{"y": "1", "text": "Lovely."}',
            "y=1",
        ),
        (
            "a.json",
            '[{"y": true, "text": "Oh, good."}, {"y": null, "text": "No."}, {"y": true, "text": "Lovely."}]',
            "y=TRUE",
        ),
    ],
)
def test_a_table_is_read_by_column_and_label_and_never_as_sentences(tmp_path, name, text, label):
    (path := tmp_path / name).write_text(text)
    assert Own(path, "text", label).texts() == ["Oh, good.", "Lovely."]
    with pytest.raises(SarcasmError, match=r"with the columns.*'text'.*COLUMN=text"):
        Own(path).texts()
    with pytest.raises(SarcasmError, match=r"no row .* has 'x' .* Its labels are: '"):
        Own(path, "text", f"{label.partition('=')[0]}=x").texts()


def test_an_empty_result_names_the_filter_that_can_be_turned_off(tmp_path, monkeypatch):
    things = ["bus", "tram", "cab", "van", "ship", "boat", "jet", "ferry", "lift", "bike"]
    texts = [f"the {thing} is late again" for thing in things]
    (tmp_path / "mine.txt").write_text("\n".join(texts))
    monkeypatch.setattr(build, "PUBLIC", {"P": things.copy, "N": lambda: [f"no {t}" for t in things], "S": list})
    monkeypatch.setattr(build, "held_out", lambda: OverlapFilter(texts))
    run = partial(build.build, tmp_path / "corpora", {"S": Own(tmp_path / "mine.txt")})
    with pytest.raises(SarcasmError, match=r"10 over 4 words.*--max-words 0"):
        run(max_words=4)
    with pytest.raises(SarcasmError, match=r"10 near copy.*--keep-overlap"):
        run(max_words=0)
    run(max_words=0, keep_overlap=True)
    assert len((tmp_path / "corpora/S.train.txt").read_text().splitlines()) == 8


def test_s_and_t_keep_clear_of_what_the_judges_learnt_from(tmp_path):
    (judged := tmp_path / "judged.tsv").write_text("1\tOh good, the tram is late.\n")
    things = [f"{size} {thing} that never ever works" for size in ("big", "wee") for thing in "abcdefghij"]
    tested = build.split(things)["test"][0]
    raw = {"N": things, "S": [f"my {tested}", "oh good the tram is late", "what a treat"], "T": ["a plain remark"]}
    table = build.clean_corpora(raw, OverlapFilter([]))
    build.keep_from_judges(table, {"S", "T"}, [judged])
    assert table["text"][table["dropped"] != ""].tolist() == raw["S"][:2]
