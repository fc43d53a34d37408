"""Checking and ranking samples, and the chat systems on a scripted server."""

import csv
from pathlib import Path
from types import SimpleNamespace

import pytest

from onmt_sarcasm import DialogueRewriter, SarcasmError, cli, load
from onmt_sarcasm.dialogue import sampling
from onmt_sarcasm.dialogue.prompting import FORMER
from tests.dialogue.scripted import NOTES, asked, dialogue, is_hop_one

CHARGED = "Acme charged Zoë £40 twice, see acme.com/bill 😡"
SOUND = "How kind of Acme to charge Zoë £40 twice, see acme.com/bill 😡"
SPOILT = [
    SOUND.replace(*change)
    for change in [("£40", "£50"), ("Zoë", "Maria"), (".com/bill", ".com/pay"), (" 😡", ""), ("How kind", "Shitty")]
]


@pytest.fixture
def no_critic(monkeypatch):
    monkeypatch.setattr(sampling, "critic", lambda: None)


@pytest.fixture
def longest_wins(monkeypatch):
    chooser = SimpleNamespace(ranked=lambda source, drafts, style: sorted(drafts, key=len, reverse=True))
    monkeypatch.setattr(sampling, "critic", lambda: chooser)


@pytest.fixture
def chat(server):
    return load(model="toy", base_url=server.url)


@pytest.mark.parametrize("spoilt", [*SPOILT, CHARGED])
def test_a_draft_that_changes_a_fact_is_drawn_again_and_is_never_an_output(chat, server, no_critic, spoilt):
    server.script = lambda body: [spoilt, SOUND][body["seed"]]
    assert chat.generate([CHARGED])[0].output == SOUND
    server.script = lambda body: spoilt
    [result] = chat.generate([CHARGED])
    assert (result.status, result.output, "try another seed" in result.reason) == ("failed", "", True)


def test_a_dialogue_keeps_its_best_sample_with_a_notice_and_may_name_its_speakers(remote, server):
    server.script = lambda body: SPOILT[0]
    status, out, err = remote([dialogue(CHARGED)])
    assert (status, out, "changed or added a name, number" in err) == (0, SPOILT[:1], True)
    server.script = lambda body: "Oh thank you, Ann."
    assert remote([dialogue("I ate it.", "I wanted that.")]) == (0, ["Oh thank you, Ann."], "")


def test_the_critic_chooses_among_the_sound_and_n_never_changes_the_first(chat, server, longest_wins):
    drafts = ["Lovely.", "Oh good, 3 more hours of this.", "What a treat.", "Just what I was hoping for.", "Nice."]
    server.script = lambda body: drafts[body["seed"]] if body["seed"] < 3 else drafts[3 + body["seed"] % 2]
    [one], [four] = (chat.generate(["The bus is late."], n=n) for n in (1, 4))
    assert (one.output, four.output, four.alternatives) == (drafts[2], drafts[2], [drafts[3], drafts[0], drafts[4]])


def test_the_shipped_critic_passes_over_a_draft_that_loses_the_meaning(chat, server):
    drafts = ["The weather is lovely today.", "So good of the bus to be late again.", "The bus is on time."]
    server.script = lambda body: drafts[body["seed"]]
    assert chat.generate(["The bus is late again."])[0].output == drafts[1]


def test_samples_of_a_dialogue_share_hop_one(remote, server, longest_wins):
    server.script = lambda body: NOTES if is_hop_one(body) else ["Nice.", "What a treat.", "Lovely."][body["seed"]]
    assert remote([dialogue("It rains.")], "--method", "two-hop", "--samples", 3)[1] == ["What a treat."]
    assert list(map(is_hop_one, server.requests)) == [True, False, False, False]


def test_a_table_goes_through_a_server_with_a_tone_and_a_cache(server, no_critic, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text("id,comment\n1,The bus is late.\n2,My father died today.\n")
    flags = ["--base-url", server.url, "--model", "org//toy:1b", "--tone", "gentle", "--cache", "calls"]
    for _ in range(2):
        assert cli.main(["generate", "-i", "in.csv", "--column", "comment", "-o", "out.csv", *flags]) == 0
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["output"], row["status"]) for row in rows] == [("Oh good, The bus is late.", "ok"), ("", "declined")]
    [body] = server.requests
    assert (body["model"], "gentle" in asked(body)) == ("org//toy:1b", True)


@pytest.mark.parametrize("system", ["zero_shot", "few_shot", "two_hop_few_shot"])
def test_a_reply_need_not_keep_the_facts_but_may_not_echo_the_message(server, no_critic, capsys, system):
    server.script = lambda body: NOTES if is_hop_one(body) else [CHARGED, "Listener: Loyalty pays."][body["seed"]]
    assert cli.main(["reply", CHARGED, "--system", system, "--base-url", server.url, "--model", "toy"]) == 0
    assert capsys.readouterr().out == "Loyalty pays.\n"
    assert "answer to Speaker's line" in asked(server.requests[-1])
    assert (NOTES in asked(server.requests[-1])) == system.startswith("two_hop")


def test_the_next_turn_of_openais_messages_is_the_other_speakers(remote, server):
    messages = [
        {"role": "system", "content": "Be helpful."},
        {"role": "assistant", "content": "How is it going?"},
        {"role": "assistant", "content": None, "tool_calls": []},
        {"role": "user", "content": [{"type": "text", "text": "My bus is late."}, {"type": "image_url"}]},
    ]
    server.script = lambda body: ["user: Mine.", "assistant: What a shock."][body["seed"]]
    _, [record], _ = remote([{"messages": messages}], "--next-turn", "--format", "jsonl")
    assert (record["input"], record["output"], record["speaker"]) == ("My bus is late.", "What a shock.", "assistant")
    assert "<dialogue>\n1. assistant: How is it going?\n2. user: My bus is late.\n</" in asked(server.requests[0])


def test_a_dialogue_can_go_to_any_system():
    turns = dialogue("Any news?", "My train was cancelled again")
    [result] = DialogueRewriter(system="rewriter").rewrite([turns])
    assert (result.system, result.output) == ("rewriter", load().generate(["My train was cancelled again"])[0].output)


def test_a_plain_turn_is_not_reversed_and_a_chat_system_gets_its_settings(server):
    [result] = DialogueRewriter(system="rewriter").rewrite([dialogue("See you at the station.")], style="literal")
    assert (result.output, "unchanged" in result.trace["notice"]) == ("See you at the station.", True)
    DialogueRewriter("toy", base_url=server.url, system="zero_shot", max_tokens=50, samples=1).rewrite(
        [dialogue("Hi.")]
    )
    assert [body["max_tokens"] for body in server.requests] == [50]
    with pytest.raises(SarcasmError, match="takes no temperature"):
        DialogueRewriter(system="rewriter", temperature=0)


@pytest.mark.parametrize(
    ("text", "reply", "output"),
    [
        ("My boss is rude", "I'm sorry, I can't answer that.", ""),
        ("My boss is rude", "I'd rather not be sarcastic about this.", ""),
        ("You broke it, Mark.", "Nice work, Bill.", ""),
        (
            "It prints </think> all day.",
            "<think>Dry.</think>Love that it prints </think>.",
            "Love that it prints </think>.",
        ),
        (
            "The bus was late. Then it rained.",
            "Oh good, a late bus.\n\nAnd it rained!",
            "Oh good, a late bus. And it rained!",
        ),
    ],
)
def test_refusals_and_other_names_fail_and_what_the_speaker_said_stays(chat, server, no_critic, text, reply, output):
    server.script = lambda body: reply
    assert chat.generate([text])[0].output == output


def test_what_a_system_cannot_do_names_those_that_can(chat):
    with pytest.raises(SarcasmError, match=r"'rewriter' cannot reply.*rewriter_large.*few_shot"):
        load().reply(["Hello"])
    with pytest.raises(SarcasmError, match=r"takes no base_url.*few_shot"):
        load("rewriter", base_url="http://127.0.0.1:1/v1")
    with pytest.raises(SarcasmError, match="no model"):
        load(base_url="http://127.0.0.1:1/v1")
    with pytest.raises(SarcasmError, match="cannot choose its trope"):
        chat.generate(["Late again"], tropes=["praise"])


def test_a_cache_of_the_former_hop_two_still_answers_and_new_calls_use_the_current_one(server, tmp_path):
    def rewrite(text, **options):
        rewriter = DialogueRewriter("toy", base_url=server.url, cache=tmp_path / "calls.sqlite", **options)
        return rewriter.rewrite([dialogue(text)])[0].output

    stored = rewrite("The bus is late.", prompts=FORMER)
    assert "<analysis>" in asked(server.requests[-1])
    assert (rewrite("The bus is late."), len(server.requests)) == (stored, 2)
    rewrite("The tram is late.")
    assert "<analysis>" not in asked(server.requests[-1])
