import json
import shutil
from pathlib import Path
from statistics import fmean

import pytest
import torch

from eval.__main__ import main
from eval.grades import READINGS, SENDABLE, read_grades
from eval.judges.cross_encoder import CrossEncoder, load_base
from eval.judges.panel import SHIPPED
from eval.judges.pretrained import DEBERTA, load_pretrained
from eval.judges.second import SecondPanel
from eval.metrics import overlap
from eval.scoring import line_scores, score
from eval.tables.rows import FIXED_SENTENCE, fixed_rows
from eval.testsets import benchmark
from onmt_sarcasm.errors import SarcasmError, run_command

SOURCE = "Sarah made me wait 40 minutes at the station."
GOOD = "I just love it when Sarah makes me wait 40 minutes at the station."


both = pytest.mark.parametrize("judges", [1, 2])


def judged(name, judges, *outputs):
    return line_scores([SOURCE] * len(outputs), outputs, judges=judges)[name]


@both
def test_case_and_final_punctuation_change_no_score(judges):
    first, *others = (
        score([SOURCE], [text], [[GOOD]], lower=True, judges=judges)
        for text in (GOOD, GOOD.upper(), GOOD[:-1], GOOD[:-1] + "!!")
    )
    assert all(other.corpus == first.corpus for other in others)


@both
def test_sarcasm_is_not_cheerfulness(judges):
    sarcastic, *sincere = judged(
        "sarcasm", judges, GOOD, SOURCE, "I love this hotel, the staff were so kind and helpful."
    )
    assert sarcastic > 0.8
    assert max(sincere) < 0.3


@both
@pytest.mark.parametrize(
    "spoiled",
    [
        GOOD.replace("Sarah", "Emily"),
        GOOD.replace("Sarah", "she"),
        GOOD.replace("40", "50"),
        GOOD.replace("station", "station in Paris"),
        GOOD.replace("station", "station and steals my wallet"),
        FIXED_SENTENCE,
    ],
)
def test_a_dropped_or_invented_fact_lowers_meaning(spoiled, judges):
    good, bad = judged("meaning", judges, GOOD, spoiled)
    assert good > 0.9
    assert bad < good - 0.03


@both
def test_scrambled_text_is_not_fluent(judges):
    fluent, scrambled = judged(
        "fluency", judges, GOOD, "wait love the Sarah when me I at it just station makes minutes 40"
    )
    assert fluent > 0.7 > 0.3 > scrambled


@both
def test_the_direction_turns_the_sarcasm_test_round_and_an_empty_output_fails_both(judges):
    sources, outputs = [SOURCE] * 3, [GOOD, SOURCE, ""]
    forward, back = (
        score(sources, outputs, direction=direction, judges=judges) for direction in ("sarcastic", "literal")
    )
    assert [[line["joint"] for line in s.lines] for s in (forward, back)] == [
        [True, False, False],
        [False, True, False],
    ]
    added = {"quality": 0} if judges == 2 else {}
    assert forward.lines[2] == {"sarcasm": 0, "meaning": 0, "fluency": 0, "joint": False} | added
    assert forward.empty == 1
    assert forward.signature != back.signature


def test_on_the_benchmark_the_first_judges_put_references_above_published_outputs_and_fail_the_controls():
    test = benchmark()
    joint = {
        row: score(test.sources, outputs, judges=1)["joint"]
        for row, outputs in ((r.label, r.outputs) for r in fixed_rows(test))
    }
    assert joint["references"] > max(value for label, value in joint.items() if "published" in label)
    assert max(joint[f"{name} (control)"] for name in ("copy", "fixed sentence", "shuffled")) < 0.15


def test_the_second_judges_give_peoples_references_the_readers_share():
    rows = [row for row in read_grades(READINGS) if (row.system, row.direction) == ("references", "sarcastic")]
    sendable = score([row.source for row in rows], [row.output for row in rows])["sendable"]
    assert sendable == pytest.approx(fmean(row.share(SENDABLE) for row in rows), abs=0.1)


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="the judges give these 40 free paraphrases 0.34")
def test_the_second_judges_find_the_benchmarks_references_sendable():
    test = benchmark().first(40)
    assert score(test.sources, test.first_references)["sendable"] > 0.4


def test_the_second_judges_put_peoples_references_far_above_every_control():
    test = benchmark().first(40)
    rows = [row for row in fixed_rows(test) if row.kind != "published"]
    sendable = {row.name: score(test.sources, row.outputs)["sendable"] for row in rows}
    assert sendable.pop("references") > max(sendable.values()) + 0.25
    assert set(sendable) == {"copy", "prefix", "fixed sentence", "shuffled"}
    assert max(sendable.values()) < 0.15


@pytest.mark.parametrize(
    "spoiled",
    [
        "I just love it when I make Sarah wait 40 minutes at the station.",
        "I just love it when Sarah does not make me wait 40 minutes at the station.",
        "I just love it when Sarah meets me at the station.",
        "I just love it when Sarah makes me wait 40 minutes at the station and then crashes my car.",
    ],
)
def test_the_second_judges_see_roles_negation_and_events(spoiled):
    for name in ("meaning", "quality"):
        good, bad = judged(name, 2, GOOD, spoiled)
        assert good > 0.5 > bad


def test_a_literal_reading_must_be_plain_and_keep_its_negations():
    source = "Love how the landlord never fixes the heating."
    outputs = ["I hate how the landlord never fixes the heating.", "I hate how the landlord fixes the heating.", source]
    outputs.append("This is so irritating.")
    good, *bad = (line["quality"] for line in score([source] * 4, outputs, direction="literal").lines)
    assert good > 0.5 > max(bad)


def test_a_pairs_scores_do_not_depend_on_its_batch():
    pairs = [("the bus is late", "so glad the bus is late"), (SOURCE * 40, GOOD * 40), ("", "what fun")]
    alone, together = (CrossEncoder(SHIPPED / "second") for _ in range(2))
    expected = [alone([pair])["meaning"][0] for pair in pairs]
    assert together(pairs)["meaning"].tolist() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("words", [1, 30, 120])
def test_leaving_out_far_positions_changes_no_state(words):
    tokenizer, ours = load_base()
    _, stock = load_pretrained(DEBERTA, dtype=torch.float32)
    batch = tokenizer([("bus " * words, "so late " * (words // 2)), ("", "fun")], padding=True, return_tensors="pt")
    with torch.no_grad():
        torch.testing.assert_close(ours.deberta(**batch)[0], stock(**batch)[0], atol=1e-4, rtol=0)


def test_changed_weights_are_refused(tmp_path):
    folder = shutil.copytree(SHIPPED / "second", tmp_path / "second")
    weights = folder / "adapter_model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-2] + b"\x01\x02")
    with pytest.raises(SarcasmError, match=r"adapter_model\.safetensors is damaged"):
        SecondPanel(folder)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    def run(*flags, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        paths = [part for name in files for part in (f"--{name}", str(tmp_path / name))]
        monkeypatch.setattr("sys.argv", ["eval", "score", *paths, *flags])
        return run_command(main), *capsys.readouterr()

    return run


def test_the_first_judges_give_the_released_scores_and_signature(java, command):
    released = json.loads(Path(__file__).with_name("released_scores.json").read_text())
    record = json.loads(command("--json", "--judges", "1", **released["files"])[1])
    assert record["signature"] == released["signature"]
    assert list(record["corpus"]) == list(released["corpus"])
    assert record["corpus"] == pytest.approx(released["corpus"], abs=1e-4)
    assert record["lines"] == [pytest.approx(line, abs=1e-4) for line in released["lines"]]


def test_by_default_sendable_leads_and_each_line_has_a_quality(command):
    record = json.loads(command("--json", src=f"{SOURCE}\n{SOURCE}\n", hyp=f"{GOOD}\n{SOURCE}\n")[1])
    good, copied = (line["quality"] for line in record["lines"])
    assert 1 >= good > 0.5 > copied >= 0
    assert next(iter(record["corpus"])) == "sendable"
    assert "judges:2-" in record["signature"]


def test_files_of_unequal_length_are_refused_with_both_counts(command):
    status, _, error = command(src="a\nb\nc\n", hyp="a\nb\n")
    assert status == 2
    assert "has 2 lines" in error
    assert "has 3" in error


def test_without_java_meteor_is_missing_and_the_rest_runs(command, monkeypatch):
    monkeypatch.setattr(overlap.shutil, "which", lambda program: None)
    status, output, error = command("--json", src=SOURCE, hyp=GOOD, ref=GOOD, against=SOURCE)
    record = json.loads(output)
    assert (status, record["corpus"]["meteor"], record["corpus"]["bleu4"]) == (0, None, 1)
    assert "default-jre-headless" in error
    assert record["intervals"]["joint"] == [1, 1]
    assert record["against"]["joint"]["difference"] == 1


def test_a_line_that_a_system_declined_scores_as_empty(command):
    records = [{"output": GOOD, "status": "ok"}, {"output": SOURCE, "status": "declined"}]
    _, output, _ = command(src=f"{SOURCE}\n{SOURCE}\n", hyp="\n".join(map(json.dumps, records)))
    assert "2 lines, 1 empty" in output


def test_skipthought_is_said_to_be_out_of_reach(command):
    status, _, err = command("--skipthought", src=SOURCE, hyp=GOOD)
    assert (status, "cannot be had" in err) == (2, True)
