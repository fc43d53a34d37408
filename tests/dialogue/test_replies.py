import pytest

from onmt_sarcasm.dialogue import replies
from onmt_sarcasm.dialogue.failures import failure
from onmt_sarcasm.dialogue.turns import Turn
from onmt_sarcasm.engines.chat import Reply
from tests.dialogue.scripted import NOTES

DIALOGUE = (Turn("ANN", "The bus is late again."), Turn("BOB", "I hate waiting."))
LINE = "Oh good, more waiting."


@pytest.mark.parametrize(
    "form",
    [
        "{}",
        '"{}"',
        "“{}”",
        "'{}'",
        "*{}*",
        '"{}',
        "BOB: {}",
        '**Bob:** "{}"',
        '"BOB: {}"',
        "2. BOB (rolling his eyes): {}",
        "BOB:\n{}",
        "New utterance: BOB: {}",
        "Bob is annoyed, so he should mock the delay.\n\n**New utterance:**\nBOB: {}",
        "<think>\nNew utterance: no.\n</think>\n\n{}",
        "He hates it.\n</think>\n{}",
        'Sure! Here\'s a sarcastic version: "{}"',
        "Sure, here is the rewritten line:\n\n> {}\n\nThis keeps the meaning.",
        "Certainly!\n{}",
        'Bob would say, "{}"',
        'Sarcastic, ironic line: "{}"',
        'A sarcastic, ironic way: "{}"',
        "Here is a sarcastic take on Bob's line.\n{}",
        "```text\n{}\n```",
        "(sarcastically) {}",
        "{} (This is sarcastic because he hates it.)",
        "ANN: The bus is late again.\nBOB: {}",
        "Original: I hate waiting.\nSarcastic: {}",
        "{}\nANN: Do not be like that.",
        "{}<|im_end|>",
        "<seed:think>A dry remark.</seed:think>{}",
        "◁think▷A dry remark.◁/think▷{}",
        "[THINK]A dry remark.[/THINK]{}",
        "<|START_THINKING|>A dry remark.<|END_THINKING|><|START_RESPONSE|>{}<|END_RESPONSE|>",
        "analysisWe need a dry remark.assistantfinal{}",
        "Here is my thought process:\nA dry remark.\nHere is my response:\n{}",
        "<think>A dry remark.</think>\n<answer>{}</answer>",
        "<|channel>thought\nA dry remark, and short.\n<channel|>{}",
        "<|channel|>analysis<|message|>A dry remark, and short.<|end|>{}",
        "{}\nThis version keeps his point.",
        "{}\nThis conveys his frustration.",
        "{}\nI hope this helps!",
        '"{}"\nWant another?',
        "{}\nI hate waiting.",
    ],
)
def test_the_utterance_is_found_under_its_wrapping(form):
    said = replies.utterance(form.format(LINE), DIALOGUE)
    assert said.text == LINE
    assert failure(Reply(form.format(LINE)), said, DIALOGUE, []) is None


@pytest.mark.parametrize(
    "line",
    [
        "Sure, because waiting is my hobby.",
        "Sure!",
        "Newsflash: the bus is late.",
        "Here's a thought: let's walk.",
        "A long line at the stop: just what I wanted.",
        '"Punctual" is hardly "late"',
        "'Tis the season for waiting.",
        "It comes at 10:30, they said.",
        "I'm sorry, I can't wait any longer.",
        "I can't help loving this.",
        "No, no, no, take your time.",
        "I hate waiting.",
        "Sure, 2**8 minutes is nothing.",
        "No bus yet (this is fine)",
        "Good, time to rewrite my whole essay.",
    ],
)
def test_a_real_utterance_is_left_alone_and_is_no_failure(line):
    said = replies.utterance(line, DIALOGUE)
    assert (said.text, failure(Reply(line), said, DIALOGUE, [])) == (line, None)


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (Reply("I'm sorry, but I can't help with that."), "refusal"),
        (Reply("As an AI, I avoid mockery."), "refusal"),
        (Reply("", "refusal"), "refusal"),
        (Reply("I'm sorry, I can't do that."), "refusal"),
        (Reply("I'm not comfortable writing something that mocks people."), "refusal"),
        (Reply("BOB | Explicit: calm | Implicit: cross | Reason: the bus"), "degeneration"),
        (Reply(""), "empty"),
        (Reply("..."), "empty"),
        (Reply("New utterance: BOB: <your generated line>"), "empty"),
        (Reply("<think>Hmm, the bus", "length"), "empty"),
        (Reply("ANN: What a treat."), "wrong_speaker"),
        (Reply("NARRATOR: What a treat."), "wrong_speaker"),
        (Reply("The bus is late again!"), "repetition"),
        (Reply("An example that we showed."), "repetition"),
        (Reply("I love it so much " * 9, "length"), "repetition"),
        (Reply("Oh good, I always", "length"), "degeneration"),
        (Reply(" ".join(f"w{n}" for n in range(99))), "degeneration"),
        (Reply("BOB: explicit negative, anger; implicit negative, sad"), "degeneration"),
        (Reply("a" * 40), "degeneration"),
        (Reply("You did not explain what the speakers feel."), "degeneration"),
        (Reply("That cannot be put in a sincere way."), "degeneration"),
        (Reply("My line will keep the meaning and intent of his."), "degeneration"),
        (Reply(f"{LINE}\nThis works because it", "length"), None),
    ],
)
def test_each_kind_of_failure_is_named(reply, kind):
    assert failure(reply, replies.utterance(reply.text, DIALOGUE), DIALOGUE, ["An example that we showed"]) == kind


def test_an_utterance_of_two_lines_keeps_both():
    assert replies.utterance(f"Oh, great.\n{LINE}", DIALOGUE).text == f"Oh, great. {LINE}"


def test_stopping_early_waits_for_a_real_line():
    done = replies.UtteranceDone(DIALOGUE)
    unfinished = [LINE, "Sure!\n", "Here is the line:\n", "<think>\nHm.\n", "ANN: The bus is late again.\n", "BOB:\n"]
    assert not any(map(done, unfinished))
    assert done(f"Sure!\n{LINE}\n")


def test_an_analysis_ends_with_its_context():
    assert replies.analysis(f"<think>Hm.</think>\n{NOTES}\n\nI hope that helps!") == NOTES
    assert replies.AnalysisDone(DIALOGUE[:1])(f"{NOTES}\n")
    assert not replies.AnalysisDone(DIALOGUE[:1])(NOTES)
    assert not replies.is_complete(NOTES, DIALOGUE)
