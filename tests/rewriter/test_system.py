import re
import shutil
import subprocess
import sys

import pytest

from onmt_sarcasm import SarcasmError, load
from onmt_sarcasm.engines.embedded.model import SHIPPED
from onmt_sarcasm.engines.embedded.vocabulary import DEVICES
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
    for result in rewriter.generate([text], n=3) + load(decline=False).interpret([text]):
        for output in (result.output, *result.alternatives):
            assert [fact for fact in facts if fact not in output] == []


def test_no_event_of_a_message_is_dropped_in_either_direction(rewriter):
    text = "The 7:42 was late. Then Priya lost my keys. Now it's raining in Łódź."
    for result in rewriter.generate([text], n=3) + load(decline=False).interpret([text]):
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


def test_a_greeting_a_request_and_a_sign_off_stay_as_they_were(rewriter):
    kept = "Hi there.", "Could you send an engineer tomorrow?", "Regards, Sam"
    [result] = rewriter.generate([f"{kept[0]} Our heating has been off for 3 days. {kept[1]} {kept[2]}"])
    assert result.output.startswith(kept[0])
    assert result.output.endswith(f"{kept[1]} {kept[2]}")
    assert "Our heating has been off for 3 days." not in result.output


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("My 🐶 ate my 🍕 again", r"🐶.* my 🍕"),
        ("The meeting moved from Monday → Friday", "Monday → Friday"),
        ("Running rm -rf ./build deleted my notes", r"rm -rf \./build"),
        ("WHY IS HTTPS://YOUTU.BE/XKQPAB SO SLOW", "HTTPS://YOUTU.BE/XKQPAB"),
        ("The sheet breaks on =SUM(A1:A9) every time", r"=SUM\(A1:A9\)"),
    ],
)
def test_links_code_and_emoji_keep_their_characters_and_their_place(rewriter, text, span):
    assert re.search(span, rewriter.generate([text])[0].output)


def test_a_long_message_uses_no_device_twice(rewriter):
    faults = ["The room was cold", "The lift was broken", "The soup was salty", "The pool was shut", "The bed was hard"]
    [result] = rewriter.generate([" ".join(f"{fault} on day {day}." for day in (1, 2, 3) for fault in faults)])
    devices = result.trace["device"].split(" | ")
    assert len(set(devices)) == len(devices) == 3


def test_a_text_with_no_complaint_is_declined_for_that_reason(rewriter):
    texts = ["Thanks for lunch, it was lovely to see you.", "The meeting is at ten in room four."]
    assert all(one.status == "declined" and "no complaint" in one.reason for one in rewriter.generate(texts))
    assert [one.status for one in load(decline=False).generate(texts)] == ["ok", "ok"]


def test_interpreting_leaves_sincere_text_alone_unless_it_is_marked(rewriter):
    text = "Thanks for your help today, I really appreciate it."
    sincere, marked = rewriter.interpret([text, f"{text} /s"])
    assert (sincere.status, "sincere" in sincere.reason) == ("declined", True)
    assert (marked.status, "/s" in marked.output) == ("ok", False)
    assert load(decline=False).interpret([text])[0].status == "ok"


def test_interpreting_keeps_a_negation(rewriter):
    assert re.search("not|n't|unable", rewriter.interpret(["I love not being able to find my keys"])[0].output)


def test_detect_tells_mock_praise_from_real_praise(rewriter):
    mock, real = rewriter.detect(["I love it when my flight is cancelled", "I love it when my friends visit"])
    assert (mock.output, real.output) == ("sarcastic", "sincere")
    assert 1 >= mock.probability > 0.5 > real.probability >= 0


@pytest.mark.parametrize("trope", DEVICES)
def test_a_trope_chooses_the_device(rewriter, trope):
    assert rewriter.generate(TEXTS[:1], tropes=[trope])[0].trace["device"] == trope


def test_an_unknown_trope_is_refused_with_the_valid_names(rewriter):
    with pytest.raises(SarcasmError, match=r"no trope 'thank'.*praise, thanks"):
        rewriter.generate([], tropes=["thank"])


def test_a_marker_goes_and_code_that_looks_like_one_stays():
    marked, code = load(decline=False).interpret(["Great service #not. Call me.", "Love how `rd /s /q build` hangs"])
    assert marked.trace["model_input"] == "Great service. Call me."
    assert "`rd /s /q build`" in code.output
