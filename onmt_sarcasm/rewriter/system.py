"""The `rewriter` system: shield a text, rewrite it passage by passage, and put it together again."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from onmt_sarcasm.base import System
from onmt_sarcasm.declining.grave import grave_subject, may_be_a_joke, refusal
from onmt_sarcasm.declining.language import is_english
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.rewriter import choosing, wraps
from onmt_sarcasm.rewriter.engine import WORKERS, Draft, Engine
from onmt_sarcasm.rewriter.prose import as_prose, quieten
from onmt_sarcasm.rewriter.shield import shield
from onmt_sarcasm.text.normalise import normalise
from onmt_sarcasm.text.sentences import join_choices, split_sentences

SHIPPED = Path(__file__).parents[1] / "weights" / "rewriter"
WRAP = "wrap"
# The model has seen few longer passages, and loses parts of them.
_LONGEST_PASSAGE = 36
_LONGEST_TAKEN_WHOLE = 24
_MOST_SENTENCES = 2
_MOST_CHARACTERS = 300
# Fixed on the examples that training sets aside.
_GRAVE, _HARMLESS = 0.95, 0.01


class Rewriter(System):
    name = "rewriter"

    def __init__(self, model: Path | None = None, decline: bool = True) -> None:
        super().__init__(model, decline)
        self._engine = Engine(model or SHIPPED)

    def rewrite(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        def drafts(passage: str) -> list[Draft]:
            # A string seeds Python's generator through SHA-512, the same on every machine.
            return choosing.sarcastic_drafts(self._engine, passage, Random(f"{seed} {passage}"), n)

        def fallback(passage: str) -> list[str]:
            return wraps.sarcastic_wraps(passage, Random(f"{seed} {passage}"))

        return self._each(texts, self._cannot_mock, drafts, fallback, n)

    def rewrite_literally(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        def drafts(passage: str) -> list[Draft]:
            return choosing.literal_drafts(self._engine, passage)

        return self._each(texts, self._cannot_read, drafts, lambda passage: [wraps.literal_wrap(passage)], n)

    def _grave_subject(self, text: str) -> str | None:
        """Let "the wifi is on life support" through, if the model too is sure that it is harmless."""
        subject = grave_subject(text)
        if subject and len(text) <= _MOST_CHARACTERS and may_be_a_joke(text):
            return None if self._engine.grave_subject(quieten(text))[1] < _HARMLESS else subject
        return subject

    def _cannot_read(self, text: str) -> str | None:
        if self.decline and not is_english(text):
            return "it does not seem to be English, the only language that the model knows"
        return None if normalise(text) else "it has no English words to rewrite"

    def _cannot_mock(self, text: str) -> str | None:
        """The base class has caught grave wording. The model catches what is only implied."""
        if (reason := self._cannot_read(text)) or not self.decline:
            return reason
        parts = [text] if len(text.split()) <= _LONGEST_PASSAGE else split_sentences(text, _LONGEST_PASSAGE)
        found = (self._engine.grave_subject(quieten(part)[:_MOST_CHARACTERS]) for part in parts)
        return next((refusal(subject) for subject, probability in found if probability >= _GRAVE), None)

    def _each(
        self,
        texts: Sequence[str],
        objection: Callable[[str], str | None],
        drafts: Callable[[str], list[Draft]],
        fallback: Callable[[str], list[str]],
        n: int,
    ) -> list[Result]:
        def choices(passage: str) -> list[list[Draft]]:
            """Return the choices for the passage whole if there are any, or else for each of its sentences."""
            if not normalise(passage):
                return [[Draft(as_prose(passage), WRAP)]]
            sentences = split_sentences(passage, max_words=len(passage))
            longest = _LONGEST_PASSAGE if len(sentences) == 1 else _LONGEST_TAKEN_WHOLE
            fits = len(passage.split()) <= longest and len(passage) <= _MOST_CHARACTERS
            found = drafts(passage) if fits and len(sentences) <= _MOST_SENTENCES else []
            if not found and len(sentences) > 1:
                return [own for sentence in sentences for own in choices(sentence)]
            return [found + [Draft(text, WRAP) for text in fallback(passage)][: max(0, n - len(found))]]

        def result(text: str) -> Result:
            if reason := objection(text):
                return Result(text, "", self.name, "declined", reason)
            shielded = shield(quieten(text), self._engine.can_spell)
            parts = choices(shielded.text)
            best, *others = map(shielded.restore, join_choices([[d.text for d in own] for own in parts], n))
            trace = {"model_input": shielded.text, "device": " | ".join(own[0].tag for own in parts)}
            return Result(text, best, self.name, alternatives=others, trace=trace)

        with ThreadPoolExecutor(WORKERS) as pool:
            return list(pool.map(result, texts))
