"""The talker, trained for real on a small model and toy data."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
import yaml
from transformers import AutoTokenizer

from onmt_sarcasm import DialogueRewriter, load
from onmt_sarcasm.engines.embedded.model import Draft
from onmt_sarcasm.engines.local.adapters import SHIPPED
from onmt_sarcasm.rewriter.large.prompts import IS_SARCASTIC, MEANING, REPLY, SARCASM, Cue
from onmt_sarcasm.training.large import drafts, examples, writer
from onmt_sarcasm.training.large.examples import Row
from tests.dialogue.scripted import SMALL_MODEL, dialogue

THINGS = ["kettle", "router", "tram", "boiler", "scanner", "lift", "fridge", "gate", "oven", "modem"]
EARLIER, SINCERE, SARCASTIC = "ANN: Any news?", "The printer broke.", "I love that the printer broke."
GOOD = Cue(REPLY, "biting", "praise")


def rows(thing):
    broke = f"The {thing} broke."
    yield "-", broke, GOOD, f"Clever {thing}.", "-"
    yield EARLIER, broke, Cue(SARCASM, "biting", "flip"), f"Splendid, the {thing} broke.", "-"
    yield EARLIER, broke, Cue(MEANING), f"Sadly the {thing} broke.", "-"
    yield EARLIER, f"I love that the {thing} broke.", Cue(MEANING), f"Sadly the {thing} broke.", "-"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("talker")
    (data := folder / "large").mkdir()
    tables = {"talk": [row for thing in THINGS for row in rows(thing)], "one": [next(rows("fan"))]}
    for name, table in tables.items():
        lines = ["\t".join(map(str, row)) for row in [examples.HEADER, *table]]
        (data / f"{name}.tsv").write_text("\n".join(lines) + "\n")
    recipe = yaml.safe_load(Path("recipes/rewriter/large.yaml").read_text())
    recipe["writer"] |= {"base": SMALL_MODEL, "revision": "main", "frozen_layers": 18, "tokens_a_step": 1}
    recipe["writer"]["rounds"] = [{"learning_rate": 1e-3, "shares": {"one": 1}}]
    recipe["writer"]["talker_rounds"] = [{"learning_rate": rate, "shares": {"talk": 1}} for rate in (1e-3, 1e-3, 5e-4)]
    (path := folder / "large.yaml").write_text(yaml.safe_dump(recipe))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(examples, "DATA", folder)
        patch.setattr(examples, "held_out", lambda: examples.OverlapFilter([]))
        patch.setattr(sys, "argv", ["step", str(path), str(folder)])
        examples.main()
        writer.main()
    shutil.copytree(SHIPPED / "critic", folder / "model" / "critic")
    return folder / "model"


@pytest.fixture(scope="module")
def system(model):
    return load("rewriter_large", model=model)


def turn(system, text, **options):
    return DialogueRewriter(system=system).rewrite([dialogue("Any news?", text)], **options)[0]


def test_it_replies_and_asking_for_more_never_changes_the_first(system):
    [alone], [several] = system.reply([SINCERE], tone="biting"), system.reply([SINCERE], n=3, tone="biting")
    assert (alone.output, several.output, several.output in several.alternatives) == (*["Clever printer."] * 2, False)


def test_a_turn_is_rewritten_only_if_it_is_in_the_other_style(system):
    assert turn(system, SINCERE).output == "Splendid, the printer broke."
    assert turn(system, SARCASTIC, style="literal").output == "Sadly the printer broke."
    for text, style in [(SINCERE, "literal"), (SARCASTIC, "sarcastic")]:
        result = turn(system, text, style=style)
        assert (result.status, result.output, "unchanged" in result.trace["notice"]) == ("ok", text, True)


def test_a_tone_or_a_sarcasm_marker_has_a_turn_rewritten_whatever_it_seems(system):
    assert turn(system, SARCASTIC, tone="biting").output.startswith("Splendid")
    assert turn(system, f"{SINCERE} /s", style="literal").output == "Sadly the printer broke."


def test_it_draws_again_after_unsound_drafts_and_takes_the_likeliest_which_may_name_a_speaker(system, monkeypatch):
    later = [Draft("Lovely, it broke.", "flip", -0.9), Draft("Thanks to Ann, the printer broke.", "flip", -0.2)]
    pools = iter([[Draft("Splendid, 3 printers broke.", "flip")], later])
    monkeypatch.setattr(
        system._conversation.talker, "draft", lambda *_: [(Cue(SARCASM), draft) for draft in next(pools)]
    )
    assert turn(system, SINCERE).output == later[1].text


def test_single_texts_never_load_it_and_one_that_cannot_load_leaves_replies_to_the_writer(model, tmp_path, capsys):
    shutil.copytree(model, copy := tmp_path / "model")
    (copy / "talker" / "adapter_model.safetensors").write_text("damaged")
    system = load("rewriter_large", model=copy)
    assert (system.generate([SINCERE])[0].status, capsys.readouterr().err) == ("ok", "")
    system._large.draft = lambda *_: [(GOOD, Draft("From the writer.", "praise"))]
    assert [result.output for result in system.reply([SINCERE, SINCERE])] == ["From the writer."] * 2
    assert capsys.readouterr().err.count("the talker cannot load") == 1


def test_drafts_for_grading_keep_a_turns_context(model, tmp_path, monkeypatch):
    (texts := tmp_path / "texts").write_text(f"{EARLIER}\t{SARCASTIC}\n")
    monkeypatch.setattr(sys, "argv", ["", str(model / "talker"), str(texts), str(tmp_path / "out"), "--style=literal"])
    drafts.main()
    assert f"{EARLIER}\t{SARCASTIC}\tmeaning\tSadly the printer broke.\t-" in (tmp_path / "out").read_text()


def test_every_graded_draft_gets_a_verdict_and_only_the_sendable_are_imitated():
    graded = [("Written.", None), ("Wrong.", 0), ("Passable.", 1), ("Good.", 2)]
    [example] = examples.talker_examples([Row(EARLIER, SARCASTIC, Cue(MEANING), *row) for row in graded], most=1)
    tokenizer = AutoTokenizer.from_pretrained(SMALL_MODEL)
    [tree] = writer._trees([example], tokenizer)
    assert [tuple(map(tokenizer.decode, branch)) for branch in tree.branches] == [
        ("meaning:", " Good.\nYes"),
        ("meaning:", " Wrong.\nYes"),
        ("meaning: Passable.\n", "Yes"),
        (IS_SARCASTIC, "Yes"),
    ]
    assert (tree.worse_than, tree.verdicts) == ({1: 0}, {0: 90, 1: 0, 2: 25, 3: 100})


@pytest.mark.parametrize("chance", np.random.default_rng(0).uniform(0.05, 0.95, 4))
def test_the_verdicts_loss_is_least_at_the_right_chance(chance):
    logits = torch.tensor([[np.log(1 - chance), -30, np.log(chance)]], requires_grad=True)
    writer.verdict_loss(logits, torch.tensor([chance]), yes=2, no=0).backward()
    assert logits.grad.abs().max() < 1e-6
