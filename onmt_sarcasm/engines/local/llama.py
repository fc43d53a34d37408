"""Converting a model of Llama's design for CTranslate2, with no torch.

CTranslate2 gives each token's activations one 8-bit scale. A few huge channels then drown the rest, and SmolLM2 writes
noise. So, as in QuaRot, the residual stream and each head's values are turned by an orthogonal matrix that is folded
into the weights. That spreads those channels out, and leaves the model's function as it was.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from onmt_sarcasm.engines.local.weights import Weights
from onmt_sarcasm.progress import progress

FAMILIES = ("llama", "mistral", "qwen2", "qwen3")
# x86 without VNNI adds pairs of products in 16 bits, which weights of 8 whole bits would overflow.
_LEVELS = 64


def _rope(config: Mapping[str, Any]) -> dict[str, Any]:
    stated = config.get("rope_parameters") or config.get("rope_scaling") or {}
    return {"rope_theta": config.get("rope_theta", 10_000), "rope_type": stated.get("type", "default"), **stated}


def supports(config: Mapping[str, Any]) -> bool:
    return (
        config.get("model_type") in FAMILIES
        and config.get("hidden_act") == "silu"
        and _rope(config)["rope_type"] in ("default", "llama3")
        and not config.get("use_sliding_window", config.get("sliding_window"))
        and not config.get("quantization_config")
        and not config.get("mlp_bias")
        and not config.get("attention_bias")
    )


def _turned(array: np.ndarray, axis: int = -1) -> np.ndarray:
    """Apply the Hartley transform, which is orthogonal, dense, its own inverse, and exists for any width."""
    spectrum = np.fft.fft(array, axis=axis, norm="ortho")
    return spectrum.real - spectrum.imag


def _spec(config: Mapping[str, Any], head: int) -> Any:
    from ctranslate2 import specs  # It imports torch where there is one, which running a model must not wait for.

    rope, heads = _rope(config), config["num_attention_heads"]
    shared_heads, scaled = config.get("num_key_value_heads", heads), rope["rope_type"] == "llama3"
    spec = specs.TransformerDecoderModelSpec.from_config(
        config["num_hidden_layers"],
        heads,
        activation=specs.Activation.SWISH,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,
        rotary_interleave=False,
        rotary_base=rope["rope_theta"],
        rotary_scaling_type=specs.RotaryScalingType.Llama3 if scaled else None,
        rotary_scaling_factor=float(rope.get("factor", 1)),
        original_max_position_embeddings=rope.get("original_max_position_embeddings", 0),
        num_heads_kv=None if shared_heads == heads else shared_heads,
        head_dim=head,
        qk_norm=config["model_type"] == "qwen3",
    )
    for layer in spec.decoder.layer if scaled else ():
        layer.self_attention.rotary_low_freq_factor = float(rope["low_freq_factor"])
        layer.self_attention.rotary_high_freq_factor = float(rope["high_freq_factor"])
    spec.decoder.scale_embeddings = False
    spec.config.layer_norm_epsilon = config["rms_norm_eps"]
    return spec


class _Converter:
    def __init__(self, weights: Weights, int8: bool) -> None:
        self._weights, self._int8, config = weights, int8, weights.config
        self._head = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
        self.spec = _spec(config, self._head)

    def ends(self) -> None:
        decoder, weights = self.spec.decoder, self._weights
        words = weights["model.embed_tokens.weight"]
        self._set(decoder.embeddings, _turned(words))
        if "lm_head.weight" in weights:
            words = weights["lm_head.weight"]
        # What all words share moves no probability, and would only add to the rounding.
        words -= words.mean(0)
        self._set(decoder.projection, _turned(words * self._folded(decoder.layer_norm, "model.norm.weight")))

    def layer(self, number: int) -> None:
        layer = self.spec.decoder.layer[number]
        attention, ffn, prefix = layer.self_attention, layer.ffn, f"model.layers.{number}"

        def part(name: str, kind: str = "weight") -> np.ndarray:
            return self._weights[f"{prefix}.{name}.{kind}"]

        def projections(kind: str) -> np.ndarray:
            queries, keys, values = (part(f"self_attn.{name}_proj", kind) for name in "qkv")
            values = _turned(values.reshape(-1, self._head, *values.shape[1:]), 1).reshape(values.shape)
            return np.concatenate([queries, keys, values])

        gains = self._folded(attention.layer_norm, f"{prefix}.input_layernorm.weight")
        self._set(attention.linear[0], _turned(projections("weight") * gains))
        if f"{prefix}.self_attn.q_proj.bias" in self._weights:
            attention.linear[0].bias = projections("bias")
        if f"{prefix}.self_attn.q_norm.weight" in self._weights:
            attention.q_norm.gamma, attention.k_norm.gamma = part("self_attn.q_norm"), part("self_attn.k_norm")
        output = part("self_attn.o_proj")
        self._set(attention.linear[1], _turned(_turned(output.reshape(-1, self._head)).reshape(output.shape), 0))

        gains = self._folded(ffn.layer_norm, f"{prefix}.post_attention_layernorm.weight")
        self._set(ffn.linear_0, _turned(part("mlp.gate_proj") * gains))
        self._set(ffn.linear_0_noact, _turned(part("mlp.up_proj") * gains))
        self._set(ffn.linear_1, _turned(part("mlp.down_proj"), 0))

    def _folded(self, norm: Any, name: str) -> np.ndarray:
        """Leave a norm with no gains, so that it commutes with the turn, and return them for the next layer to take."""
        norm.gamma = np.ones_like(gains := self._weights[name])
        return gains

    def _set(self, layer: Any, matrix: np.ndarray) -> None:
        if self._int8:
            layer.weight_scale = _LEVELS / np.abs(matrix).max(1).clip(min=1e-20)
            matrix = np.rint(matrix * layer.weight_scale[:, None]).astype(np.int8)
        layer.weight = np.ascontiguousarray(matrix)


def convert(weights: Weights, folder: Path, int8: bool = True) -> None:
    """Write the model to a folder. A token's name there is its number."""
    converter = _Converter(weights, int8)
    converter.ends()
    for number in progress(range(weights.config["num_hidden_layers"]), "converting"):
        converter.layer(number)
    spec = converter.spec
    spec.register_vocabulary([str(token) for token in range(weights.config["vocab_size"])])
    spec.config.unk_token = spec.config.bos_token = spec.config.eos_token = "0"
    spec.validate()
    spec.save(str(folder))
