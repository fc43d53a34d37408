"""Converting a classifier of RoBERTa's design for CTranslate2, with no torch, and running it on pairs of texts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from onmt_sarcasm.engines.local.weights import Weights

MAX_TOKENS = 256
_HEAD = "head.safetensors"


def convert(weights: Weights, folder: Path) -> None:
    from ctranslate2 import specs

    def linear(spec: Any, *names: str) -> None:
        spec.weight, spec.bias = (np.concatenate([weights[f"{n}.{k}"] for n in names]) for k in ("weight", "bias"))

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    config = weights.config
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    words, positions, kinds = (
        weights[f"roberta.embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
    )
    encoder.scale_embeddings, encoder.embeddings[0].weight = False, words
    encoder.position_encodings.encodings = positions[config["pad_token_id"] + 1 :] + kinds[0]
    norm(encoder.layernorm_embedding, "roberta.embeddings")
    for number, layer in enumerate(encoder.layer):
        name = f"roberta.encoder.layer.{number}"
        linear(layer.self_attention.linear[0], *(f"{name}.attention.self.{own}" for own in ("query", "key", "value")))
        linear(layer.self_attention.linear[1], f"{name}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{name}.attention.output")
        linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{name}.output.dense")
        norm(layer.ffn.layer_norm, f"{name}.output")
    spec = specs.TransformerEncoderModelSpec(encoder, pooling_layer=True)
    linear(spec.pooler_dense, "classifier.dense")
    spec.register_vocabulary([str(token) for token in range(len(words))])
    spec.config.unk_token, spec.config.layer_norm_epsilon = "0", config["layer_norm_eps"]
    spec.validate()
    spec.save(str(folder))
    save_file({name: weights[f"classifier.out_proj.{name}"] for name in ("weight", "bias")}, folder / _HEAD)


class CrossEncoder:
    """It is small, so it runs in float32 on the CPU."""

    def __init__(self, folder: Path) -> None:
        self._encoder, self._head = ctranslate2.Encoder(str(folder)), load_file(folder / _HEAD)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Return the (pairs, heads) logits."""
        pooled = self._encoder.forward_batch([self._tokenizer.encode(*pair).ids for pair in pairs]).pooler_output
        return np.array(pooled) @ self._head["weight"].T + self._head["bias"]
