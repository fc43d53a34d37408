"""OpenNMT's transforms on the plugin's examples, and the tokenizer that a model keeps from them."""

import json
import random
from argparse import Namespace
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from onmt.transforms import AVAILABLE_TRANSFORMS

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.opennmt.options import SIDES, SUBWORD_FILES, SUBWORD_SAMPLING, SUBWORDS, TOKENIZERS, defaults, unusual

Pair = tuple[tuple[str, ...], tuple[str, ...]]


_KWARGS = tuple(f"{side}_onmttok_kwargs" for side in SIDES)
_NO_SAMPLING = {key: int(key.endswith("nbest")) for key in SUBWORD_SAMPLING}


def with_both_sides(opt: Namespace, keys: Iterable[str]) -> dict[str, Any]:
    """Return those keys that are set. With one vocabulary, the target's default to the source's, as in OpenNMT."""
    settings = unusual(opt, keys)
    sided = {*SUBWORDS, *SUBWORD_SAMPLING} if getattr(opt, "share_vocab", True) else set()
    return {key.replace("src_", "tgt_", 1): value for key, value in settings.items() if key in sided} | settings


def tokenizer_settings(opt: Namespace, transforms: Sequence[str]) -> dict[str, Any]:
    """Return what is needed to split text into a model's tokens, or nothing if those are its words."""
    if not (names := [name for name in transforms if name in TOKENIZERS]):
        return {}
    settings = with_both_sides(opt, SUBWORDS)
    files = {key: str(Path(settings[key]).resolve()) for key in SUBWORD_FILES if key in settings}
    return harmless(settings | files | {"transforms": names})


def harmless(tokenizer: Mapping[str, Any]) -> dict[str, Any]:
    """Return only a tokenizer's own settings, with literals where OpenNMT would pass text to ``eval``."""
    settings = {key: tokenizer[key] for key in SUBWORDS if key in tokenizer}
    for key in settings.keys() & set(_KWARGS):
        with suppress(yaml.YAMLError):
            settings[key] = yaml.safe_load(settings[key]) if isinstance(settings[key], str) else settings[key]
        if not isinstance(settings[key], dict):
            raise SarcasmError(f"{key} is no mapping, and code is never run. Write it as {{mode: aggressive}}.")
        plain = {str(name): value for name, value in settings[key].items()}
        settings[key] = repr(json.loads(json.dumps(plain, default=str)))
    names = [name for name in tokenizer.get("transforms", ()) if name in TOKENIZERS]
    return settings | {"transforms": names} if names else settings


class Transforms:
    """A list of transforms. Those that ``settings`` names are the default, and with none it splits at spaces."""

    def __init__(self, settings: Mapping[str, Any], names: Sequence[str] | None = None) -> None:
        opt = Namespace(**{**defaults(), **settings, **harmless(settings), "share_vocab": False, "seed": 0})
        names = opt.transforms if names is None else names
        for key in SUBWORD_FILES:
            path, needed = getattr(opt, key), key.endswith("model") and {"sentencepiece", "bpe"} & set(names)
            if names and (path or needed) and not Path(path or "").is_file():
                found = f"is {path}, which is missing" if path else "is not set"
                raise SarcasmError(f"{key} {found}. Name the file that the transforms {', '.join(names)} need.")
        sampled = {opt.src_subword_nbest, opt.tgt_subword_nbest} - {
            0,
            1,
        } or opt.src_subword_alpha + opt.tgt_subword_alpha
        self.is_random = "tokendrop" in names or bool(sampled and set(TOKENIZERS) & set(names))
        try:
            # onmt_tokenize samples even when it is told that this is not training.
            self._steps = [_ready(name, Namespace(**vars(opt) | _NO_SAMPLING)) for name in names]
            self._noisy_steps = [_ready(name, opt) for name in names] if self.is_random else self._steps
        except (AssertionError, ImportError, OSError, RuntimeError, ValueError, SyntaxError, SystemExit) as error:
            raise SarcasmError(
                f"the transforms {', '.join(names)} could not start ({error}). Check their models and options."
            ) from None

    def __call__(self, source: str, target: str = "", training: bool = False) -> Pair | None:
        """Return the tokens of both sides, or None if a filter drops the pair. Only in ``training`` is there noise."""
        example = {"src": source.split(), "tgt": target.split() or ["-"]}  # tokendrop fails on an empty side.
        for step in self._noisy_steps if training else self._steps:
            if (example := step.apply(example, is_train=training)) is None:
                return None
        return tuple(filter(None, example["src"])), tuple(filter(None, example["tgt"] if target else ()))

    def tokenize(self, text: str) -> list[str]:
        return list((self(text) or ((), ()))[0])

    def detokenize(self, tokens: Sequence[str]) -> str:
        """Join what a model wrote."""
        text = " ".join(tokens)
        for step in reversed(self._steps):
            text = step.apply_reverse(text)
        return text

    def noisy(self, pairs: Sequence[tuple[str, str]], seed: int) -> list[Pair | None]:
        """Return the pairs as they are trained on, which depends on the seed alone."""

        def work() -> list[Pair | None]:
            random.seed(seed)
            np.random.seed(seed)
            for step in self._noisy_steps:
                step._set_seed(seed)
            return [self(*pair, training=True) for pair in pairs]

        # SentencePiece reads its seed once in each thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(work).result()


def _ready(name: str, opt: Namespace) -> Any:
    # Checking the options also parses some of them in place.
    AVAILABLE_TRANSFORMS[name]._validate_options(own := Namespace(**vars(opt)))
    transform = AVAILABLE_TRANSFORMS[name](own)
    transform.warm_up()
    return transform
