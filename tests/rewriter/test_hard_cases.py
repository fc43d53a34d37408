"""Model-written inputs that an earlier release got wrong. None is in the training data."""

import re

import pytest

from onmt_sarcasm import load

IDIOM = pytest.mark.xfail(strict=True, raises=AssertionError, reason="the default model does not know this idiom")
REFUND = "Can you please refund the duplicate charge? Thanks, D."
LEAK = (
    "Hello, this is the third time I'm writing about the leak in unit 4B. Nobody has come. Please send someone today."
)
RUNS = "Downloaded this to track my runs."
ROOM = (
    "The room smelled like smoke and the AC rattled all night, but the front desk said there was nothing they could do."
)


@pytest.fixture(scope="module")
def rewriter():
    return load()


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (f"Hi team, I was charged twice for order #48213 on March 3. {REFUND}", rf"^Hi team, .*{re.escape(REFUND)}$"),
        (LEAK, r"Please send someone today\.$"),
        (
            f"{RUNS} GPS is way off, it said I ran through a lake. Uninstalling.",
            rf"^{RUNS} .*GPS.*lake",
        ),
        (ROOM, "(?=.*smoke)(?=.*AC rattl)(?=.*front desk.*nothing they could do)"),
        ("I hate it when the bus is late. The driver was rude.", "bus is late.*driver was rude"),
        ("Woke up late. Spilled coffee on my shirt. Missed the bus. It's not even 9.", r"^(?!.*(\b\w+ \w+ \w+\b).*\1)"),
        ("You are late", "(?i)you(?: are|'re)"),
        ("you're late again", "(?i)^(?!.*payment).*you"),
        ("You parked across two spots.", "(?i)you.*park"),
        ("Please stop replying all.", "^(?!.*stop).*replying all"),
        ("this meeting could have been an email", "could(?: have|'ve) been an email"),
        ("How is it only Tuesday?", "(?:is it|it is|it's) only Tuesday"),
        ("I will not be paid until may", "(?:not|n't) be(?:ing)? paid"),
        ("FYI legal still hasn't signed off so the launch is slipping to Q3", "^FYI|^(?!.*FYI)"),
        ("the bouncer took my id", "my (?:id|ID)\\b"),
    ],
)
def test_sarcasm_keeps_what_was_said(rewriter, text, right):
    [result] = rewriter.generate([text])
    assert result.output not in ("", text)
    assert re.search(right, result.output)


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("I love not being able to sleep", "hate not being able to sleep"),
        ("Love not knowing where my parcel is", "hate not knowing where my parcel is"),
        ("Been in this queue since 8... #yay #not", "^(?!.*(?:#not|n't been)).*in this queue since 8"),
        ("I just LOVE sitting in traffic for two hours 🙃", "^(?!.*LOVE).*sitting in traffic for two hours"),
        pytest.param("Sure, because I have nothing better to do.", "have better things", marks=IDIOM),
        pytest.param("What could possibly go wrong?", "(?i)a lot|plenty|will go wrong", marks=IDIOM),
        pytest.param("Glad to see my tax dollars hard at work.", "wast", marks=IDIOM),
    ],
)
def test_a_reading_says_what_was_meant(rewriter, text, right):
    assert re.search(right, rewriter.interpret([text])[0].output)


def test_what_holds_no_complaint_or_no_sarcasm_is_left_alone(rewriter):
    plain = rewriter.generate(["Who were they?", "This pizza is amazing.", "Where is he?"])
    sincere = rewriter.interpret(["Thanks for your help today, I really appreciate it.", "I love my new phone."])
    assert all("no complaint" in result.reason for result in plain)
    assert all("sincere" in result.reason for result in sincere)


def test_slang_and_euphemism_for_grave_things_are_declined_and_look_alikes_are_not(rewriter):
    grave = [
        "RIP grandad, gutted",
        "my brother OD'd on saturday",
        "got called the n word on the bus today",
        "My husband beats me at night",
        "We had to say goodbye to our baby yesterday",
        "Mi padre murió el domingo",
    ]
    harmless = ["My garden hoe snapped", "my son passed on dinner again", "ngl dis sux"]
    assert [result.status for result in rewriter.generate(grave + harmless)] == ["declined"] * 6 + ["ok"] * 3
