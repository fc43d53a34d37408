"""One DeBERTa that reads an input and its output together, with a head for each thing that readers judge."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft import PeftModel
from transformers import AutoModelForSequenceClassification

from eval.judges.pretrained import DEBERTA, batches, load_pretrained
from onmt_sarcasm.progress import progress

# A blind reader's grade is ordinal, so each direction has a head for "at least 1" and one for "at least 2".
GRADE_HEADS = {
    "sarcastic": ("sarcastic_passable", "sarcastic_sendable"),
    "literal": ("literal_passable", "literal_sendable"),
}
HEADS = ("sarcasm", "meaning", "fluency", *GRADE_HEADS["sarcastic"], *GRADE_HEADS["literal"])
ADAPTER_FILES = ("adapter_config.json", "adapter_model.safetensors")
MAX_TOKENS = 256
_BATCH = 24


def _near_positions_only(attention: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, Any]:
    """Hand DeBERTa's attention only the relative positions that this batch has. It would project all 512."""
    table, length = kwargs["rel_embeddings"], args[0].size(1)
    middle = len(table) // 2
    attention.pos_ebd_size = span = min(length, middle)
    return args, kwargs | {"rel_embeddings": table[middle - span : middle + span]}


def load_base() -> tuple[Any, Any]:
    """Return the tokenizer and the natural-language-inference model, with new heads in place of its three."""
    tokenizer, model = load_pretrained(
        DEBERTA,
        AutoModelForSequenceClassification,
        id2label=dict(enumerate(HEADS)),
        label2id={head: i for i, head in enumerate(HEADS)},
        ignore_mismatched_sizes=True,
        dtype=torch.float32,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    for layer in model.deberta.encoder.layer:
        layer.attention.self.register_forward_pre_hook(_near_positions_only, with_kwargs=True)
    return tokenizer, model


class CrossEncoder:
    """Runs the adapter in ``folder``, on a GPU if there is one, and reads each distinct pair once."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer, base = load_base()
        self._model = PeftModel.from_pretrained(base, folder, torch_device="cpu").merge_and_unload().eval()
        self._model.to("cuda" if torch.cuda.is_available() else "cpu")
        self._known: dict[tuple[str, str], list[float]] = {}

    @torch.inference_mode()
    def __call__(self, pairs: Sequence[tuple[str, str]]) -> dict[str, np.ndarray]:
        """Return each head's logits for (input, output) pairs that went through ``plain``."""
        new = [pair for pair in dict.fromkeys(pairs) if pair not in self._known]
        steps = batches(self._tokenizer, new, _BATCH, MAX_TOKENS)
        for rows, batch in progress(steps, "judging", -(-len(new) // _BATCH)):
            logits = self._model(**batch.to(self._model.device)).logits
            self._known.update(zip((new[row] for row in rows), logits.tolist(), strict=True))
        columns = np.array([self._known[pair] for pair in pairs]).reshape(-1, len(HEADS)).T
        return dict(zip(HEADS, columns, strict=True))

    @torch.inference_mode()
    def states(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Return what the heads read of each pair, (pairs, width)."""
        found = np.zeros((len(pairs), self._model.config.pooler_hidden_size), np.float32)
        for rows, batch in batches(self._tokenizer, pairs, _BATCH, MAX_TOKENS):
            encoded = self._model.deberta(**batch.to(self._model.device)).last_hidden_state
            found[rows] = self._model.pooler(encoded).cpu()
        return found
