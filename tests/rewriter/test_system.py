import shutil
import subprocess
import sys

import pytest

from onmt_sarcasm import SarcasmError, load
from onmt_sarcasm.rewriter.system import SHIPPED
from onmt_sarcasm.text.offensive import offensive_words

TEXTS = ["My train was cancelled again", "I hate it when the bus is late", "the printer is out of ink"]


@pytest.fixture(scope="module")
def rewriter():
    return load()


def test_the_default_system_recasts_a_complaint_as_a_sentence(rewriter):
    for result, word in zip(rewriter.generate(TEXTS), ("train", "bus", "printer"), strict=True):
        assert (result.system, result.status) == ("rewriter", "ok")
        assert result.trace["device"] != "wrap"
        assert word in result.output.lower()
        assert result.output[0].isupper()
        assert result.output[-1] in ".!?"
        assert "hate" not in result.output
        assert not offensive_words(result.output)


def test_output_depends_on_the_seed_and_never_on_the_batch(rewriter):
    together = rewriter.generate(TEXTS, seed=3)
    assert together == [rewriter.generate([text], seed=3)[0] for text in TEXTS]
    assert any(rewriter.generate(TEXTS, seed=seed) != together for seed in range(3))


def test_alternatives_differ_and_leave_the_first_output_alone(rewriter):
    [result] = rewriter.generate(TEXTS[:1], n=5)
    assert len({result.output, *result.alternatives}) == 5
    assert result.output == rewriter.generate(TEXTS[:1])[0].output


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("Ryanair charged Zoë €55.20 for a 2kg bag 😡", ["Ryanair", "Zoë", "€55.20", "2kg", "😡"]),
        (
            "@BT_Care my line is down, see https://example.com/x?y=1",
            ["@BT_Care", "https://example.com/x?y=1"],
        ),
        (
            "The 7:42 was late. Then Priya lost my keys. Now it's raining in Łódź.",
            ["7:42", "Priya", "Łódź", "keys"],
        ),
        ("The queue was long and " * 12 + "Omar left at 5", ["Omar", "5"]),
    ],
)
def test_facts_are_kept_exactly_in_both_directions(rewriter, text, facts):
    for result in rewriter.generate([text], n=3) + rewriter.interpret([text]):
        for output in (result.output, *result.alternatives):
            assert [fact for fact in facts if fact not in output] == []


def test_no_event_of_a_message_is_dropped_in_either_direction(rewriter):
    text = "The 7:42 was late. Then Priya lost my keys. Now it's raining in Łódź."
    for result in rewriter.generate([text], n=3) + rewriter.interpret([text]):
        for output in (result.output, *result.alternatives):
            assert [event for event in ("late", "keys", "rain") if event not in output.lower()] == []


def test_interpreting_drops_the_false_cheer(rewriter):
    [result] = rewriter.interpret(["I just love waiting an hour for the bus."])
    assert "bus" in result.output
    assert "love" not in result.output


def test_grave_and_foreign_text_is_declined_with_a_reason(rewriter):
    texts = ["My father died on Sunday", "Mon train est encore annulé", "!!!", "my phone died"]
    grave, foreign, wordless, figurative = rewriter.generate(texts)
    assert (grave.status, foreign.status, wordless.status, figurative.status) == (*["declined"] * 3, "ok")
    assert "death" in grave.reason
    assert "English" in foreign.reason
    assert load(decline=False).generate(texts[:1])[0].status == "ok"


def test_a_damaged_model_is_explained(tmp_path):
    folder = shutil.copytree(SHIPPED, tmp_path / "model", ignore=shutil.ignore_patterns("*.onnx"))
    with pytest.raises(SarcasmError, match=r"decoder\.onnx is missing.*make rewriter"):
        load(model=folder)


def test_zeroed_weights_of_the_right_size_are_refused(tmp_path):
    weights = shutil.copytree(SHIPPED, tmp_path / "model") / "embeddings.npy"
    weights.write_bytes(weights.read_bytes()[:128].ljust(weights.stat().st_size, b"\0"))
    with pytest.raises(SarcasmError, match=r"embeddings\.npy is damaged"):
        load(model=weights.parent)


def test_generating_imports_nothing_heavy():
    code = "import sys, onmt_sarcasm; onmt_sarcasm.load().generate(['The bus is late']); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "onnxruntime" in modules
    assert not modules & {"torch", "spacy", "onmt", "transformers"}


def test_make_generate_passes_its_text_on_as_text(make):
    assert "$HOME" in make("generate", 'TEXT=My "shell" won\'t print $HOME or $(shell echo hi)')


def test_a_grave_word_passes_only_when_it_is_said_of_a_thing(rewriter):
    jokes = ["The wifi is on life support.", "my laptop passed away mid essay"]
    grave = [
        "The life support machine was switched off",
        "I had a heart attack on my commute",
        "The tumour ate my savings",
    ]
    assert [result.status for result in rewriter.generate(jokes + grave)] == ["ok"] * 2 + ["declined"] * 3


def test_the_runtimes_telemetry_is_off_before_it_starts():
    code = "import os, onmt_sarcasm; os.environ.pop('ORT_DISABLE_TELEMETRY', 0); onmt_sarcasm.load(); print(os.environ)"
    assert "'ORT_DISABLE_TELEMETRY': '1'" in subprocess.check_output([sys.executable, "-c", code], text=True)
