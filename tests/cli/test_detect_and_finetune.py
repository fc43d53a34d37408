import csv
import json
import re

import pytest

from onmt_sarcasm import load
from onmt_sarcasm.cli import main
from onmt_sarcasm.cli.finetune import read_pairs

THINGS = ["bus", "train", "lift", "printer", "kettle", "laptop", "boiler", "fridge", "router", "oven", "van", "clock"]
PAIRS = [(f"The {thing} is broken.", f"Splendid, old chap, the {thing} is broken.") for thing in THINGS]


def table(path, rows, header=("literal", "sarcastic")):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return str(path)


def test_detect_adds_the_probability_to_records_and_tables(tmp_path, capfd):
    texts = ["Oh great, my train is cancelled again", "The meeting is at ten."]
    assert main(["detect", "--format", "jsonl", *texts]) == 0
    records = list(map(json.loads, capfd.readouterr().out.splitlines()))
    assert [record["output"] for record in records] == ["sarcastic", "sincere"]
    source = table(tmp_path / "in.csv", zip([*texts, " "], "abc", strict=True), ("text", "id"))
    assert main(["detect", "-i", source, "--column", "text", "-o", str(tmp_path / "out.csv")]) == 0
    rows = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row["probability"] for row in rows] == [*(str(record["probability"]) for record in records), ""]


def test_trope_takes_several_names_and_only_on_a_system_that_can_choose(capfd):
    assert main(["generate", "--trope", "Thanks, question", "--format", "jsonl", "--trace", "The bus is late"]) == 0
    assert json.loads(capfd.readouterr().out)["trace"]["device"] in ("thanks", "question")
    assert main(["generate", "--trope", "thanks", "--system", "sarcasmbot", "The bus is late"]) == 2
    assert "cannot choose its trope" in capfd.readouterr().err


def test_a_tuned_model_writes_in_the_style_of_the_pairs(tmp_path, capfd):
    assert main(["finetune", "--pairs", table(tmp_path / "pairs.csv", PAIRS), "-o", str(tmp_path / "model")]) == 0
    before, after = map(float, re.search(r"([\d.]+) before, ([\d.]+) after", capfd.readouterr().out).groups())
    assert after < before
    tuned = load(model=tmp_path / "model")
    assert tuned.generate(["The heater is broken."])[0].output == "Splendid, old chap, the heater is broken."
    assert tuned.detect(["The meeting is at ten."]) == load().detect(["The meeting is at ten."])


def test_pairs_are_found_by_their_columns_and_blank_rows_are_passed_over(tmp_path):
    rows = [(sarcastic, "x", literal) for literal, sarcastic in PAIRS]
    table(tmp_path / "pairs.csv", [("", "", ""), *rows], ("Sarcastic", "note", "literal "))
    assert read_pairs(tmp_path / "pairs.csv") == PAIRS


@pytest.mark.parametrize(
    ("rows", "header", "message"),
    [
        (PAIRS[:3], ("literal", "sarcastic"), "at least 10"),
        ([*PAIRS, ("The tap drips.", "")], ("literal", "sarcastic"), "line 14 has no sarcastic text"),
        (PAIRS, ("literal", "reply"), "no column 'sarcastic'"),
    ],
)
def test_a_bad_table_is_explained(tmp_path, capfd, rows, header, message):
    assert (
        main(["finetune", "--pairs", table(tmp_path / "pairs.csv", rows, header), "-o", str(tmp_path / "model")]) == 2
    )
    assert message in capfd.readouterr().err
    assert not (tmp_path / "model").exists()


def test_a_folder_of_other_files_is_never_replaced(tmp_path, capfd):
    assert main(["finetune", "--pairs", table(tmp_path / "pairs.csv", PAIRS), "-o", str(tmp_path)]) == 2
    assert "pairs.csv would be lost" in capfd.readouterr().err
