"""Drafting rewrites of one short passage, and ordering those that pass the checks."""

import math
from collections.abc import Sequence
from random import Random

from onmt_sarcasm.rewriter import ranking, tone, variety, wraps
from onmt_sarcasm.rewriter.distortions import distortion
from onmt_sarcasm.rewriter.engine import Draft, Engine, Start
from onmt_sarcasm.rewriter.prose import as_prose
from onmt_sarcasm.rewriter.tags import LITERAL
from onmt_sarcasm.text.normalise import tidy
from onmt_sarcasm.text.words import NEGATIONS

_NARROW_BEAM, _WIDE_BEAM, _LITERAL_BEAM = 2, 3, 6
_DEVICES_AT_FIRST = 5
_REVIEWED = 5
# A draft's merit is roughly its log-odds of being good. The weights are fitted to the reviews set aside.
_LIKELIHOOD_WEIGHT, _FITNESS_WEIGHT = 2.1, 0.75
_GOOD_ENOUGH = -1.2
_LEAST_FITNESS, _HIGH_FITNESS = 0.33, 0.85
_TONE_WEIGHT = 0.4
# For when the model, left to itself, only says the sarcasm again.
_FRANK_OPENERS = ("I hate that", "It is annoying that", "I don't", "It is not")


def _tidied(drafts: list[Draft]) -> list[Draft]:
    return [draft._replace(text=as_prose(tidy(draft.text))) for draft in drafts if draft.text]


def _cost(text: str, output: str) -> float:
    unfaithful = ranking.drift(text, output) + distortion(text, output)
    return unfaithful + ranking.dullness(text, output) + variety.staleness(output)


def _credit(fitness: float) -> float:
    return _FITNESS_WEIGHT * math.log(fitness / (1.01 - fitness))


def _ranked(merits: dict[Draft, float]) -> list[Draft]:
    return sorted(merits, key=lambda draft: -merits[draft])


class _Contest:
    """The sound drafts of one text: those that wait for review, and the merit of those that passed it."""

    def __init__(self, engine: Engine, text: str) -> None:
        self._engine, self._text = engine, text
        self._seen: set[str] = set()
        self._waiting: dict[Draft, float] = {}
        self.merits: dict[Draft, float] = {}

    @property
    def best(self) -> float:
        return max(self.merits.values(), default=-math.inf)

    def draft(self, starts: list[Start], beam: int) -> None:
        text = self._text
        for draft in _tidied(self._engine.draft(text, starts, beam)):
            new = draft.text not in self._seen
            self._seen.add(draft.text)
            if new and ranking.is_ironic(text, draft.text) and ranking.is_faithful(text, draft.text):
                self._waiting[draft] = _LIKELIHOOD_WEIGHT * draft.likelihood - _cost(text, draft.text)

    def review(self, losers_too: bool = False) -> None:
        """Review the drafts that could still win, since a review costs as much as drafting with a device."""
        for draft in _ranked(self._waiting)[: None if losers_too else _REVIEWED]:
            if losers_too or self._waiting[draft] + _credit(_HIGH_FITNESS) > self.best:
                merit, fitness = self._waiting.pop(draft), self._engine.fitness(self._text, draft.text)
                if fitness >= _LEAST_FITNESS:
                    self.merits[draft] = merit + _credit(fitness)


def sarcastic_drafts(engine: Engine, text: str, rng: Random, wanted: int) -> list[Draft]:
    """Return good drafts, best first. A narrow search comes first, and a wide one if that finds nothing good."""
    contest = _Contest(engine, text)
    contest.draft(variety.starts(rng)[:_DEVICES_AT_FIRST], _NARROW_BEAM)
    contest.review()
    settled = _ranked(contest.merits)[:1] if contest.best >= _GOOD_ENOUGH else []
    if not settled or wanted > 1:
        contest.draft(variety.starts(rng), _WIDE_BEAM)
        contest.review()
    # Asking for more never changes the first. Each device's best then comes before any device's second best.
    first = settled or _ranked(contest.merits)[:1]
    if first and wanted > 1:
        contest.review(losers_too=True)
    ranked = list(dict.fromkeys(first + _ranked(contest.merits)))
    firsts = {draft.tag: draft for draft in reversed(ranked)}.values()
    return sorted(ranked, key=lambda draft: draft not in firsts)


def _is_frank(text: str, reading: str) -> bool:
    said = ranking.added(text, reading)
    return not (tone.VERDICTS.isdisjoint(said) and NEGATIONS.isdisjoint(said))


def _cheer(reading: str) -> int:
    return len(tone.CHEER.intersection(tone.stems(reading)))


def literal_drafts(engine: Engine, text: str) -> list[Draft]:
    """Return faithful readings, best first: those that keep the content, lose the cheer and give a verdict."""

    def score(draft: Draft) -> float:
        plainness = _is_frank(text, draft.text) - _cheer(draft.text)
        return draft.likelihood - ranking.drift(text, draft.text) + _TONE_WEIGHT * plainness

    def readings(openers: Sequence[str], beam: int) -> list[Draft]:
        drafts = _tidied(engine.draft(text, [Start(LITERAL, opener) for opener in openers], beam))
        drafts = [draft._replace(text=wraps.soberly(draft.text)) for draft in drafts]
        return [draft for draft in drafts if ranking.is_faithful(text, draft.text)]

    found = readings([""], _LITERAL_BEAM)
    if not any(_is_frank(text, draft.text) and not _cheer(draft.text) for draft in found):
        found += readings(_FRANK_OPENERS, _NARROW_BEAM)
    return list({draft.text: draft for draft in sorted(found, key=score, reverse=True)}.values())
