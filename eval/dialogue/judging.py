"""A chat model as the style classifier, and as the judge that ranks and rates the four methods' outputs."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter

from eval.dialogue.cases import Case
from eval.dialogue.lines import Line
from onmt_sarcasm.dialogue.prompting import Prompt, as_data, fields
from onmt_sarcasm.dialogue.replies import without_reasoning
from onmt_sarcasm.dialogue.settings import METHODS
from onmt_sarcasm.dialogue.turns import Dialogue
from onmt_sarcasm.engines.chat import Backend, Call, Message, Reply

_PROMPTS = Path(__file__).with_name("prompts")
_LETTERS, _SCALE = "ABCD", "12345"
_YES_OR_NO = re.compile(r"\W*(?:answer\W*)?(yes|no)\b", re.IGNORECASE)

_Scale = Annotated[int, Field(strict=True, ge=1, le=5)]


class Rating(BaseModel):
    rank: _Scale
    sarcasm: _Scale
    creativity: _Scale
    context: _Scale
    meaning: _Scale


_RATINGS = TypeAdapter(dict[str, Rating])


def read_verdict(reply: str) -> bool | None:
    found = _YES_OR_NO.match(without_reasoning(reply))
    return found[1].lower() == "yes" if found else None


def read_ratings(reply: str, count: int) -> list[Rating] | None:
    """Return the candidates' ratings in order, if each has all five in range and the ranks run from 1 with no tie."""
    with suppress(ValueError):
        ratings = _RATINGS.validate_python(_first_object(reply))
        ranks = sorted(rating.rank for rating in ratings.values())
        if sorted(ratings) == list(_LETTERS[:count]) and ranks == list(range(1, count + 1)):
            return [ratings[letter] for letter in _LETTERS[:count]]
    return None


def _first_object(reply: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.JSONDecoder().raw_decode("{" + without_reasoning(reply).partition("{")[2])[0]
    return None


@dataclass(frozen=True)
class _VerdictDone:
    def __call__(self, reply: str) -> bool:
        return bool(re.search(r"\w\W", reply)) and read_verdict(reply) is not None


@dataclass(frozen=True)
class RatingsForm:
    """The JSON for ``count`` candidates, in which a local judge chooses only the numbers, and no rank twice."""

    count: int

    def __call__(self, chosen: str) -> tuple[str, str]:
        names = list(Rating.model_fields)
        candidate, place = divmod(len(chosen), len(names))
        if candidate == self.count:
            return "}}", ""
        if place:
            return f', "{names[place]}": ', _SCALE
        free = "".join(rank for rank in _SCALE[: self.count] if rank not in chosen[:: len(names)])
        opening = "}, " if candidate else "{"
        return f'{opening}"{_LETTERS[candidate]}": {{"{names[0]}": ', free


class ModelJudge:
    """Adds scores to lines, at temperature 0. ``counts`` says how far the judge itself can be trusted."""

    def __init__(self, backend: Backend, max_tokens: int) -> None:
        self._backend, self._max_tokens = backend, max_tokens
        self._classify = Prompt(_PROMPTS / "classify.toml")
        self._rate = Prompt(_PROMPTS / "rate.toml", "label", "style", "candidates", "letters")
        self.counts: Counter[str] = Counter()

    def classify(self, lines: Sequence[Line], cases: Sequence[Case]) -> None:
        """Score 1 for an output in the style asked for. The original turns go too, as a test of the classifier."""
        made = [line for line in lines if not line.outcome.failure]
        dialogues = [*(case.dialogue for case in cases), *map(_with_output, made)]
        calls = [self._call(self._classify.messages(fields(own)), done=_VerdictDone()) for own in dialogues]
        verdicts = [read_verdict(reply.text) for reply in self._ask(calls, "classifying")]
        styles = [*(case.style for case in cases), *(line.style for line in made)]
        right = [verdict == (style == "sarcastic") for verdict, style in zip(verdicts, styles, strict=True)]
        for line in lines:
            line.scores["accuracy"] = 0
        for line, hit in zip(made, right[len(cases) :], strict=True):
            line.scores["accuracy"] = int(hit)
        self.counts.update(verdicts=len(verdicts), invalid_verdicts=verdicts.count(None), yes=verdicts.count(True))
        self.counts.update(originals=len(cases), originals_right=sum(right[: len(cases)]))

    def rate(self, lines: Sequence[Line]) -> None:
        """A failed output gets the worst scores unseen. After an invalid judgement, the others get the midpoints."""
        groups: dict[tuple[str, str, int], list[Line]] = defaultdict(list)
        for line in lines:
            worst = {"rank": len(METHODS), "sarcasm": 1 if line.style == "sarcastic" else 5}
            line.scores.update(dict.fromkeys(Rating.model_fields, 1) | worst)
            if not line.outcome.failure:
                groups[line.case.id, line.style, line.run].append(line)
        for key, group in groups.items():
            Random(repr(key)).shuffle(group)
        calls = [self._call(self._ballot(group), form=RatingsForm(len(group))) for group in groups.values()]
        replies = self._ask(calls, "rating")
        for group, reply in zip(groups.values(), replies, strict=True):
            ratings = read_ratings(reply.text, len(group))
            middle = dict.fromkeys(Rating.model_fields, 3.0) | {"rank": (len(group) + 1) / 2}
            for place, line in enumerate(group):
                line.scores.update(ratings[place].model_dump() if ratings else middle)
            self.counts.update(ballots=1, invalid_ballots=int(ratings is None))
            if ratings:
                self.counts[f"best_is_{_LETTERS[[rating.rank for rating in ratings].index(1)]}"] += 1

    def _ballot(self, group: Sequence[Line]) -> list[Message]:
        case, letters = group[0].case, _LETTERS[: len(group)]
        candidates = (f"{letter}. {as_data(line.outcome.text)}" for letter, line in zip(letters, group, strict=True))
        values = {"label": case.style, "style": group[0].style, "letters": ", ".join(letters)}
        return self._rate.messages(fields(case.dialogue) | values | {"candidates": "\n".join(candidates)})

    def _call(self, messages: list[Message], **shape: Any) -> Call:
        return Call(messages, 0, self._max_tokens, 0, **shape)

    def _ask(self, calls: Sequence[Call], label: str) -> list[Reply]:
        replies = self._backend.ask(calls, label)
        self.counts["unanswered"] += sum(not reply.answered for reply in replies)
        return [reply if reply.answered else Reply("") for reply in replies]


def _with_output(line: Line) -> Dialogue:
    *earlier, last = line.case.dialogue
    return (*earlier, last._replace(text=line.outcome.text))
