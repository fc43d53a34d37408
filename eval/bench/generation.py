"""The default system, with its declining and ranking, against three-shot SmolLM2-1.7B-Instruct."""

from functools import partial
from pathlib import Path
from typing import Any

import onmt_sarcasm
from eval.bench.race import Turns, Work, compare, race
from onmt_sarcasm.io.files import read_utf8_lines

COMPLAINTS = Path(__file__).parents[1] / "data" / "complaints_valid.txt"
_ROUNDS, _SENTENCES = 2, 16
_WARM_UP = ["My train was cancelled again."]


def portions(rounds: int = _ROUNDS, sentences: int = _SENTENCES) -> list[list[str]]:
    """Each round has sentences of its own, so that nothing can be remembered."""
    lines = read_utf8_lines(COMPLAINTS)
    step = len(lines) // sentences
    return [_WARM_UP, *(lines[first::step][:sentences] for first in range(rounds))]


def ours() -> Turns:
    system = onmt_sarcasm.load()

    def turn(texts: list[str]) -> Work:
        return Work(sum(result.status == "ok" for result in system.generate(texts)))

    return (partial(turn, texts) for texts in portions())


def chat(reuse: bool) -> Turns:
    """A round's sentences go in one batch. With ``reuse``, the prompt's shared start is computed off the clock."""
    from eval.checks.chat import MODEL, ThreeShot

    peer = ThreeShot(reuse)

    def turn(texts: list[str]) -> Work:
        outputs = peer(texts)
        tokens = sum(map(len, peer.tokenizer(peer.prompts(texts) + outputs)["input_ids"]))
        return Work(len(texts), 2 * peer.model.num_parameters() * tokens, {"model": MODEL, "batch_size": len(texts)})

    # Loading runs the model once, which warms it up.
    return iter([partial(Work, 0), *(partial(turn, texts) for texts in portions()[1:])])


def measure(build: Path, peak: float) -> dict[str, Any]:
    laps = race({"ours": ours, "chat": partial(chat, False), "chat_reusing": partial(chat, True)}, _ROUNDS)
    pairs = {"ratio": ("ours", "chat"), "ratio_to_reusing": ("ours", "chat_reusing")}
    return {"rewriter": compare(laps, "sentences", peak, **pairs)}
