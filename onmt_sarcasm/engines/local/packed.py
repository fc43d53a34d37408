"""The fast loop for CPUs: shared prefixes, no padding, and a new prompt whenever a reply ends."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from transformers import AttentionInterface

from onmt_sarcasm.engines.local.generation import Generation
from onmt_sarcasm.engines.local.segments import Segment, Step, attention, leaves

ATTENTION = "onmt_sarcasm_packed"
AttentionInterface.register(ATTENTION, attention)

_FAMILIES = ("llama", "mistral", "qwen2", "qwen3", "smollm3")
_REPLIES_AT_ONCE = 32
_TOKENS_A_STEP = 384
# For keys and values. Past a share of it no prompt joins, and past all of it only the oldest reply goes on.
_MEMORY = 4e9
_JOINING_SHARE = 0.75


def supports(config: Any) -> bool:
    """Say whether every layer has plain causal attention, and the weights are not already quantised."""
    special = getattr(config, "sliding_window", None) or getattr(config, "quantization_config", None)
    return config.model_type in _FAMILIES and not special


def write(model: Any, generations: Sequence[Generation]) -> Iterator[int]:
    """Finish the generations, and yield the position of each as it ends."""
    room = _MEMORY / _bytes_a_token(model.config)
    waiting = leaves([generation.prompt for generation in generations])
    active: dict[int, Segment] = {}
    while True:
        while len(active) < _REPLIES_AT_ONCE and _held(active) < room * _JOINING_SHARE:
            if (joining := next(waiting, None)) is None:
                break
            active[joining[0]] = joining[1]
        if not active:
            return
        running = list(active.items())[: 1 if _held(active) > room else None]
        step = Step(_share_out([leaf for _, leaf in running]))
        ready = [(place, leaf) for place, leaf in running if leaf.read == len(leaf.tokens)]
        logits = forward(model, step, [step.rows[leaf].stop - 1 for _, leaf in ready])
        for (place, leaf), scores in zip(ready, logits, strict=False):
            generation = generations[place]
            leaf.tokens.append(generation.extend(scores))
            while generation.fixed and not generation.reply:
                leaf.tokens.append(generation.extend(scores))
            if generation.reply:
                del active[place]
                yield place


@torch.inference_mode()
def forward(model: Any, step: Step, rows: list[int]) -> torch.Tensor:
    """Return the next token's scores, (rows, vocabulary), after those rows of the step."""
    return model(
        input_ids=torch.tensor([step.tokens]),
        position_ids=torch.tensor([step.positions]),
        logits_to_keep=torch.tensor(rows or [0]),
        use_cache=False,
        step=step,
    ).logits[0]


def _share_out(running: Sequence[Segment]) -> dict[Segment, int]:
    """Give the step's tokens to the oldest first, so that a segment is never read before its ancestors."""
    counts: dict[Segment, int] = {}
    left = _TOKENS_A_STEP
    for segment in dict.fromkeys(segment for leaf in running for segment in (*leaf.ancestors, leaf)):
        if count := min(len(segment.tokens) - segment.read, left):
            counts[segment] = count
            left -= count
    return counts


def _held(active: dict[int, Segment]) -> int:
    return sum(len(segment.tokens) for segment in {own for leaf in active.values() for own in (*leaf.ancestors, leaf)})


def _bytes_a_token(config: Any) -> int:
    width = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
    return int(2 * torch.float32.itemsize * config.num_hidden_layers * config.num_key_value_heads * width)
