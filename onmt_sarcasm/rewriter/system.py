"""The `rewriter` system: decide which passages of a message to rewrite, and put it together again."""

import math
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random

from onmt_sarcasm.base import Rewrite, Style, System
from onmt_sarcasm.engines.embedded.model import Draft, Model, shipped
from onmt_sarcasm.engines.embedded.vocabulary import COMPLAINT, DEVICES, LITERAL, SARCASM
from onmt_sarcasm.engines.threads import side_by_side, while_wanted
from onmt_sarcasm.errors import SarcasmError, suggest
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.rewriter.choosing import WRAP, Contest, wraps
from onmt_sarcasm.rewriter.passage import Passage
from onmt_sarcasm.text.normalise import legible, normalise, tidy
from onmt_sarcasm.text.sentences import join_choices, split_passages

KEPT = "kept"
# Added to the model's log-odds of each question, so that 0.5 is the threshold. Chosen on the validation files.
_BIASES = {COMPLAINT: 3.5, SARCASM: 1.1}
_LIKELY = 0.5
# A longer passage has too few spaces to be prose, and would take the model minutes.
MOST_CHARACTERS = 600
# How writers say outright that they are being sarcastic.
_MARKER = re.compile(
    r"(?:^| )(?:(?:#(?:not|sarcasm|sarcastic|irony|ironic)|\(not\))(?=[.,!]?(?!\S))|/s(?=[.!]|$| (?-i:[^a-z/`-])))",
    re.I,
)
_NO_WORDS = "it has no English words to rewrite"
_NO_COMPLAINT = "it seems to hold no complaint to mock (--no-decline overrides this)"
_SINCERE = "it seems sincere, so it already says what it means (--no-decline overrides this)"


def as_typed(passage: Passage, drafts: Sequence[Draft]) -> list[Draft]:
    """Return the drafts as the writer would send them."""
    return [
        draft._replace(text=passage.restore(draft.text if draft.tag == WRAP else passage.as_sentence(draft.text)))
        for draft in drafts
    ]


def without_markers(text: str) -> str:
    return tidy(_MARKER.sub("", text.replace("🙃", " #not ")))


def fresh_tropes(style: Style, used: set[str]) -> list[str]:
    allowed = [trope for trope in DEVICES if trope in (style.tropes or DEVICES)]
    return [trope for trope in allowed if trope not in used] or allowed


class Rewriter(System):
    name = "rewriter"
    english_only = True
    _thread_safe = True
    _has_tones = False

    def __init__(self, model: Path | None = None, decline: bool = True) -> None:
        super().__init__(model, decline)
        self._writer = Model(model) if model else shipped()
        # Models before version 3 know single sentences only, and one that a user has tuned forgets how to classify.
        self._by_sentence = "ranker" not in self._writer.manifest
        self._classifies = self._writer.manifest.get("classifies", False)

    def rewrite(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        return side_by_side(partial(self._mock, Style(), seed=seed, n=n), texts)

    def rewrite_literally(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        return side_by_side(partial(self._interpret, seed=seed, n=n), texts)

    def _rewrite_in(self, style: Style) -> Rewrite:
        if style.tone and not self._has_tones:
            return super()._rewrite_in(style)
        for trope in style.tropes:
            if trope not in DEVICES:
                hint = suggest(trope, DEVICES)
                raise SarcasmError(f"there is no trope '{trope}'.{hint} Choose from: {', '.join(DEVICES)}.")
        return lambda texts, seed, n: side_by_side(partial(self._mock, style, seed=seed, n=n), texts)

    def _classify(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        def result(text: str) -> Result:
            probability = round(max(self._probability(part, SARCASM) for part in split_passages(text)), 4)
            label = "sarcastic" if probability >= _LIKELY else "sincere"
            return Result(text, label, self.name, probability=probability)

        return side_by_side(result, texts)

    def _probability(self, text: str, question: str) -> float:
        log_odds = (self._writer if self._classifies else shipped()).log_odds(legible(text), question)
        return 1 / (1 + math.exp(-log_odds - _BIASES[question]))

    def _passages(self, text: str) -> list[Passage]:
        found = split_passages(text, max_sentences=1) if self._by_sentence else split_passages(text)
        return [Passage(passage, self._writer.vocabulary.can_spell, whole=self._by_sentence) for passage in found]

    def _chosen(self, passages: Sequence[Passage], question: str, insist: bool) -> list[Passage]:
        """Return the passages of which the model says yes, or if there are none and we ``insist``, the likeliest."""
        worded = [passage for passage in passages if normalise(passage.original)]
        if insist and len(worded) < 2:
            return worded
        chances = {passage: self._probability(passage.original, question) for passage in worded}
        bar = min(_LIKELY, max(chances.values())) if insist else _LIKELY
        return [passage for passage in worded if chances[passage] >= bar]

    def _mock(self, style: Style, text: str, seed: int, n: int) -> Result:
        passages = self._passages(text)
        chosen = self._chosen(passages, COMPLAINT, insist=not self.decline)
        drafts: dict[Passage, list[Draft]] = {}
        for passage in while_wanted(chosen):
            # A string seeds Python's generator through SHA-512, the same on every machine.
            rng = Random(f"{seed} {len(drafts)} {passage.original}")
            drafts[passage] = self._sarcastic(passage, style, {own[0].tag for own in drafts.values()}, rng, n)
        return self._result(text, passages, drafts, n, _NO_COMPLAINT)

    def _sarcastic(self, passage: Passage, style: Style, used: set[str], rng: Random, n: int) -> list[Draft]:
        """Return a passage's rewrites, best first. Earlier passages have ``used`` some tags."""
        plain, found = wraps(passage, rng), []
        if len(passage.source) <= MOST_CHARACTERS:
            contest = Contest(self._writer, passage, fresh_tropes(style, used), rng)
            found = contest.run(n, None if style.tropes or WRAP in used else plain[0])
        return as_typed(passage, found or plain)

    def _interpret(self, text: str, seed: int, n: int) -> Result:
        unmarked = without_markers(text)
        passages = self._passages(unmarked)
        chosen = self._chosen(passages, SARCASM, insist=unmarked != text or not self.decline)
        drafts = {own: self._literal(own, Random(f"{seed} {own.source}"), n) for own in while_wanted(chosen)}
        return self._result(text, passages, drafts, n, _SINCERE)

    def _literal(self, passage: Passage, rng: Random, n: int) -> list[Draft]:
        found = Contest(self._writer, passage, [LITERAL], rng).run(n) if len(passage.source) <= MOST_CHARACTERS else []
        opposite = Draft(f"I mean the opposite of this: {passage.abridge(passage.original)}", WRAP)
        return as_typed(passage, found or [opposite])

    def _result(
        self, text: str, passages: Sequence[Passage], drafts: dict[Passage, list[Draft]], n: int, reason: str
    ) -> Result:
        """A passage with no drafts stays as it is. If none has any, the text is declined for that ``reason``."""
        if not drafts:
            worded = any(normalise(passage.original) for passage in passages)
            return Result(text, "", self.name, "declined", reason if worded else _NO_WORDS)
        choices = [[draft.text for draft in drafts.get(one, [])] or [one.original] for one in passages]
        best, *others = join_choices(choices, n)
        trace = {
            "model_input": " ".join(passage.text for passage in passages),
            "device": " | ".join(drafts[passage][0].tag if passage in drafts else KEPT for passage in passages),
        }
        return Result(text, best, self.name, alternatives=others, trace=trace)
