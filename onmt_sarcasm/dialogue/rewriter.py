"""The Python API for dialogues."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

from onmt_sarcasm import systems
from onmt_sarcasm.base import MAX_CHARACTERS, TONES, System
from onmt_sarcasm.declining.grave import grave_subject, refusal
from onmt_sarcasm.declining.language import NOT_ENGLISH, is_english
from onmt_sarcasm.dialogue.methods import Job
from onmt_sarcasm.dialogue.results import as_result
from onmt_sarcasm.dialogue.sampling import Sampler
from onmt_sarcasm.dialogue.settings import DEFAULT_METHOD, METHODS, REPLY, STYLES, Settings
from onmt_sarcasm.dialogue.systems import Chat
from onmt_sarcasm.dialogue.turns import Dialogue, parse, tidied
from onmt_sarcasm.errors import SarcasmError, suggest
from onmt_sarcasm.io.result import SEEMS_SINCERE, Result


class DialogueRewriter:
    """Writes a dialogue's last turn anew, or its next one, with a chat model or with another ``system``.

    The model is on Hugging Face or, given ``base_url``, on that server, whose key is read from OPENAI_API_KEY. The
    arguments match the flags of `onmt-sarcasm dialogue`.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        base_url: str | None = None,
        prompts: str | os.PathLike[str] | None = None,
        cache: str | os.PathLike[str] | None = None,
        temperature: float = Settings.temperature,
        max_tokens: int = Settings.max_tokens,
        context: int = Settings.context,
        timeout: float = Settings.timeout,
        concurrency: int = Settings.concurrency,
        plain: bool = False,
        decline: bool = True,
        thinking: bool = True,
        samples: int | None = None,
        system: str | System | None = None,
    ) -> None:
        options: dict[str, Any] = {
            "base_url": base_url,
            "prompts": prompts,
            "cache": cache,
            "plain": plain,
            "thinking": thinking,
        }
        options |= {"temperature": temperature, "max_tokens": max_tokens, "context": context, "timeout": timeout}
        options |= {"concurrency": concurrency}
        self._decline = decline
        self._write: Callable[[Sequence[Job]], list[Result]]
        if isinstance(system, str):
            given = {name: value for name, value in options.items() if value != getattr(Settings, name, None)}
            system = systems.load(system, model=model, samples=samples, **given)
        if isinstance(system, Chat):
            self._write = partial(_by_chat, system.sampler, system.samples, system.method)
        elif system is not None:
            self._write = partial(_by_system, system)
        else:
            # A server may charge for each sample.
            samples = 1 if samples is None and base_url is not None else samples
            self._write = partial(_by_chat, Sampler(model, **options), samples, None)

    def rewrite(
        self,
        dialogues: Iterable[Any],
        *,
        style: str = "sarcastic",
        method: str = DEFAULT_METHOD,
        seed: int = 0,
        tone: str | None = None,
    ) -> list[Result]:
        """Return one result for each ``{"turns": [{"speaker": …, "text": …}, …]}``. A malformed one fails alone."""
        _check("style", style, STYLES)
        if tone and style == "literal":
            raise SarcasmError("only sarcasm has a tone. Drop the tone, or choose the sarcastic style.")
        return self._run(dialogues, Job((), style, method, seed, tone))

    def reply(
        self, dialogues: Iterable[Any], *, method: str = DEFAULT_METHOD, seed: int = 0, tone: str | None = None
    ) -> list[Result]:
        """As ``rewrite``, but each output is a sarcastic next turn."""
        return self._run(dialogues, Job((), REPLY, method, seed, tone))

    def _run(self, dialogues: Iterable[Any], job: Job) -> list[Result]:
        if isinstance(dialogues, str | Mapping):
            raise TypeError("dialogues is one string or mapping. Pass a list of dialogues, such as [dialogue].")
        _check("method", job.method, METHODS)
        _check("tone", job.tone or TONES[0], TONES)
        screened = [self._screen(value, job.style, job.method) for value in dialogues]
        made = iter(self._write([replace(job, dialogue=tidied(own)) for own in screened if isinstance(own, tuple)]))
        return [own if isinstance(own, Result) else replace(next(made), input=own[-1].text) for own in screened]

    def _screen(self, value: Any, style: str, method: str) -> Dialogue | Result:
        """Return the dialogue, or the result of one that no model should see."""
        try:
            dialogue = parse(value)
        except SarcasmError as error:
            return Result("", "", method, "failed", str(error))
        text, turns = dialogue[-1].text, tidied(dialogue)
        if not turns[-1].text:
            return Result(text, "", method, "blank", "the last turn is blank")
        if len(text) > MAX_CHARACTERS:
            reason = f"the last turn has {len(text):,} characters; shorten it to {MAX_CHARACTERS:,}"
            return Result(text, "", method, "failed", reason)
        if style != "literal" and self._decline:
            if not is_english(turns[-1].text):
                return Result(text, "", method, "declined", NOT_ENGLISH)
            # A sarcastic answer to grave news mocks it too.
            subjects = (grave_subject(turn.text[-MAX_CHARACTERS:]) for turn in turns[-2:])
            if subject := next(filter(None, subjects), None):
                return Result(text, "", method, "declined", refusal(subject))
        return dialogue


def _check(kind: str, name: str, names: Sequence[str]) -> None:
    if name not in names:
        raise SarcasmError(f"there is no {kind} '{name}'.{suggest(name, names)} Choose: {', '.join(names)}.")


def _by_chat(sampler: Sampler, samples: int | None, method: str | None, jobs: Sequence[Job]) -> list[Result]:
    jobs = [replace(job, method=method or job.method) for job in jobs]
    return [as_result(job, own[0]) for job, own in zip(jobs, sampler.run(jobs, samples), strict=True)]


def _by_system(system: System, jobs: Sequence[Job]) -> list[Result]:
    """The dialogues have been screened. A turn is made sarcastic even if, taken alone, it shows no complaint."""
    results = []
    for job in jobs:
        *earlier, (_, text) = job.dialogue
        own = copy(system._after(earlier))
        own.decline = job.style == "literal"
        if job.style == "literal":
            [result] = own.interpret([text], job.seed)
            plain = Result(text, text, own.name, trace={"notice": SEEMS_SINCERE})
            results.append(plain if result.status == "declined" else result)
        else:
            results += (own.reply if job.style == REPLY else own.generate)([text], job.seed, tone=job.tone)
    return results
