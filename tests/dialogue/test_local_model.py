import onmt_sarcasm
from tests.dialogue.scripted import SMALL_MODEL, dialogue


def test_the_command_runs_two_hops_on_a_real_model_and_drops_old_turns(run):
    long = dialogue(*(f"We have now waited for {n} minutes." for n in range(200)), "I am tired of this bus.")
    flags = ["--model", SMALL_MODEL, "--context", 700, "--max-tokens", 170, "--temperature", 0]
    _, [record], err = run([long], *flags, "--trace", "--format", "jsonl")
    assert record["trace"]["analysis"]
    assert record["trace"]["reply"]
    assert record["output"] in record["trace"]["reply"]
    assert "the oldest 199 of its 201 turns were dropped" in err


def test_the_methods_are_systems_for_sentences_in_both_directions():
    system = onmt_sarcasm.load("few_shot", model=SMALL_MODEL)
    made, blank, grave = system.generate(["My train is late again.", " ", "My father died today."])
    assert (made.system, made.status, blank.status, grave.status) == ("few_shot", "ok", "blank", "declined")
    assert system.interpret(["I just love a late train."])[0].output
    assert onmt_sarcasm.load("two_hop", model=SMALL_MODEL).sampler is system.sampler
