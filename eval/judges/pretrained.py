"""The pretrained encoders under the judges, pinned to one revision each, and batches of like length."""

from collections.abc import Iterator, Sequence
from typing import Any

from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.text.normalise import normalise

ROBERTA = "FacebookAI/roberta-base"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
DEBERTA = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
REVISIONS = {
    ROBERTA: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    MINILM: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    DEBERTA: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
}
MAX_TOKENS = 128


def plain(text: str) -> str:
    """Return what the judges read: words and numbers in lower case, with no punctuation, links or mentions."""
    return normalise(text, keep_numbers=True)


def load_pretrained(name: str, kind: Any = AutoModel, **settings: Any) -> tuple[Any, Any]:
    """Return a tokenizer and its encoder. The network is used only if they are not cached yet."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    for cached in (True, False):
        where = {"revision": REVISIONS[name], "local_files_only": cached}
        try:
            model = kind.from_pretrained(name, **where, **settings)
            return AutoTokenizer.from_pretrained(name, **where), model.eval()
        except OSError as error:
            cause = error
    raise SarcasmError(
        f"the evaluator could not download {name} from huggingface.co. Connect to the internet once, "
        "or point HF_HOME at a cache that holds it."
    ) from cause


def batches(
    tokenizer: Any, texts: Sequence[str] | Sequence[tuple[str, str]], size: int, longest: int = MAX_TOKENS
) -> Iterator[tuple[list[int], Any]]:
    """Yield the positions of up to ``size`` texts or pairs of like length, and their padded tensors."""
    if not texts:
        return
    tokens = tokenizer(list(texts), truncation=True, max_length=longest)["input_ids"]
    order = sorted(range(len(texts)), key=lambda i: len(tokens[i]))
    for start in range(0, len(order), size):
        rows = order[start : start + size]
        yield rows, tokenizer.pad({"input_ids": [tokens[i] for i in rows]}, return_tensors="pt")
