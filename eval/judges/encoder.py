"""One RoBERTa for two judges. Fluency reads its untouched lower layers, and sarcasm its adapted upper ones."""

from typing import Any

from torch import Tensor, nn

from eval.judges.pretrained import ROBERTA, load_pretrained

LOWER_LAYERS = 6
ALL_LAYERS = 11  # The twelfth serves masked-word prediction, and costs time for nothing here.
RANK = 16
SCALE = 2.0


class Adapted(nn.Module):
    """A frozen linear layer plus a trained low-rank change (LoRA, Hu et al. 2022)."""

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, RANK, bias=False)
        self.up = nn.Linear(RANK, frozen.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, states: Tensor) -> Tensor:
        return self.frozen(states) + self.up(SCALE * self.down(states))


def mean_pool(states: Tensor, mask: Tensor) -> Tensor:
    """Average (batch, time, width) over the positions where ``mask`` (batch, time) is 1."""
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


class Encoder(nn.Module):
    """RoBERTa with adapters and a sarcasm head. It expects texts that went through ``plain``."""

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer, self.roberta = load_pretrained(ROBERTA, add_pooling_layer=False, num_hidden_layers=ALL_LAYERS)
        self.roberta.requires_grad_(False)
        for module in list(self.roberta.encoder.layer[LOWER_LAYERS:].modules()):
            for name, child in module.named_children():
                if isinstance(child, nn.Linear):
                    setattr(module, name, Adapted(child))
        self.width = self.roberta.config.hidden_size
        self.head = nn.Linear(self.width, 1)

    def trained(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def lower(self, batch: Any) -> Tensor:
        """Return the states (batch, time, width) of the last untouched layer."""
        return self._run(self.roberta.embeddings(batch["input_ids"]), batch, slice(LOWER_LAYERS))

    def sarcasm(self, lower: Tensor, batch: Any) -> Tensor:
        """Return a logit (batch,) for each text, given the states from ``lower``."""
        states = self._run(lower, batch, slice(LOWER_LAYERS, None))
        return self.head(mean_pool(states, batch["attention_mask"])).squeeze(-1)

    def _run(self, states: Tensor, batch: Any, layers: slice) -> Tensor:
        visible = batch["attention_mask"].bool()[:, None, None, :]
        for layer in self.roberta.encoder.layer[layers]:
            states = layer(states, visible)
        return states
