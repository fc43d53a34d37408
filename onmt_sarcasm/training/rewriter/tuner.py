"""The model in training: its loss, its optimiser and its checkpoint."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional
from transformers import T5Config, T5ForConditionalGeneration

from onmt_sarcasm.engines.embedded.vocabulary import START, Vocabulary
from onmt_sarcasm.io.files import atomic_folder, read_versioned_json, write_json
from onmt_sarcasm.training.rewriter.examples import Example
from onmt_sarcasm.training.rewriter.packed import decoder_states

VERSION = 2
RECORD = "pass.json"
SIZES = ("vocab_size", "d_model", "d_kv", "d_ff", "num_layers", "num_decoder_layers", "num_heads")
_CURE = "Delete that folder and run `make rewriter` again."
# One source's ranking counts as this many word pieces.
_RANKING_WEIGHT = 10.0
_SHARPNESS = 4.0
_WARM_UP = 0.03


def new_t5(sizes: dict[str, int], dropout: float) -> Any:
    """Return a T5 of version 1.1, whose weights are still to be loaded."""
    model = T5ForConditionalGeneration(T5Config(**sizes, feed_forward_proj="gated-gelu", dropout_rate=dropout))
    model.lm_head = torch.nn.Linear(sizes["d_model"], sizes["vocab_size"], bias=False)
    return model


def batches(examples: Sequence[Example], size: int) -> list[Sequence[Example]]:
    return [examples[i : i + size] for i in range(0, len(examples), size)]


def schedule(done: float) -> float:
    """Return the share of the peak learning rate, when that share of training is done."""
    return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))


def ranking_loss(costs: Tensor, grades: Tensor, owners: Tensor) -> Tensor:
    """Return the logistic loss of ordering each owner's drafts by cost, with each pair weighted by its gap in grade.

    All three are (drafts,). The loss is a mean within each owner, and a sum over them.
    """
    same = owners[:, None] == owners
    gaps = (grades[:, None] - grades).clamp(min=0) * same
    totals = (same * gaps.sum(1)).sum(1, keepdim=True).clamp(min=1)
    return (gaps / totals * functional.softplus(_SHARPNESS * (costs[:, None] - costs))).sum()


class Tuner:
    """Trains on a GPU if there is one. Embeddings, position biases and the output layer stay as pretrained."""

    def __init__(self, model: Any, vocabulary: Vocabulary) -> None:
        self.model, self._tags = model.to("cuda" if torch.cuda.is_available() else "cpu"), vocabulary.ids
        for name, weight in model.named_parameters():
            weight.requires_grad_(name.startswith(("encoder.", "decoder.")) and "relative" not in name)
        self._weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
        self._optimizer = torch.optim.AdamW(self._weights.values(), betas=(0.9, 0.98), fused=True)
        self._half = torch.cuda.is_available() or torch.cpu.get_capabilities().get("avx512_bf16", False)

    def _costs(self, batch: Sequence[Example]) -> Tensor:
        """Return each target's mean cross-entropy, (targets,). The tag is given, not predicted."""
        device = self.model.device
        owners = [i for i, example in enumerate(batch) for _ in example.targets]
        targets = [target for example in batch for target in example.targets]
        inputs = [[START, self._tags[target.tag], *target.pieces[:-1]] for target in targets]
        labels = torch.tensor([label for target in targets for label in (-1, *target.pieces)])
        lengths = torch.tensor([len(target.pieces) for target in targets])
        asked = (labels >= 0).nonzero()[:, 0]
        with torch.autocast(device.type, torch.bfloat16, enabled=self._half):
            states = decoder_states(self.model, [example.source for example in batch], inputs, owners)
            scores = self.model.lm_head(states.index_select(0, asked.to(device)))
        losses = functional.cross_entropy(scores.float(), labels[asked].to(device), reduction="none")
        sums = losses.new_zeros(len(targets)).index_add(0, torch.repeat_interleave(lengths).to(device), losses)
        return sums / lengths.to(device)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        """Return the weighted cross-entropy and the ranking loss, for each target piece."""
        costs = self._costs(batch)
        rows = [
            (len(target.pieces), target.weight, grade, owner)
            for owner, example in enumerate(batch)
            for target, grade in zip(example.targets, example.grades or [0] * len(example.targets), strict=True)
        ]
        lengths, weights, grades, owners = costs.new_tensor(rows).T
        return (costs @ (lengths * weights) + _RANKING_WEIGHT * ranking_loss(costs, grades, owners)) / lengths.sum()

    def step(self, batch: Sequence[Example], rate: float) -> Tensor:
        self.model.train()
        torch.set_flush_denormal(True)  # Tiny gradients would slow a CPU down.
        try:
            loss = self.loss(batch)
            loss.backward()
        finally:
            torch.set_flush_denormal(False)
        torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0)
        self._optimizer.param_groups[0]["lr"] = rate
        self._optimizer.step()
        self._optimizer.zero_grad()
        return loss.detach()

    @torch.no_grad()
    def likelihoods(self, examples: Sequence[Example]) -> Iterator[float]:
        """Yield each target's mean log-probability."""
        self.model.eval()
        for batch in batches(examples, 64):
            yield from (-self._costs(batch)).tolist()

    def save(self, folder: Path, **record: Any) -> None:
        state = {
            f"{name}/{key}": value
            for name, weight in self._weights.items()
            for key, value in self._optimizer.state[weight].items()
        }
        with atomic_folder(folder) as staged:
            save_file(self._weights, staged / "weights.safetensors")
            save_file(state, staged / "optimizer.safetensors")
            write_json(staged / RECORD, {"version": VERSION, **record})

    def resume(self, folder: Path) -> dict[str, Any]:
        """Return the checkpoint's record."""
        record = read_versioned_json(folder / RECORD, VERSION, _CURE)
        self.model.load_state_dict(load_file(folder / "weights.safetensors"), strict=False)
        for label, value in load_file(folder / "optimizer.safetensors").items():
            name, key = label.split("/")
            self._optimizer.state[self._weights[name]][key] = value.to(self.model.device, copy=True)
        return record
