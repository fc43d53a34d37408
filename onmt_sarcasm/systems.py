"""Names of systems, ours and third parties', and how to load them."""

import importlib
import os
from dataclasses import dataclass
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from onmt_sarcasm.base import System
from onmt_sarcasm.errors import SarcasmError, suggest

DEFAULT = "rewriter"
ENTRY_POINTS = "onmt_sarcasm.systems"
SETUP_CURE = "Run `make setup` in a checkout of onmt-sarcasm, then use the commands in its .venv/bin."
DIALOGUE_CURE = 'Run `pip install ".[dialogue]"` or `make setup` in a checkout of onmt-sarcasm.'
LARGE_CURE = 'Run `pip install ".[large]"` or `make setup` in a checkout of onmt-sarcasm.'
CHAT = ("zero_shot", "few_shot", "two_hop", "two_hop_few_shot")
# These download gigabytes and take seconds a sentence, so nothing runs them unless they are named.
ON_REQUEST = ("rewriter_large", *CHAT)
# These come with no weights: `make NAME` trains each.
UNSHIPPED = ("unmt", "monoses", "cross_alignment")
_ENGINE = ("ctranslate2", "filelock", "huggingface_hub", "ml_dtypes", "platformdirs", "safetensors", "tokenizers")
LOCAL_CHAT = ("torch", "transformers", *_ENGINE)
_PLUGIN = ("torch", "onmt", "safetensors")


@dataclass(frozen=True)
class Entry:
    """A system that is not imported yet: its "module:class", what it is, and the modules it needs."""

    target: str
    summary: str
    needs: tuple[str, ...] = ()
    cure: str = SETUP_CURE

    def missing(self) -> list[str]:
        return [module for module in self.needs if find_spec(module) is None]


def _paper(name: str, summary: str) -> Entry:
    return Entry(f"onmt_sarcasm.pipeline.systems:{name}", summary, _PLUGIN)


def _chat(name: str, summary: str) -> Entry:
    target = f"onmt_sarcasm.dialogue.systems:{name}"
    return Entry(target, f"{summary} (slow; downloads 3.4 GB)", LOCAL_CHAT, DIALOGUE_CURE)


_BUILT_IN = {
    "rewriter": Entry("onmt_sarcasm.rewriter.system:Rewriter", "a small fine-tuned T5, in both directions"),
    "rewriter_large": Entry(
        "onmt_sarcasm.rewriter.large.system:LargeRewriter",
        "a 1.7B writer and a critic, in both directions (slow; downloads 3.8 GB)",
        _ENGINE,
        LARGE_CURE,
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
    ),
    "monoses": Entry(
        "onmt_sarcasm.baselines.monoses.system:Monoses",
        "Artetxe et al.'s unsupervised phrase-based translation (train it first)",
        ("safetensors",),
    ),
    "cross_alignment": Entry(
        "onmt_sarcasm.baselines.cross_alignment.system:CrossAlignment",
        "Shen et al.'s style transfer, the paper's ST (train it first)",
        _PLUGIN,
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
        entries.setdefault(point.name, Entry(point.value, f"from {point.module}"))
    return entries


def load(system: str | None = None, *, model: str | os.PathLike[str] | None = None, decline: bool = True) -> System:
    """Load a system by name, with the shipped weights or those in the folder ``model``.

    ``decline=False`` lets it rewrite grave subjects too, for research.
    """
    name = DEFAULT if system is None else system
    entry = _BUILT_IN.get(name) or registry().get(name)
    if entry is None:
        names = registry()
        raise SarcasmError(f"there is no system '{name}'.{suggest(name, names)} Choose from: {', '.join(names)}.")
    if missing := entry.missing():
        raise SarcasmError(f"'{name}' needs {', '.join(missing)}, which this install lacks. {entry.cure}")
    module, _, attribute = entry.target.partition(":")
    factory: type[System] = getattr(importlib.import_module(module), attribute)
    return factory(model=None if model is None else Path(model), decline=decline)
