"""A fluency reward from a pretrained language model, which knows more English than any of our corpora holds."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.vocabulary import read_counts
from onmt_sarcasm.rewards import Reward
from onmt_sarcasm.text.restore import restore

Tokens = tuple[int, ...]
_AT_ONCE = 32


def language_model(model: str, vocabulary: str, revision: str | None = None, word_bonus: float = 0.0) -> Reward:
    """An output's log-probability under a causal ``model``, in nats, less that of the input's words that it keeps.

    Those are priced by their counts in the ``vocabulary`` file, so that dropping a rare keyword gains nothing.
    Divided by the length, as in SLOR, it teaches a policy to pad with likely words. With no ``word_bonus``, which is in
    nats for each word, it teaches it to write the bare keywords.
    """
    counts = read_counts(Path(vocabulary))
    tokenizer, network = _load(model, revision)
    total = counts.total() + len(counts)

    def reward(inputs: Sequence[str], outputs: Sequence[str]) -> list[float]:
        sentences = [output.split() for output in outputs]
        encoded = tokenizer([restore(words, "") for words in sentences], split_special_tokens=True)["input_ids"]
        texts = sorted(set(map(tuple, encoded)))
        log_probs: dict[Tokens, float] = {}
        for part in (texts[start : start + _AT_ONCE] for start in range(0, len(texts), _AT_ONCE)):
            log_probs.update(zip(part, log_probabilities(network, tokenizer.eos_token_id, part), strict=True))
        kept = (set(source.split()).intersection(words) for source, words in zip(inputs, sentences, strict=True))
        return [
            log_probs[tuple(text)] + word_bonus * len(words) - math.fsum(math.log((counts[w] + 1) / total) for w in own)
            for words, own, text in zip(sentences, kept, encoded, strict=True)
        ]

    return reward


@torch.inference_mode()
def log_probabilities(network: Any, start: int, texts: Sequence[Tokens]) -> list[float]:
    """Return each text's log-probability. Samples often begin alike, so each distinct prefix is read once."""
    prefixes = sorted({text[:length] for text in texts for length in range(len(text))})
    place = {prefix: row for row, prefix in enumerate(prefixes)}
    mask = torch.full((len(prefixes), len(prefixes)), torch.finfo(network.dtype).min, dtype=network.dtype)
    for prefix, row in place.items():
        mask[row, [place[prefix[:length]] for length in range(len(prefix) + 1)]] = 0
    logits = network(
        torch.tensor([[prefix[-1] if prefix else start for prefix in prefixes]]),
        attention_mask=mask[None, None],
        position_ids=torch.tensor([list(map(len, prefixes))]),
        use_cache=False,
    ).logits[0]
    totals = logits.logsumexp(1)
    paths = ([place[text[:length]] for length in range(len(text))] for text in texts)
    return [float((logits[rows, text] - totals[rows]).sum()) for rows, text in zip(paths, texts, strict=True)]


def _load(model: str, revision: str | None) -> tuple[Any, Any]:
    from transformers import AutoModelForCausalLM, AutoTokenizer
    from transformers.utils import logging

    logging.disable_progress_bar()
    try:
        network = AutoModelForCausalLM.from_pretrained(model, revision=revision, dtype=torch.float32)
        return AutoTokenizer.from_pretrained(model, revision=revision), network.eval()
    except (OSError, ValueError) as error:
        raise SarcasmError(
            f"could not load the language model {model} ({str(error).splitlines()[0]}). "
            "Check the network, or name a folder that holds a causal model."
        ) from None
