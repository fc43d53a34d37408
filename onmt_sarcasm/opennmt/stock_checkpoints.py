"""OpenNMT's own checkpoints: reading one without running its code, and turning one into our form and back."""

import sys
import zipfile
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from onmt.constants import DefaultTokens, ModelTask
from onmt.models.model_saver import load_checkpoint
from onmt.utils.parse import ArgumentParser

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import atomic_file
from onmt_sarcasm.opennmt.options import (
    ARCHITECTURE,
    BOTH_SIDES,
    DECODER,
    ENCODER,
    TRANSFORMS,
    defaults,
    model_options,
    unusual,
)
from onmt_sarcasm.opennmt.seq2seq import Seq2Seq
from onmt_sarcasm.opennmt.storage import ModelConfig, Weights, set_weights
from onmt_sarcasm.opennmt.transforms import tokenizer_settings
from onmt_sarcasm.opennmt.vocab import SPECIALS

_GENERATOR = "generator."
_UNSUPPORTED = {
    "n_src_feats": "source features",
    "lora_layers": "LoRA layers (merge them first)",
    "lora_embedding": "LoRA embeddings (merge them first)",
    "quant_layers": "quantised layers",
    "num_experts": "a mixture of experts",
}


def _allow_options() -> None:
    """A checkpoint holds its options as a Namespace, which torch refuses to load unless it is allowed."""
    torch.serialization.add_safe_globals([Namespace])


def is_stock(path: Path) -> bool:
    return path.is_file() and (path.suffix == ".pt" or zipfile.is_zipfile(path))


def read_stock(path: Path) -> dict[str, Any]:
    """Return the checkpoint with all of its weights under "model". Once this has passed, OpenNMT may load it too."""
    _allow_options()
    try:
        # OpenNMT's own call leaves it to torch's version and the environment whether code may run.
        torch.load(path, "cpu", weights_only=True)
        checkpoint: dict[str, Any] = load_checkpoint(str(path))
        checkpoint["opt"] = ArgumentParser.ckpt_model_opts(checkpoint["opt"])
        if not isinstance(checkpoint["vocab"]["src"], list):
            raise TypeError
    except OSError:
        raise
    except Exception:  # Torch's unpickler raises whatever a damaged file leads it to.
        raise SarcasmError(
            f"{path} is not a checkpoint of OpenNMT-py 3, or is damaged, or holds code, which is never run. "
            "Name one that onmt_train wrote."
        ) from None
    weights = checkpoint.setdefault("model", {})
    for shard in () if weights else sorted(path.parent.glob(f"{path.stem}.[0-9][0-9].safetensors")):
        weights |= safetensors.torch.load_file(shard)
    weights |= {f"{_GENERATOR}{name}": tensor for name, tensor in (checkpoint.pop("generator", None) or {}).items()}
    return checkpoint


def write_stock(path: Path, checkpoint: dict[str, Any]) -> None:
    """Write what ``read_stock`` returns, without the optimiser. OpenNMT may then load it."""
    _allow_options()
    weights = checkpoint["model"]
    model = {name: tensor for name, tensor in weights.items() if not name.startswith(_GENERATOR)}
    generator = {name.removeprefix(_GENERATOR): weights[name] for name in weights.keys() - model.keys()}
    with atomic_file(path) as temporary, temporary.open("wb") as file:
        torch.save(
            {"model": model, "generator": generator, "vocab": checkpoint["vocab"], "opt": checkpoint["opt"]}, file
        )


def from_stock(checkpoint: dict[str, Any], path: Path) -> tuple[ModelConfig, Weights]:
    opt, vocabs = checkpoint["opt"], checkpoint["vocab"]
    problems = [what for key, what in _UNSUPPORTED.items() if getattr(opt, key, None)]
    problems += ["no encoder"] * (opt.model_task != ModelTask.SEQ2SEQ)
    problems += [f"no token {token}" for token in SPECIALS if token not in vocabs["src"] or token not in vocabs["tgt"]]
    if problems:
        raise SarcasmError(f"{path} has {problems[0]}, and the plugin cannot run such a model. Choose another.")
    source, target = ([token for token in vocabs[side] if token not in SPECIALS] for side in ("src", "tgt"))
    shared, corpora = vocabs["src"] == vocabs["tgt"], getattr(opt, "data", None)
    first = next(iter(corpora.values())) if isinstance(corpora, dict) and corpora else {}
    tokenizer = tokenizer_settings(opt, transforms := first.get("transforms") or getattr(opt, "transforms", []))
    if lost := [name for name in transforms if name not in TRANSFORMS]:
        note = "which the plugin does not apply. Give it text that has been through that"
        print(f"warning: {path} was trained with the transform {lost[0]}, {note}.", file=sys.stderr)
    opt = Namespace(**vars(opt) | {"decoder_start_token": vocabs.get("decoder_start_token", DefaultTokens.BOS)})
    config = ModelConfig(Seq2Seq.kind, _architecture(opt), target, None if shared else source, tokenizer)
    shaped = replace(config, tokenizer={}).build(Seq2Seq)
    try:
        weights = {name: checkpoint["model"][name].float() for name, _ in shaped.named_parameters()}
    except KeyError as error:
        raise SarcasmError(
            f"{path} lacks the weight {error}. Keep its .safetensors files, if any, beside it."
        ) from None
    # The plugin wants the special tokens first, and OpenNMT leaves them where the vocabulary file had them.
    for name in weights:
        if "emb_luts" in name or (name.startswith(_GENERATOR) and "linear_copy" not in name):
            side, words = ("src", source) if name.startswith("encoder.") else ("tgt", target)
            places = {token: place for place, token in enumerate(vocabs[side])}
            weights[name] = weights[name][[places[token] for token in (*SPECIALS, *words)]]
    return config, weights


def _architecture(opt: Namespace) -> dict[str, Any]:
    keys = {*ENCODER, *DECODER} - {
        side for key, (_, *sides) in BOTH_SIDES.items() for side in sides if getattr(opt, key) > 0
    }
    if opt.copy_attn_type == opt.global_attention:
        keys.remove("copy_attn_type")
    return {key: getattr(opt, key) for key in ARCHITECTURE} | unusual(opt, keys)


def to_stock(config: ModelConfig, weights: Weights, origin: Path) -> dict[str, Any]:
    """Return a sequence-to-sequence model in the form that ``read_stock`` does."""
    set_weights(model := config.build(Seq2Seq), weights, origin)
    opt = model_options(config.architecture, **config.tokenizer, share_vocab=config.source_words is None)
    opt.dropout, opt.attention_dropout = (defaults()[key] for key in ("dropout", "attention_dropout"))
    vocabs = {"src": model.vocab.of_source.tokens, "tgt": model.vocab.tokens}
    more = {"data_task": ModelTask.SEQ2SEQ, "decoder_start_token": opt.decoder_start_token}
    return {"model": dict(model.state_dict()), "vocab": vocabs | more, "opt": opt}
