"""DialogRPT (Gao et al. 2020): how likely a response is to be upvoted, given its context."""

from collections.abc import Sequence

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from onmt_sarcasm.dialogue.prompting import as_data
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.progress import progress


@torch.no_grad()
def dialogrpt(name: str, contexts: Sequence[tuple[str, ...]], responses: Sequence[str]) -> list[float]:
    """Score pairs one at a time, since the model's separator is also its padding. An empty response scores 0.

    As in its authors' code, each turn of the context is followed by the end-of-text mark.
    """
    try:
        model = AutoModelForSequenceClassification.from_pretrained(name, trust_remote_code=False).eval()
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        cure = "Connect to huggingface.co, or give `dialogrpt` a folder."
        raise SarcasmError(f"{name} could not be loaded. {cure}") from error
    model.to("cuda" if torch.cuda.is_available() else "cpu")

    def score(context: tuple[str, ...], response: str) -> float:
        tokens = tokenizer.encode(tokenizer.eos_token.join(as_data(turn.strip()) for turn in (*context, response)))
        newest = torch.tensor([tokens[-model.config.max_position_embeddings :]], device=model.device)
        return float(model(newest).logits.sigmoid())

    pairs = list(zip(contexts, responses, strict=True))
    known = {pair: score(*pair) if pair[1] else 0.0 for pair in progress(dict.fromkeys(pairs), "DialogRPT")}
    return [known[pair] for pair in pairs]
