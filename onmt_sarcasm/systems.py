"""Names of systems, ours and third parties', and how to load them."""

import importlib
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from onmt_sarcasm.base import System
from onmt_sarcasm.errors import SarcasmError, suggest

DEFAULT = "rewriter"
DEFAULT_CHAT = "few_shot"
ENTRY_POINTS = "onmt_sarcasm.systems"
SETUP_CURE = "Run `make setup` in a checkout of onmt-sarcasm, then use the commands in its .venv/bin."
DIALOGUE_CURE = 'Run `pip install ".[dialogue]"` or `make setup` in a checkout of onmt-sarcasm.'
REMOTE_CURE = 'Run `pip install ".[remote]"` or `make setup` in a checkout of onmt-sarcasm.'
LARGE_CURE = 'Run `pip install ".[large]"` or `make setup` in a checkout of onmt-sarcasm.'
CHAT = ("zero_shot", "few_shot", "two_hop", "two_hop_few_shot")
# These download gigabytes and take seconds a sentence, so nothing runs them unless they are named.
ON_REQUEST = ("rewriter_large", *CHAT)
# These come with no weights: `make NAME` trains each.
UNSHIPPED = ("unmt", "monoses", "cross_alignment")
ENGINE = ("ctranslate2", "filelock", "huggingface_hub", "ml_dtypes", "platformdirs", "safetensors", "tokenizers")
LOCAL_CHAT = ("torch", "transformers", *ENGINE)
REMOTE_CHAT = ("openai",)
_PLUGIN = ("torch", "onmt", "safetensors")
_WRITES = ("generate", "interpret", "reply", "tone")
_ON_DISK = " (slow; downloads 3.4 GB)"


@dataclass(frozen=True)
class Entry:
    """A system that is not imported yet: its "module:class", what it is, and the modules it needs.

    ``can`` lists its commands, and "tone" if it has tones. A folder that holds its weights has one of the ``marks``.
    """

    target: str
    summary: str
    needs: tuple[str, ...] = ()
    cure: str = SETUP_CURE
    can: tuple[str, ...] = ("generate",)
    marks: tuple[str, ...] = ()

    def missing(self) -> list[str]:
        return [module for module in self.needs if find_spec(module) is None]


def _paper(name: str, summary: str) -> Entry:
    stage = "synthesizer_rl" if name.endswith("Rl") else "synthesizer"
    return Entry(f"onmt_sarcasm.pipeline.systems:{name}", summary, _PLUGIN, marks=(stage,))


def _chat(name: str, summary: str) -> Entry:
    target = f"onmt_sarcasm.dialogue.systems:{name}"
    return Entry(target, summary + _ON_DISK, LOCAL_CHAT, DIALOGUE_CURE, _WRITES)


_BUILT_IN = {
    "rewriter": Entry(
        "onmt_sarcasm.rewriter.system:Rewriter",
        "a small fine-tuned T5, in both directions",
        can=("generate", "interpret", "detect"),
        marks=("rewriter.json",),
    ),
    "rewriter_large": Entry(
        "onmt_sarcasm.rewriter.large.system:LargeRewriter",
        "a 1.7B writer and a critic, in both directions (slow; downloads 3.8 GB)",
        ENGINE,
        LARGE_CURE,
        (*_WRITES, "detect"),
        ("writer",),
    ),
    "all_normal": _paper("AllNormal", "Mishra et al.'s four stages, trained by likelihood"),
    "sg_normal": _paper("SgNormal", "their synthesizer alone, trained by likelihood"),
    "all_rl": _paper("AllRl", "their four stages, fine-tuned by policy gradient"),
    "sg_rl": _paper("SgRl", "their synthesizer alone, fine-tuned by policy gradient"),
    "flip": Entry(
        "onmt_sarcasm.baselines.flip:Flip",
        "their baseline, which swaps sentiment words for antonyms",
        ("spacy", "nltk", "vaderSentiment", "lemminflect"),
    ),
    "sarcasmbot": Entry(
        "onmt_sarcasm.baselines.sarcasmbot.system:SarcasmBot",
        "Joshi et al.'s rules, which reply to the text and do not rewrite it",
        ("spacy", "vaderSentiment"),
    ),
    "unmt": Entry(
        "onmt_sarcasm.baselines.unmt.system:Unmt",
        "Artetxe et al.'s unsupervised neural translation (train it first)",
        _PLUGIN,
        marks=("unmt",),
    ),
    "monoses": Entry(
        "onmt_sarcasm.baselines.monoses.system:Monoses",
        "Artetxe et al.'s unsupervised phrase-based translation (train it first)",
        ("safetensors",),
        marks=("monoses",),
    ),
    "cross_alignment": Entry(
        "onmt_sarcasm.baselines.cross_alignment.system:CrossAlignment",
        "Shen et al.'s style transfer, the paper's ST (train it first)",
        _PLUGIN,
        marks=("cross_alignment",),
    ),
    "zero_shot": _chat("ZeroShot", "a chat model, asked outright"),
    "few_shot": _chat("FewShot", "a chat model, shown three examples"),
    "two_hop": _chat("TwoHop", "a chat model, with Chheda et al.'s analysis first"),
    "two_hop_few_shot": _chat("TwoHopFewShot", "a chat model, with the analysis and the examples"),
}


def registry() -> dict[str, Entry]:
    """Return every system by name. A third party's cannot take the name of one of ours."""
    entries = dict(_BUILT_IN)
    for point in entry_points(group=ENTRY_POINTS):
        entries.setdefault(point.name, Entry(point.value, f"from {point.module}", can=("generate", "interpret")))
    return entries


def chosen(name: str | None, base_url: str | None) -> str:
    return (DEFAULT if base_url is None else DEFAULT_CHAT) if name is None else name


def find(name: str, remote: bool = False) -> Entry:
    """Return a system's entry. With ``remote``, a chat system's model is on a server."""
    entry = _BUILT_IN.get(name) or registry().get(name)
    if entry is None:
        names = registry()
        raise SarcasmError(f"there is no system '{name}'.{suggest(name, names)} Choose from: {', '.join(names)}.")
    if remote and name in CHAT:
        return replace(entry, summary=entry.summary.removesuffix(_ON_DISK), needs=REMOTE_CHAT, cure=REMOTE_CURE)
    return entry


def load(
    system: str | None = None,
    *,
    model: str | os.PathLike[str] | None = None,
    decline: bool = True,
    base_url: str | None = None,
    **chat: Any,
) -> System:
    """Load a system by name, with the shipped weights or those in the folder ``model``.

    ``decline=False`` lets it rewrite grave subjects too, for research. A chat system's ``model`` may be on the server
    at ``base_url``, and it takes the other settings of ``DialogueRewriter`` too, such as ``cache``.
    """
    name = chosen(system, base_url)
    entry = find(name, remote=base_url is not None)
    chat = {key: value for key, value in {"base_url": base_url, **chat}.items() if value is not None}
    if chat and name not in CHAT:
        raise SarcasmError(f"'{name}' takes no {next(iter(chat))}, which is for the chat systems: {', '.join(CHAT)}.")
    if missing := entry.missing():
        raise SarcasmError(f"'{name}' needs {', '.join(missing)}, which this install lacks. {entry.cure}")
    module, _, attribute = entry.target.partition(":")
    factory: Callable[..., System] = getattr(importlib.import_module(module), attribute)
    if name in CHAT:
        return factory(model, decline, **chat)
    return factory(model=None if model is None else Path(model), decline=decline)
