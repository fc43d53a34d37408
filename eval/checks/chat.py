"""The rewriter beside three-shot SmolLM2-1.7B-Instruct. It downloads 3.4 GB and needs 10 GB of memory."""

import copy
from collections.abc import Iterator, Sequence

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from eval.checks import Setting, percent
from eval.scoring import score
from eval.tables.results import Grid
from eval.tables.rows import run
from eval.testsets import complaints
from onmt_sarcasm import load
from onmt_sarcasm.progress import progress

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
INPUTS = 100
_INSTRUCTION = "Rewrite each complaint as one short sarcastic remark. Keep its facts."
_SHOTS = {
    "My parcel is 3 days late.": "Only 3 days late. My parcel is really flying.",
    "I hate doing the dishes.": "Nothing makes my evening like doing the dishes.",
    "The printer jammed again.": "Thanks, printer, for jamming again. So dependable.",
}
_BATCH, _LONGEST = 25, 40
_SHOWN = ("sendable", "joint", "sarcasm", "meaning", "fluency", "wrap_rate", "stock_phrase_rate")


class ThreeShot:
    """Decodes greedily. With ``reuse``, the shared start of the prompt is computed once, so padding goes after it."""

    @torch.no_grad()
    def __init__(self, reuse: bool = True, dtype: torch.dtype = torch.float32) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL, padding_side="left")
        self.model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=dtype)
        self._turns = [{"role": "system", "content": _INSTRUCTION}]
        for complaint, remark in _SHOTS.items():
            self._turns += [{"role": "user", "content": complaint}, {"role": "assistant", "content": remark}]
        start = self.tokenizer.apply_chat_template(self._turns, tokenize=False)
        self._shared = self.tokenizer(start, return_tensors="pt")
        self._cache = self.model(**self._shared, logits_to_keep=1).past_key_values
        self._reused = start if reuse else ""

    def prompts(self, sources: Sequence[str]) -> list[str]:
        """Return what is left for the model to read of each source's prompt."""
        chats = [[*self._turns, {"role": "user", "content": source}] for source in sources]
        whole = self.tokenizer.apply_chat_template(chats, tokenize=False, add_generation_prompt=True)
        return [prompt.removeprefix(self._reused) for prompt in whole]

    @torch.no_grad()
    def __call__(self, sources: Sequence[str]) -> list[str]:
        outputs = []
        for i in progress(range(0, len(sources), _BATCH), MODEL):
            prompts, past = self.prompts(sources[i : i + _BATCH]), None
            batch = self.tokenizer(prompts, padding=True, return_tensors="pt")
            if self._reused:
                batch = {k: torch.cat([own.expand(len(prompts), -1), batch[k]], 1) for k, own in self._shared.items()}
                past = copy.deepcopy(self._cache)
                past.batch_repeat_interleave(len(prompts))
            made = self.model.generate(**batch, past_key_values=past, max_new_tokens=_LONGEST, do_sample=False)
            outputs += self.tokenizer.batch_decode(made[:, batch["input_ids"].size(1) :], skip_special_tokens=True)
        return [" ".join(output.split()) for output in outputs]


def check(setting: Setting) -> Iterator[Grid]:
    sources = complaints().first(setting.limit or INPUTS).sources
    peer = ThreeShot(dtype=torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32)
    outputs = {"rewriter": run(load("rewriter", decline=False), sources), MODEL: peer(sources)}
    scores = {name: score(sources, texts) for name, texts in outputs.items()}
    p = scores["rewriter"].against(scores[MODEL])["joint"]["p"]
    rows = [[name, *(percent(own[metric]) for metric in _SHOWN)] for name, own in scores.items()]
    yield Grid(f"On {len(sources)} model-written complaints (joint: p = {p:.3f})", ["system", *_SHOWN], rows)
    examples = [list(row) for row in zip(sources[:10], *outputs.values(), strict=False)]
    yield Grid("The first outputs of each", ["input", *outputs], examples)
