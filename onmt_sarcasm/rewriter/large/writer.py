"""The writer: a language model that reads a message once, and writes a draft for each cue."""

from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import fmean

from tokenizers import Tokenizer

from onmt_sarcasm.base import TONES
from onmt_sarcasm.engines.embedded.model import Draft
from onmt_sarcasm.engines.embedded.vocabulary import LITERAL
from onmt_sarcasm.engines.local import adapters, llama
from onmt_sarcasm.engines.local.language_model import LanguageModel
from onmt_sarcasm.rewriter.large.checks import is_sound
from onmt_sarcasm.rewriter.large.prompts import END, JOKE, MEANING, SARCASM, START, Cue, as_read, message
from onmt_sarcasm.rewriter.system import as_typed
from onmt_sarcasm.text.normalise import tidy

_TOP_K = 20
_EXTRA_TOKENS = 24
DRAFTS, _LITERAL_DRAFTS = 8, 5


def sarcastic_cues(
    tropes: Sequence[str], tone: str | None, count: int, rng: Random, kinds: Sequence[str] = (SARCASM, JOKE, SARCASM)
) -> list[Cue]:
    """Draw cues that go round the tropes and the kinds."""
    drawn = zip(cycle(rng.sample(tropes, len(tropes))), cycle(kinds))
    return [Cue(kind, tone or rng.choice(TONES), trope) for trope, kind in islice(drawn, count)]


def literal_cues() -> list[Cue]:
    return [Cue(MEANING)] * _LITERAL_DRAFTS


def likeliest(drafts: Sequence[Draft]) -> list[Draft]:
    """Return the distinct drafts, likeliest first."""
    return sorted({draft.text: draft for draft in drafts}.values(), key=lambda draft: -draft.likelihood)


class Writer:
    temperature = 0.4

    def __init__(self, folder: Path) -> None:
        converted = adapters.ready(folder, llama.convert)
        self._model = LanguageModel(converted)
        self._tokenizer = Tokenizer.from_file(str(converted / "tokenizer.json"))
        (self._start,) = self._encode(START)
        self._tokenizer.encode_special_tokens = True

    def contest(
        self,
        text: str,
        cues: Callable[[], list[Cue]],
        rng: Random,
        n: int,
        context: str = "",
        rank: Callable[[list[Draft]], list[Draft]] = likeliest,
        rivals: Sequence[Draft] = (),
    ) -> list[Draft]:
        """Return the sound drafts and their ``rivals``, best first. Asking for more never changes the first."""
        read = as_read(text)

        def sound() -> list[Draft]:
            written = self.draft(read.text, cues(), rng, context)
            return as_typed(read, [draft for cue, draft in written if is_sound(read, draft.text, cue.style, context)])

        found = rank([*(sound() or sound()), *rivals])
        if found and n > max(1, len(found) // 2):
            found[1:] = [draft for draft in rank([*found, *sound()]) if draft.text != found[0].text]
        return found

    def draft(self, text: str, cues: Sequence[Cue], rng: Random, context: str = "") -> list[tuple[Cue, Draft]]:
        """Return a draft for each cue, but for those that run on too long. Their tags are the tropes, or LITERAL."""
        (end,) = self._encode(END)
        finished = set()

        def enough(row: int, tokens: list[int]) -> bool:
            """A step costs nearly as much for one draft as for all, so the last quarter are not waited for."""
            if tokens[-1] == end:
                finished.add(row)
            return len(finished) >= len(cues) - len(cues) // 4

        written = self._model.write(
            self._prompt(text, context),
            [self._encode(cue.prompt) for cue in cues],
            ends=[end],
            limit=len(self._encode(text)) + _EXTRA_TOKENS,
            temperature=self.temperature,
            top_k=_TOP_K,
            seed=rng.getrandbits(31),
            done=enough,
        )
        return [
            (cue, Draft(tidy(self._tokenizer.decode(tokens)), cue.trope or LITERAL, fmean(log_probs)))
            for cue, (tokens, log_probs) in zip(cues, written, strict=True)
            if tokens[-1:] == [end]
        ]

    def _prompt(self, text: str, context: str) -> list[int]:
        return [self._start, *self._encode(message(text, context))]

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
