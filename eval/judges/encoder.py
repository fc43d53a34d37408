"""One RoBERTa for two judges. Fluency reads its untouched lower layers, and sarcasm its adapted upper ones."""

from typing import Any

from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn

from eval.judges.pretrained import ROBERTA, load_pretrained

LOWER_LAYERS = 6
ALL_LAYERS = 11  # The twelfth serves masked-word prediction, and costs time for nothing here.
RANK = 16
# peft's names for an adapter's two matrices, and those in the stored file.
_STORED_NAMES = {"lora_A.default": "down", "lora_B.default": "up"}


def mean_pool(states: Tensor, mask: Tensor) -> Tensor:
    """Average (batch, time, width) over the positions where ``mask`` (batch, time) is 1."""
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


class Encoder(nn.Module):
    """RoBERTa with adapters and a sarcasm head. It expects texts that went through ``plain``."""

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer, self.roberta = load_pretrained(ROBERTA, add_pooling_layer=False, num_hidden_layers=ALL_LAYERS)
        upper, linear = list(range(LOWER_LAYERS, ALL_LAYERS)), ["query", "key", "value", "dense"]
        lora = LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules=linear, layers_to_transform=upper)
        inject_adapter_in_model(lora, self.roberta)
        self.width = self.roberta.config.hidden_size
        self.head = nn.Linear(self.width, 1)

    def trained(self) -> dict[str, Tensor]:
        """Return the weights that learn, by their stored names."""
        weights: dict[str, Tensor] = {name: one for name, one in self.named_parameters() if one.requires_grad}
        for own, stored in _STORED_NAMES.items():
            weights = {name.replace(own, stored): weight for name, weight in weights.items()}
        return weights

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
