"""A Hugging Face model, by name or folder. Its weights are loaded only when a call needs them."""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from itertools import takewhile
from operator import eq
from pathlib import Path
from threading import Lock
from typing import Any

import torch
from jinja2 import TemplateError
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, GenerationConfig
from transformers.utils import cached_file, logging

from onmt_sarcasm.engines.allocator import keep_freed_memory
from onmt_sarcasm.engines.chat import Backend, Call, Message, Reply, without_system_role
from onmt_sarcasm.engines.local import batched, llama, plain
from onmt_sarcasm.engines.local.converted import converted
from onmt_sarcasm.engines.local.language_model import LanguageModel
from onmt_sarcasm.engines.local.replying import Replying
from onmt_sarcasm.engines.local.weights import Weights
from onmt_sarcasm.errors import SarcasmError

_CURE = (
    "Give a chat model's folder, or its name on huggingface.co and connect once to download it. "
    "For a model on a server, add the base URL."
)


class _NoSafetensorsError(Exception):
    """Transformers may find the weights in another form, and says why if it does not."""


class Local(Backend):
    def __init__(self, name: str, context: int, plainly: bool = False) -> None:
        logging.set_verbosity_error()
        if not sys.stderr.isatty():
            logging.disable_progress_bar()
        self._name = str(Path(name).expanduser()) if name.startswith("~/") else name
        self._config, self._tokenizer = self._fetch(AutoConfig), self._fetch(AutoTokenizer)
        if not self._tokenizer.chat_template:
            raise SarcasmError(f"{name} has no chat template. Choose a chat model: its name often ends in Instruct.")
        self.context = min(context, getattr(self._config.get_text_config(), "max_position_embeddings", context))
        self._converts = not plainly and llama.supports(self._config.to_dict())
        if self._converts:  # CTranslate2 copies all of a batch's keys and values at every step.
            keep_freed_memory(in_threads=True)
        numbers = "int8" if self._converts else "as stored" if torch.cuda.is_available() else "float32"
        self.identity = {"model": name, "revision": self._revision(), "numbers": numbers, "context": self.context}
        marks = [token.content for token in self._tokenizer.added_tokens_decoder.values() if token.special]
        self._marks = re.compile("|".join(re.escape(mark) for mark in marks if len(mark) > 1) or "(?!)")
        self._lock = Lock()

    def count(self, messages: Sequence[Message]) -> int:
        return len(self.encode(messages))

    def encode(self, messages: Sequence[Message]) -> list[int]:
        """Apply the chat template. A special token inside a message gets a space in it, and so stays text."""
        safe = [
            {**message, "content": self._marks.sub(lambda mark: f"{mark[0][0]} {mark[0][1:]}", message["content"])}
            for message in messages
        ]
        options = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
        try:
            text = self._tokenizer.apply_chat_template(safe, **options)
        except TemplateError:
            with self._explained():
                text = self._tokenizer.apply_chat_template(without_system_role(safe), **options)
        tokens: list[int] = self._tokenizer.encode(text, add_special_tokens=False)
        return tokens

    def complete(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        places, replies = [], []
        for place, call in enumerate(calls):
            prompt = self.encode(call.messages)
            if len(prompt) >= self.context:
                yield place, Reply("", "too_long")
                continue
            opening = self.encode([*call.messages[:-1], {**call.messages[-1], "content": ""}])
            limit = min(call.max_tokens, self.context - len(prompt))
            places.append(place)
            recurring = sum(takewhile(bool, map(eq, prompt, opening)))
            replies.append(Replying(call, prompt, recurring, limit, self._tokenizer, self._ends))
        if replies:
            with self._lock:
                # CTranslate2 cannot be held to a form.
                engine = None if any(call.form for call in calls) else self.engine
                finishing = batched.write(engine, replies) if engine else plain.write(self.model, replies)
            for finished in finishing:
                yield places[finished], replies[finished].reply or Reply("", "empty")

    @cached_property
    def engine(self) -> LanguageModel | None:
        """The model in CTranslate2, if it is of a kind that we convert and its weights are safetensors."""
        identity = [str(Path(self._name).resolve()) if self._is_folder else self._name, self.identity["revision"]]
        with suppress(_NoSafetensorsError):
            return LanguageModel(converted(self._name, identity, self._convert)) if self._converts else None
        return None

    @cached_property
    def model(self) -> Any:
        if torch.cuda.is_available():
            return self._fetch(AutoModelForCausalLM, dtype="auto").eval().to("cuda")
        return self._fetch(AutoModelForCausalLM, dtype=torch.float32).eval()

    @property
    def _is_folder(self) -> bool:
        return Path(self._name).is_dir()

    def _convert(self, folder: Path) -> None:
        fetch = partial(cached_file, self._name, revision=None if self._is_folder else self.identity["revision"])
        try:
            paths = [fetch("model.safetensors")]
        except OSError:
            try:
                shards = json.loads(Path(fetch("model.safetensors.index.json")).read_bytes())["weight_map"]
                paths = [fetch(shard) for shard in set(shards.values())]
            except OSError:
                raise _NoSafetensorsError from None
        with self._explained():
            weights = Weights(Path(paths[0]).parent)
        weights.config = self._config.to_dict()
        llama.convert(weights, folder)

    @cached_property
    def _ends(self) -> set[int]:
        ends = [self._tokenizer.eos_token_id, getattr(self._config, "eos_token_id", None)]
        with suppress(SarcasmError):
            ends.append(self._fetch(GenerationConfig).eos_token_id)
        return {end for own in ends for end in (own if isinstance(own, list) else [own]) if end is not None}

    def _fetch(self, kind: Any, **options: Any) -> Any:
        """The network is used only for what is not cached yet. A model's own code is never run."""
        if kind is not GenerationConfig:
            options["trust_remote_code"] = False
        with self._explained():
            with suppress(OSError, ValueError):
                part = kind.from_pretrained(self._name, local_files_only=True, **options)
                # With only the config in the cache, this gives an empty tokenizer and no error.
                if kind is not AutoTokenizer or part.chat_template:
                    return part
            return kind.from_pretrained(self._name, **options)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, ImportError, RuntimeError, SafetensorError, TemplateError) as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise SarcasmError(f"cannot load the model '{self._name}' ({cause}). {_CURE}") from None

    def _revision(self) -> Any:
        """Return a hub model's commit, or what changes when a folder's files do."""
        if self._is_folder:
            kinds = (".json", ".safetensors", ".bin")
            files = sorted(file for file in Path(self._name).iterdir() if file.suffix in kinds)
            return [[file.name, file.stat().st_size, file.stat().st_mtime_ns] for file in files]
        return Path(cached_file(self._name, "config.json", local_files_only=True)).parent.name
