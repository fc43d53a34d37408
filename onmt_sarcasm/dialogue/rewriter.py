"""The Python API for dialogues."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from onmt_sarcasm.base import MAX_CHARACTERS
from onmt_sarcasm.declining.grave import grave_subject, refusal
from onmt_sarcasm.declining.language import NOT_ENGLISH, is_english
from onmt_sarcasm.dialogue.methods import Job, Methods, Outcome
from onmt_sarcasm.dialogue.prompting import Prompts
from onmt_sarcasm.dialogue.replies import words
from onmt_sarcasm.dialogue.settings import DEFAULT_METHOD, METHODS, STYLES, Settings
from onmt_sarcasm.dialogue.turns import Dialogue, parse, tidied
from onmt_sarcasm.engines.cache import Cache
from onmt_sarcasm.errors import SarcasmError, suggest
from onmt_sarcasm.io.result import Result

SAMPLES = 3
# Servers take a seed as a 32-bit number, and some take a negative one as "any".
_SEEDS = 2**31


class DialogueRewriter:
    """Rewrites the last turn of dialogues with a Hugging Face model or, given ``base_url``, one on that server.

    The arguments match the flags of `onmt-sarcasm dialogue`. A server's key is read from OPENAI_API_KEY.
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
    ) -> None:
        if model is None and base_url is not None:
            raise SarcasmError("a base URL was given but no model. Name one that the server has.")
        name = Settings.model if model is None else os.fspath(model)
        settings = Settings(name, base_url, temperature, max_tokens, context, plain, timeout, concurrency)
        texts = Prompts(None if prompts is None else Path(prompts))
        store = None if cache is None else Cache(Path(cache))
        backend = settings.backend()
        backend.cache = store
        self._methods = Methods(backend, texts, settings)
        self._samples = SAMPLES if temperature else 1
        self._decline = decline

    def rewrite(
        self, dialogues: Iterable[Any], *, style: str = "sarcastic", method: str = DEFAULT_METHOD, seed: int = 0
    ) -> list[Result]:
        """Return one result for each ``{"turns": [{"speaker": …, "text": …}, …]}``. A malformed one fails alone."""
        if isinstance(dialogues, str | Mapping):
            raise TypeError("dialogues is one string or mapping. Pass a list of dialogues, such as [dialogue].")
        for kind, name, names in (("style", style, STYLES), ("method", method, METHODS)):
            if name not in names:
                raise SarcasmError(f"there is no {kind} '{name}'.{suggest(name, names)} Choose: {', '.join(names)}.")
        screened = [self._screen(value, style, method) for value in dialogues]
        jobs = [Job(tidied(own), style, method, seed) for own in screened if not isinstance(own, Result)]
        outcomes = iter(self._sample(jobs))
        return [own if isinstance(own, Result) else _result(own, next(outcomes), method) for own in screened]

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
        if style == "sarcastic" and self._decline:
            if not is_english(turns[-1].text):
                return Result(text, "", method, "declined", NOT_ENGLISH)
            # A sarcastic answer to grave news mocks it too.
            subjects = (grave_subject(turn.text[-MAX_CHARACTERS:]) for turn in turns[-2:])
            if subject := next(filter(None, subjects), None):
                return Result(text, "", method, "declined", refusal(subject))
        return dialogue

    def _sample(self, jobs: Sequence[Job]) -> list[Outcome]:
        """Sample again where the reply was unusable, or was the turn itself when sarcasm was asked for."""
        outcomes: dict[int, Outcome] = {}
        places = list(range(len(jobs)))
        for sample in range(self._samples):
            again = [replace(jobs[place], seed=(jobs[place].seed * SAMPLES + sample) % _SEEDS) for place in places]
            for place, outcome in zip(places, self._methods.run(again), strict=True):
                if place not in outcomes or not outcome.failure:
                    outcomes[place] = outcome
            places = [place for place in places if _worth_another(jobs[place], outcomes[place])]
        return [outcomes[place] for place in range(len(jobs))]


def _unchanged(dialogue: Dialogue, outcome: Outcome) -> bool:
    return not outcome.failure and words(outcome.text) == words(dialogue[-1].text)


def _worth_another(job: Job, outcome: Outcome) -> bool:
    if outcome.failure:
        return outcome.reply.answered and outcome.failure != "refusal"
    return job.style == "sarcastic" and _unchanged(job.dialogue, outcome)


def _result(dialogue: Dialogue, outcome: Outcome, method: str) -> Result:
    notices = []
    if outcome.dropped and outcome.reply.end != "too_long":
        lost = f"the oldest {outcome.dropped} of its {len(tidied(dialogue))} turns"
        notices.append(f"the dialogue is too long for the model, so {lost} were dropped")
    if _unchanged(dialogue, outcome):
        notices.append("the model left the turn's words unchanged")
    stages = {
        "analysis": outcome.analysis,
        "reply": outcome.reply.text if outcome.reply.answered else None,
        "failure": outcome.failure,
        "notice": "; ".join(notices) or None,
    }
    trace = {name: value for name, value in stages.items() if value is not None}
    return Result(
        dialogue[-1].text, outcome.text, method, "failed" if outcome.failure else "ok", outcome.reason, trace=trace
    )
