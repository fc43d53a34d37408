"""The model in training: its loss, its optimiser and its checkpoint."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from onmt_sarcasm.io.files import atomic_folder, read_versioned_json, write_json
from onmt_sarcasm.rewriter.tags import REVIEW, SUBJECT, TOKENS
from onmt_sarcasm.training.rewriter.examples import Example
from onmt_sarcasm.training.rewriter.packed import decoder_states
from onmt_sarcasm.training.rewriter.pairs import SENDABLE

VERSION = 1
_CURE = "Delete that folder and run `make rewriter` again."
# A subject or a review is one word among the many of the rewrites, and would be drowned out.
_ONE_WORD_WEIGHT = 4.0
# One complaint's ranking counts as this many word pieces. A good draft counts for less than a written pair, since
# it only confirms the model's habits.
_RANKING_WEIGHT, _DRAFT_WEIGHT = 10.0, 0.4
_SHARPNESS = 4.0


def ranking_loss(costs: Tensor, grades: Tensor) -> Tensor:
    """Return the logistic loss of ordering drafts by their (drafts,) costs, with each pair weighted by its gap."""
    gaps = (grades[:, None] - grades).clamp(min=0)
    return (gaps * functional.softplus(_SHARPNESS * (costs[:, None] - costs))).sum() / gaps.sum().clamp(min=1)


def _piece_weights(tag: str, grade: int | None, length: int) -> list[float]:
    if tag in (SUBJECT, REVIEW):
        return [_ONE_WORD_WEIGHT, 0.0]
    return [1.0 if grade is None else _DRAFT_WEIGHT * (grade == SENDABLE)] * length


class Tuner:
    """The model and its optimiser. Embeddings, position biases and the output layer stay as pretrained."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self._tokenizer = model, tokenizer
        for name, weight in model.named_parameters():
            weight.requires_grad_(name.startswith(("encoder.", "decoder.")) and "relative" not in name)
        self._weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
        self._optimizer = torch.optim.AdamW(self._weights.values(), betas=(0.9, 0.98), fused=True)
        self._pieces = torch.arange(model.config.vocab_size)
        self._output = model.lm_head.weight

    def restrict_output(self, texts: Sequence[str]) -> None:
        """Compute the softmax over the word pieces of ``texts`` alone, a quarter of the vocabulary."""
        self._pieces = torch.tensor(sorted({i for ids in self._tokenizer(texts).input_ids for i in ids}))
        self._output = self.model.lm_head.weight[self._pieces]

    def loss(self, batch: Sequence[Example]) -> Tensor:
        """Return the cross-entropy and the ranking loss, for each target piece. The tag is given, not predicted."""
        owners, tags, texts = zip(
            *((i, *target) for i, example in enumerate(batch) for target in example.targets), strict=True
        )
        grades = [grade for example in batch for grade in example.grades or [None] * len(example.targets)]
        start, targets = self.model.config.decoder_start_token_id, self._tokenizer(list(texts)).input_ids
        inputs, labels, weights = [], [], []
        for tag, grade, ids in zip(tags, grades, targets, strict=True):
            inputs.append([start, self._tokenizer.convert_tokens_to_ids(TOKENS[tag]), *ids[:-1]])
            labels += [-1, *ids]
            weights += _piece_weights(tag, grade, len(ids))
        sources = self._tokenizer([example.source for example in batch]).input_ids
        wanted = torch.tensor(labels)
        with torch.autocast("cpu", enabled=torch.cpu.get_capabilities().get("avx512_bf16", False)):
            scores = decoder_states(self.model, sources, inputs, owners)[wanted >= 0] @ self._output.T
        places = torch.searchsorted(self._pieces, wanted[wanted >= 0])
        losses = functional.cross_entropy(scores.float(), places, reduction="none")
        total = losses @ torch.tensor(weights)
        costs = torch.stack([own.mean() for own in losses.split([*map(len, targets)])])
        for example, own in zip(batch, costs.split([len(example.targets) for example in batch]), strict=True):
            if example.grades:
                total = total + _RANKING_WEIGHT * ranking_loss(own, torch.tensor(example.grades))
        return total / len(losses)

    def step(self, batch: Sequence[Example], rate: float) -> float:
        loss = self.loss(batch)
        loss.backward()
        self._optimizer.param_groups[0]["lr"] = rate
        self._optimizer.step()
        self._optimizer.zero_grad()
        return loss.item()

    def save(self, folder: Path, record: dict[str, Any]) -> None:
        state = {
            f"{name}/{key}": value
            for name, weight in self._weights.items()
            for key, value in self._optimizer.state[weight].items()
        }
        with atomic_folder(folder) as staged:
            save_file(self._weights, staged / "weights.safetensors")
            save_file(state, staged / "optimizer.safetensors")
            write_json(staged / "pass.json", {"version": VERSION, **record})

    def resume(self, folder: Path) -> None:
        load_weights(self.model, folder)
        for label, value in load_file(folder / "optimizer.safetensors").items():
            name, key = label.split("/")
            self._optimizer.state[self._weights[name]][key] = value.clone()


def load_weights(model: Any, folder: Path) -> None:
    read_versioned_json(folder / "pass.json", VERSION, _CURE)
    model.load_state_dict(load_file(folder / "weights.safetensors"), strict=False)
