"""REINFORCE: equation 4 of Mishra et al., with an optional baseline, KL cost and likelihood term."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.opennmt.data import Example
from onmt_sarcasm.opennmt.decoding import MAX_LENGTH, beam_search, sample
from onmt_sarcasm.opennmt.losses import LikelihoodLoss, Loss, Outcome
from onmt_sarcasm.opennmt.seq2seq import Seq2Seq
from onmt_sarcasm.opennmt.vocab import EOS, PAD, Source
from onmt_sarcasm.text.words import added_phrases

# Each reward by name: its weight, and a function from inputs and outputs to one number for each pair.
Rewards = Mapping[str, tuple[float, Callable[[Sequence[str], Sequence[str]], Sequence[float]]]]

_COLLAPSED_DISTINCT = 0.25
_COLLAPSED_PHRASE = 0.6
_FEWEST_INPUTS_TO_JUDGE = 4
_OFTEN_CUT = 0.2


@dataclass(frozen=True)
class PolicyOptions:
    samples: int
    baseline: str = "none"
    kl_weight: float = 0.0
    likelihood_weight: float = 0.0
    max_length: int = 30


class PolicyGradientLoss(Loss):
    """A loss whose gradient estimates that of -E[reward - kl_weight * log(policy / reference)].

    Rewards see the inputs as the corpus has them, and the outputs detokenised.
    """

    def __init__(
        self,
        model: Seq2Seq,
        reference: Seq2Seq,
        rewards: Rewards,
        options: PolicyOptions,
        valid_rewards: Rewards | None = None,
    ) -> None:
        self.model = model
        self.reference = reference.eval().requires_grad_(False)
        self.rewards = rewards
        self.valid_rewards = valid_rewards or rewards
        self.options = options
        self.likelihood = LikelihoodLoss(model)

    def __call__(self, batch: Sequence[Example]) -> Outcome:
        model, options = self.model, self.options
        source = model.vocab.source([example.source for example in batch], model.device)
        owners = torch.arange(len(batch), device=model.device).repeat_interleave(options.samples)
        memory, state = model.encode(source)
        memory, state = memory.select(owners), state.select(owners)
        drawn = sample(model, memory, state, options.max_length)
        log_probs = model.log_probs(memory, state, drawn).sum(1)
        log_ratios = log_probs.detach() - self._reference_log_probs(source, owners, drawn)

        rows = owners.tolist()
        inputs = [batch[row].source_text for row in rows]
        outputs = [
            model.tokenizer.detokenize(model.vocab.decode(ids, source.unknown[row]))
            for ids, row in zip(drawn.tolist(), rows, strict=True)
        ]
        rewards, figures = weigh(self.rewards, inputs, outputs)
        returns = (rewards.to(log_probs) - options.kl_weight * log_ratios).view(len(batch), options.samples)
        if options.baseline == "leave_one_out":
            returns = returns - (returns.sum(1, keepdim=True) - returns) / (options.samples - 1)
        loss = -(returns.flatten() * log_probs).mean()

        if options.likelihood_weight and (paired := [example for example in batch if example.target]):
            loss = loss + options.likelihood_weight * len(paired) / len(batch) * self.likelihood(paired).loss
        figures["kl"] = float(log_ratios.mean())
        figures["entropy"] = float(-log_probs.detach().sum() / (drawn != PAD).sum())
        figures |= describe(inputs, outputs)
        shown = [f"{inputs[i]} -> {outputs[i]}" for i in range(0, len(inputs), options.samples)][:2]
        distinct = len(set(inputs))
        warning = collapse_warning(figures, len(inputs) / distinct) if distinct >= _FEWEST_INPUTS_TO_JUDGE else None
        if (cut := float((drawn != EOS).all(1).float().mean())) > _OFTEN_CUT:
            warning = f"{cut:.0%} of samples are cut off at {options.max_length} tokens. Raise max_length."
        return Outcome(loss, figures, shown, warning)

    def validate(self, examples: Sequence[Example], batch_size: int) -> tuple[float, dict[str, float]]:
        model, sources = self.model, [example.source for example in examples]
        # A model that copies is decoded as the paper's systems do it, with their rules against repeats.
        longest = max(MAX_LENGTH, self.options.max_length)
        found = beam_search(model, sources, 1, batch_size=batch_size, plain=not model.copies, max_length=longest)
        inputs = [example.source_text for example in examples]
        outputs = [model.tokenizer.detokenize(best[0]) if best else "" for best in found]
        _, figures = weigh(self.valid_rewards, inputs, outputs)
        return figures["reward"], figures | describe(inputs, outputs)

    def _reference_log_probs(self, source: Source, owners: Tensor, drawn: Tensor) -> Tensor:
        memory, state = self.reference.encode(source)
        return self.reference.log_probs(memory.select(owners), state.select(owners), drawn).sum(1)


def weigh(rewards: Rewards, inputs: Sequence[str], outputs: Sequence[str]) -> tuple[Tensor, dict[str, float]]:
    """Return each output's weighted reward, and the mean of the total and of each part."""
    total = torch.zeros(len(outputs), dtype=torch.float64)
    figures = {}
    for name, (weight, reward) in rewards.items():
        values = [float(value) for value in reward(inputs, outputs)]
        if len(values) != len(outputs) or not all(map(math.isfinite, values)):
            raise SarcasmError(f"reward '{name}' must return one finite number for each of the {len(outputs)} outputs.")
        total += weight * torch.tensor(values, dtype=torch.float64)
        figures[f"reward/{name}"] = sum(values) / len(values)
    return total, {"reward": float(total.mean())} | figures


def describe(inputs: Sequence[str], outputs: Sequence[str]) -> dict[str, float]:
    """Return the mean length, the share of distinct outputs, and the share with the commonest added phrase."""
    added = Counter(
        phrase for text, output in zip(inputs, outputs, strict=True) for phrase in added_phrases(text, output)
    )
    return {
        "length": sum(len(output.split()) for output in outputs) / len(outputs),
        "distinct": len(set(outputs)) / len(outputs),
        "top_phrase": max(added.values(), default=0) / len(outputs),
    }


def collapse_warning(figures: dict[str, float], samples: float) -> str | None:
    # One output for each input is a confident policy, not a collapsed one.
    if figures["distinct"] >= min(_COLLAPSED_DISTINCT, 1 / samples) and figures["top_phrase"] <= _COLLAPSED_PHRASE:
        return None
    return (
        f"Outputs are collapsing: {figures['distinct']:.0%} are distinct and {figures['top_phrase']:.0%} add the "
        "same three words. Raise kl_weight, lower learning_rate or add a reward for variety."
    )
