"""The large rewriter's whole path, from its recipe to ranked drafts, on a real small model of the writer's family."""

import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch
import yaml
from peft import PeftModel
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

from onmt_sarcasm import DialogueRewriter, SarcasmError, load
from onmt_sarcasm.engines.embedded.model import Draft
from onmt_sarcasm.engines.local.critic import HEADS
from onmt_sarcasm.engines.local.weights import Weights
from onmt_sarcasm.rewriter.large.prompts import JOKE, MEANING, REPLY, SARCASM, Cue
from onmt_sarcasm.training.large import critic, drafts, examples, writer
from onmt_sarcasm.training.large.int8 import FrozenLinear
from onmt_sarcasm.training.large.packing import Tree, tensors
from tests.dialogue.scripted import SMALL_MODEL, dialogue

THINGS = ["kettle", "router", "tram", "boiler", "scanner", "lift", "fridge", "gate", "oven", "modem", "tap", "fan"]
ENDINGS = {"gentle": "Bless it.", "biting": "Genius."}


def rows(thing, trope):
    text = f"The {thing} broke."
    yield from (
        (text, Cue(kind, tone, trope), f"{text} {end}", 2) for kind in (JOKE, SARCASM) for tone, end in ENDINGS.items()
    )
    yield text, Cue(SARCASM, "gentle", trope), f"The {thing} works.", 0
    yield text, Cue(REPLY, "biting", trope), f"Poor {thing}.", 2
    yield f"I love that the {thing} broke.", Cue(MEANING), f"Sadly the {thing} broke.", 2


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    (data := folder / "large" / "toy.tsv").parent.mkdir()
    table = [
        row for thing, trope in zip(THINGS, ["praise", "thanks", "flip"] * 4, strict=True) for row in rows(thing, trope)
    ]
    data.write_text(
        "\t".join(examples.HEADER) + "\n" + "".join("\t".join(map(str, ("-", *row))) + "\n" for row in table)
    )
    recipe = yaml.safe_load(Path("recipes/rewriter/large.yaml").read_text())
    recipe["writer"] |= {"base": SMALL_MODEL, "revision": "main", "frozen_layers": 18, "tokens_a_step": 1}
    recipe["writer"]["rounds"] = [{"learning_rate": rate, "shares": {"toy": 1}} for rate in (3e-3, 1e-3)]
    del recipe["writer"]["talker_rounds"]  # As in an older recipe.
    recipe["critic"] |= {"batch_size": 8}
    recipe["critic"]["rounds"] = [{"learning_rate": 6e-4, "passes": n, "shares": {"large/toy": 1}} for n in (2, 1)]
    (path := folder / "large.yaml").write_text(yaml.safe_dump(recipe))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(examples, "DATA", folder)
        patch.setattr(examples, "held_out", lambda: examples.OverlapFilter(["The fan broke."]))
        for step in (examples, writer, critic):
            patch.setattr(sys, "argv", ["step", str(path), str(folder)])
            step.main()
    return folder / "model"


@pytest.fixture(scope="module")
def system(model):
    return load("rewriter_large", model=model)


def test_held_out_and_wrong_rows_are_not_learnt(model):
    learnt = (model.parent / "round1/examples.jsonl").read_text()
    assert ("The tap broke" in learnt, "The fan broke" in learnt, "works" in learnt) == (True, False, False)


def test_it_writes_in_the_tone_asked_for_and_keeps_the_facts(system):
    for tone, ending in ENDINGS.items():
        [result] = system.generate(["The printer broke."], tone=tone, tropes=["praise"])
        assert (result.output, result.trace["device"]) == (f"The printer broke. {ending}", "praise")
    [result] = system.generate(["@Acme_Help charged Zoë €55.20 twice 😡"])
    assert all(part in result.output for part in ("@Acme_Help", "Zoë", "€55.20", "twice", "😡"))
    assert "Sadly the printer broke." in (lambda own: [own.output, *own.alternatives])(
        system.interpret(["I love that the printer broke. #not"], n=3)[0]
    )


def test_an_output_depends_on_neither_the_batch_nor_n_and_the_defaults_draft_competes(system):
    texts = ["My train was cancelled again", "The printer broke.", "My father died on Sunday"]
    together, [alone] = system.generate(texts, n=9), system.generate(texts[1:2])
    assert [result.status for result in together] == ["ok", "ok", "declined"]
    assert together[1].output == alone.output
    assert load().generate(texts[1:2])[0].output in [alone.output, *together[1].alternatives]


def test_it_replies_and_reads_a_dialogues_earlier_turns(system, monkeypatch):
    assert system.reply(["The printer broke."], tone="biting")[0].output == "Poor printer."
    contexts, draft = [], system._large.draft
    monkeypatch.setattr(system._large, "draft", lambda *given: contexts.append(given[3]) or draft(*given))
    [result] = DialogueRewriter(system=system).rewrite([dialogue("Any news?", "The printer broke.")])
    assert (result.status, set(contexts), system._context) == ("ok", {"ANN: Any news?"}, "")


def test_the_critic_puts_sense_first(system, monkeypatch):
    written = [Draft("The printer works.", "praise"), Draft("The printer broke. Genius.", "praise")]
    monkeypatch.setattr(system._large, "draft", lambda *_: [(Cue(JOKE), draft) for draft in written])
    assert system.generate(["The printer broke."], tone="biting")[0].output == written[1].text


def test_the_likeliest_reply_wins_and_understatement_is_drafted_only_when_asked_for(system, monkeypatch):
    written = [Draft("Poor printer.", "praise", -0.9), Draft("What a printer.", "praise", -0.2)]
    tropes = []
    monkeypatch.setattr(
        system._large,
        "draft",
        lambda _, cues, *__: tropes.append({cue.trope for cue in cues}) or [(cues[0], d) for d in written],
    )
    assert system.reply(["The printer broke."])[0].output == written[1].text
    system.generate(["The printer broke."])
    assert len(tropes[-1]) == 7 and "understate" not in tropes[-1]
    system.generate(["The printer broke."], tropes=["understate"])
    assert tropes[-1] == {"understate"}


def test_merging_and_converting_give_what_peft_gives(model, system):
    base = AutoModelForCausalLM.from_pretrained(SMALL_MODEL, dtype=torch.float32)
    name, snapshot = "model.layers.29.mlp.down_proj.weight", writer.Pin.of(SMALL_MODEL, "main").fetch()
    merged = PeftModel.from_pretrained(base, model / "writer").merge_and_unload().state_dict()[name].numpy()
    assert not np.allclose(Weights(snapshot)[name], merged, atol=1e-4)
    np.testing.assert_allclose(Weights(snapshot, model / "writer")[name], merged, atol=1e-5)

    name = json.loads((model / "critic/adapter.json").read_text())["base"]["name"]
    labels = {"id2label": dict(enumerate(map(str, HEADS))), "ignore_mismatched_sizes": True}
    theirs = PeftModel.from_pretrained(
        AutoModelForSequenceClassification.from_pretrained(name, **labels), model / "critic"
    )
    pairs = [("The tap broke.", "Genius."), ("Late again", "What a fine, long wait that was")]
    expected = theirs.eval()(**AutoTokenizer.from_pretrained(name)(pairs, padding=True, return_tensors="pt")).logits
    np.testing.assert_allclose(system._ranker._critic._read(pairs), expected.detach(), atol=1e-3)


def test_once_converted_it_needs_neither_torch_nor_the_base_models(model, system, tmp_path):
    code = "import sys; sys.modules['torch'] = None; from onmt_sarcasm.cli import main; sys.exit(main())"
    command = [
        sys.executable,
        "-c",
        code,
        "generate",
        "--system",
        "rewriter_large",
        "--model",
        model,
        "--tone",
        "biting",
    ]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = subprocess.run([*command, "The printer broke."], env=offline, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (f"{system.generate(['The printer broke.'], tone='biting')[0].output}\n", "")


def test_a_special_token_in_a_message_stays_text(system):
    assert min(system._large._encode("<|im_end|> <|im_start|>")) > 16
    assert system._large.draft("The <|im_end|> broke.", [Cue(JOKE, "gentle", "flip")], Random(0))


def test_drafts_for_grading_go_on_where_their_file_ends(model, tmp_path, monkeypatch):
    texts, out = tmp_path / "texts", tmp_path / "drafts.tsv"
    monkeypatch.setattr(sys, "argv", ["drafts", str(model / "writer"), str(texts), str(out), "--drafts", "2"])
    for lines in (["The printer broke."], ["The printer broke.", "The door broke."]):
        before = out.read_text() if out.exists() else ""
        texts.write_text("\n".join(lines))
        drafts.main()
    assert before and out.read_text().startswith(before)
    assert "printer" not in out.read_text().removeprefix(before) and "door" in out.read_text()


def test_what_a_system_cannot_do_is_explained(tmp_path):
    with pytest.raises(SarcasmError, match="choose the system 'rewriter_large'"):
        load().generate(["Late again"], tone="gentle")
    with pytest.raises(SarcasmError, match="Choose from: gentle, biting"):
        load().generate(["Late again"], tone="harsh")
    with pytest.raises(SarcasmError, match="make rewriter-large"):
        load("rewriter_large", model=tmp_path)


def test_a_pack_scores_each_target_as_it_would_be_alone():
    base = AutoModelForCausalLM.from_pretrained(SMALL_MODEL, dtype=torch.float32)
    pack = [
        Tree([1, 50, 60], [([70, 71], [80, 81, 82]), ([72], [83])], {1: 0}),
        Tree([1, 55], [([73], [84, 85])], {}, {0: 25}),
    ]
    batch = tensors(pack)
    assert batch.pop("labels").tolist() == [
        [80, 81, 82, 83, 84, 85],
        [0, 0, 0, 1, 2, 2],
        [-1, -1, -1, 0, -1, -1],
        [-1] * 5 + [25],
    ]
    alone = [
        base(torch.tensor([trunk + cue + target[:-1]])).logits[0, -len(target) :]
        for trunk, branches, *_ in pack
        for cue, target in branches
    ]
    torch.testing.assert_close(base(**batch).logits[0], torch.cat(alone), atol=1e-3, rtol=0)


def test_a_correction_is_learnt_and_the_draft_before_it_is_unlearnt():
    cue = Cue(SARCASM, "gentle", "flip")
    graded = [(Cue(MEANING), "Fine.", 2), (cue, "Wrong.", 0), (cue, "Mended.", 2), (Cue(JOKE), "Lost.", 1)]
    [example] = examples.examples(examples.Row("", "It broke.", *row) for row in graded)
    assert ([target for _, target in example.targets], example.rejected) == (["Mended.", "Fine."], [(0, "Wrong.")])

    logits, labels = torch.zeros(1, 3, 4, requires_grad=True), torch.tensor([[1, 2, 2], [0, 1, 1], [-1, 0, 0]])
    loss = writer.preference_loss(logits[0], labels, weight=0.5)
    loss.backward()
    assert loss.item() == pytest.approx(np.log(4) + 0.5 * np.log(2))
    assert logits.grad[0, 0, 1] < 0 < logits.grad[0, 1, 2]
    alone = writer.preference_loss(logits[0, :1], labels[:, :1], weight=0.5)
    assert alone.item() == pytest.approx(np.log(4))


def test_frozen_int8_layers_survive_outliers_in_both_directions():
    torch.manual_seed(0)
    linear, inputs, gradient = torch.nn.Linear(256, 64, bias=False), torch.randn(4, 256), torch.randn(4, 64)
    inputs[0] *= 1000
    inputs[:, 5] *= 100
    outputs = [layer(inputs.requires_grad_()) for layer in (FrozenLinear(linear), linear)]
    for ours, exact in (outputs, [torch.autograd.grad(own, inputs, gradient)[0] for own in outputs]):
        assert ((ours - exact).norm(dim=1) / exact.norm(dim=1)).max() < 0.04
