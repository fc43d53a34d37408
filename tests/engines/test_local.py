"""The fast loop and int8 against plain transformers, on tiny random models and on a real small one."""

import copy
from string import digits

import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.engines.chat import Call
from onmt_sarcasm.engines.local import int8, packed, segments
from onmt_sarcasm.engines.local.backend import Local
from onmt_sarcasm.engines.local.segments import Segment, Step, leaves
from tests.dialogue.scripted import SMALL_MODEL

SYSTEM = {"role": "system", "content": "You answer questions about geography in one short sentence, and add nothing."}
START = "I have wondered about this for a very long time, and nobody could ever tell me. "
QUESTIONS = ["What is the capital of France?", f"{START}Name a desert.", f"{START}Name a big river.", "Hi", "Hi!"]


def calls(temperature=0, tokens=12, seed=0):
    return [Call([SYSTEM, {"role": "user", "content": text}], temperature, tokens, seed) for text in QUESTIONS]


@pytest.fixture(scope="module")
def small():
    return Local(SMALL_MODEL, 4096)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """Save a random model of some family, with a small tokenizer of the real one's kind, which is quick to load."""
    texts = [SYSTEM["content"], *QUESTIONS]
    tokenizer = AutoTokenizer.from_pretrained(SMALL_MODEL).train_new_from_iterator(texts, 500, show_progress=False)

    def save(family, template=tokenizer.chat_template):
        folder, own = tmp_path_factory.mktemp(family), copy.copy(tokenizer)
        sizes = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "head_dim": 8}
        sizes |= {"num_attention_heads": 4, "num_key_value_heads": 2, "initializer_range": 0.3}
        special = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
        window = {"sliding_window": None} if family == "mistral" else {}
        torch.manual_seed(0)
        config = AutoConfig.for_model(family, vocab_size=len(tokenizer), **sizes, **special, **window)
        AutoModelForCausalLM.from_config(config).save_pretrained(folder)
        own.chat_template = template
        own.save_pretrained(folder)
        return str(folder)

    return save


@pytest.mark.parametrize("family", [*packed._FAMILIES, "gemma3_text"])
def test_our_loops_write_what_transformers_writes(tiny, monkeypatch, family):
    monkeypatch.setattr(int8, "available", lambda: False)
    monkeypatch.setattr(packed, "_TOKENS_A_STEP", 17)
    monkeypatch.setattr(packed, "_REPLIES_AT_ONCE", 3)
    monkeypatch.setattr(segments, "_SPARE_TOKENS", 4)
    folder = tiny(family)
    ours, model = Local(folder, 4096), AutoModelForCausalLM.from_pretrained(folder)
    assert ours._packed == (family != "gemma3_text")
    prompts = [torch.tensor([ours.encode(call.messages)]) for call in calls()]
    made = [model.generate(prompt, max_new_tokens=12, do_sample=False)[0, prompt.size(1) :] for prompt in prompts]
    expected = [text.removesuffix(ours._tokenizer.eos_token) for text in ours._tokenizer.batch_decode(made)]
    assert [reply.text for reply in ours.ask(calls())] == expected


def test_both_loops_fill_in_a_form_with_the_likeliest_choices(tiny, monkeypatch):
    monkeypatch.setattr(int8, "available", lambda: False)
    folder = tiny("llama")
    ours, model = Local(folder, 4096), AutoModelForCausalLM.from_pretrained(folder)
    call = Call([SYSTEM], 0, 99, 0, form=lambda chosen: ("\nand so: ", digits if len(chosen) < 6 else ""))
    encode, expected = ours._tokenizer.encode, "\nand so: "
    for _ in range(6):
        scores = model(torch.tensor([ours.encode(call.messages) + encode(expected)])).logits[0, -1]
        expected += f"{digits[scores[encode(digits)].argmax()]}\nand so: "
    assert ours.ask([call]) == Local(folder, 4096, plainly=True).ask([call]) == [(expected, "stop")]


def test_a_sample_depends_on_its_seed_and_not_on_the_batch_the_loop_or_the_memory(tiny, monkeypatch):
    monkeypatch.setattr(int8, "available", lambda: False)
    folder = tiny("llama")
    ours, sampled = Local(folder, 4096), calls(0.7)
    expected = ours.ask(sampled)
    assert ours.ask(calls(0.7, seed=1)) != expected
    assert [ours.ask([call])[0] for call in sampled] == Local(folder, 4096, plainly=True).ask(sampled) == expected
    monkeypatch.setattr(packed, "_MEMORY", 80 * packed._bytes_a_token(ours.model.config))
    assert ours.ask(sampled) == expected


def test_a_shared_start_is_stored_once():
    start = list(range(100, 130))
    prompts = [[*start, 1, 2], [7, 8], [*start, 1, 2], start, [*start, 3]]
    found = dict(leaves(prompts))
    assert [[t for own in (*found[i].ancestors, found[i]) for t in own.tokens] for i in range(5)] == prompts
    assert packed._held(found) < len(start) + 12


@pytest.mark.skipif(not int8.available(), reason="int8 needs an x86 processor")
def test_int8_survives_outliers_and_stays_close_to_the_real_model(small):
    torch.manual_seed(0)
    linear, inputs = torch.nn.Linear(256, 64), torch.randn(4, 256)
    inputs[0] *= 1000
    inputs[:, 5] *= 100
    errors = (int8.Int8Linear(linear)(inputs) - linear(inputs)).norm(dim=1) / linear(inputs).norm(dim=1)
    assert errors.max() < 0.04

    tokens = small.encode(calls()[1].messages)
    with torch.no_grad():
        exact = AutoModelForCausalLM.from_pretrained(SMALL_MODEL, dtype=torch.float32)(torch.tensor([tokens])).logits[0]
    ours = packed.forward(small.model, Step({Segment(None, tokens): len(tokens)}), list(range(len(tokens))))
    assert small.identity["numbers"] == "int8"
    assert torch.nn.functional.kl_div(ours.log_softmax(1), exact.softmax(1), reduction="batchmean") < 0.1


def test_a_real_model_answers_and_stops(small):
    [reply] = small.ask(calls(tokens=40)[:1])
    assert ("Paris" in reply.text, reply.end) == (True, "stop")


def test_special_tokens_in_a_message_stay_text(small):
    marks = small._tokenizer.added_tokens_decoder
    plain, marked = (
        [token for token in small.encode([{"role": "user", "content": text}]) if token in marks]
        for text in ("Hello", "".join(mark.content for mark in marks.values()))
    )
    assert marked == plain


def test_a_template_with_no_system_role_gets_the_instruction_in_the_first_turn(tiny):
    template = "{% for m in messages %}{{ raise_exception('no') if m.role == 'system' else m.content }}{% endfor %}"
    local = Local(tiny("llama", template), 4096)
    assert local._tokenizer.decode(local.encode(calls()[3].messages)) == f"{SYSTEM['content']}\n\nHi"


def test_what_is_no_chat_model_is_explained(tiny, tmp_path):
    with pytest.raises(SarcasmError, match="no chat template"):
        Local(tiny("llama", None), 4096)
    for name in (str(tmp_path), "llama3.2:1b"):
        with pytest.raises(SarcasmError, match=r"cannot load the model.*add the base URL"):
            Local(name, 4096)
