"""CTranslate2 and our conversion against plain transformers, on tiny random models and on a real small one."""

import copy
from functools import partial
from string import digits

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from onmt_sarcasm import SarcasmError
from onmt_sarcasm.engines.chat import Call
from onmt_sarcasm.engines.local import batched, llama
from onmt_sarcasm.engines.local.backend import Local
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

    def save(family, template=tokenizer.chat_template, shard="1GB", **more):
        folder, own = tmp_path_factory.mktemp(family), copy.copy(tokenizer)
        sizes = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "head_dim": 8}
        sizes |= {"num_attention_heads": 4, "num_key_value_heads": 2, "initializer_range": 0.3}
        special = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
        window = {"sliding_window": None} if family == "mistral" else {}
        torch.manual_seed(0)
        config = AutoConfig.for_model(family, vocab_size=len(tokenizer), **sizes, **special, **window, **more)
        model = AutoModelForCausalLM.from_config(config)
        for parameter in (own for own in model.parameters() if own.dim() == 1):
            parameter.data += torch.randn_like(parameter) / 3
        model.save_pretrained(folder, max_shard_size=shard)
        own.chat_template = template
        own.save_pretrained(folder)
        return str(folder)

    return save


LLAMA_3 = {"rope_type": "llama3", "rope_theta": 500.0, "factor": 8.0, "original_max_position_embeddings": 64}
LLAMA_3 |= {"low_freq_factor": 1.0, "high_freq_factor": 4.0}


@pytest.mark.parametrize(
    ("family", "more"),
    [
        *((family, {}) for family in (*llama.FAMILIES, "gemma3_text")),
        ("llama", {"rope_parameters": LLAMA_3, "tie_word_embeddings": True, "shard": "40KB"}),
    ],
)
def test_our_loops_write_what_transformers_writes(tiny, monkeypatch, family, more):
    monkeypatch.setattr(llama, "convert", partial(llama.convert, int8=False))
    monkeypatch.setattr(batched, "_ROWS_A_BATCH", 3)
    folder = tiny(family, **more)
    ours, model = Local(folder, 4096), AutoModelForCausalLM.from_pretrained(folder)
    assert bool(ours.engine) == (family != "gemma3_text")
    prompts = [torch.tensor([ours.encode(call.messages)]) for call in calls()]
    made = [model.generate(prompt, max_new_tokens=12, do_sample=False)[0, prompt.size(1) :] for prompt in prompts]
    expected = [text.removesuffix(ours._tokenizer.eos_token) for text in ours._tokenizer.batch_decode(made)]
    assert [reply.text for reply in ours.ask(calls())] == expected


def test_a_form_is_filled_in_with_the_likeliest_choices(tiny):
    folder = tiny("llama")
    ours, model = Local(folder, 4096), AutoModelForCausalLM.from_pretrained(folder)
    call = Call([SYSTEM], 0, 99, 0, form=lambda chosen: ("\nand so: ", digits if len(chosen) < 6 else ""))
    encode, expected = ours._tokenizer.encode, "\nand so: "
    for _ in range(6):
        scores = model(torch.tensor([ours.encode(call.messages) + encode(expected)])).logits[0, -1]
        expected += f"{digits[scores[encode(digits)].argmax()]}\nand so: "
    assert ours.ask([call]) == Local(folder, 4096, plainly=True).ask([call]) == [(expected, "stop")]


def test_a_sample_depends_on_its_seed_and_in_transformers_not_on_its_batch(tiny):
    folder, sampled = tiny("llama"), calls(0.7)
    for backend in (Local(folder, 4096), Local(folder, 4096, plainly=True)):
        expected = backend.ask(sampled)
        assert backend.ask(calls(0.7, seed=1)) != expected
        assert backend.ask(sampled) == expected
    assert [backend.ask([call])[0] for call in sampled] == expected


def test_samples_of_one_prompt_differ_and_each_keeps_to_its_own_limit(tiny, monkeypatch):
    backend = Local(tiny("llama"), 4096)
    monkeypatch.setattr(backend._tokenizer, "decode", lambda tokens, **_: " ".join(map(str, tokens)))
    asked = [Call(call.messages, 1, 3 + 4 * seed, seed) for call in calls()[:2] for seed in range(3)]
    replies = backend.ask(asked)
    for own in (replies[:3], replies[3:]):
        short, middle, long = (reply.text.split() for reply in own)
        assert (len(short), len(middle), len(long)) == (3, 7, 11) and long[:7] != middle


def test_each_reply_of_a_batch_keeps_to_its_own_limit_and_end(tiny):
    backend, messages = Local(tiny("llama"), 4096), calls()[3].messages
    short, long, done = backend.ask([Call(messages, 0, 2, 0), Call(messages, 0, 9, 0), Call(messages, 0, 9, 0, bool)])
    assert (short.end, long.end, done.end) == ("length", "length", "stop")
    assert len(done.text) <= len(short.text) < len(long.text)


def test_int8_stays_close_to_the_real_model(small):
    tokens = small.encode(calls()[1].messages)
    with torch.no_grad():
        exact = AutoModelForCausalLM.from_pretrained(SMALL_MODEL, dtype=torch.float32)(torch.tensor([tokens])).logits[0]
    ours = torch.from_numpy(np.array(small.engine._generator.forward_batch([tokens]))[0])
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


def test_writing_waits_for_the_engines_thread_to_let_go(tiny, monkeypatch):
    engine, active = Local(tiny("llama"), 4096).engine, [0, 1, 1]
    assert engine._generator.num_active_batches == 0
    monkeypatch.setattr(type(engine._generator), "num_active_batches", property(lambda _: active.pop()))
    [written] = engine.write([1], [[5, 6]], ends=[2], limit=1, temperature=1, top_k=5, seed=0)
    assert (len(written.tokens), active) == (1, [])
