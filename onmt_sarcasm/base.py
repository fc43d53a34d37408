"""The one interface of every generator: a batch of texts in, one ``Result`` each out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from onmt_sarcasm.declining.grave import grave_subject, refusal
from onmt_sarcasm.declining.language import NOT_ENGLISH, is_english
from onmt_sarcasm.engines.threads import side_by_side
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.text.normalise import tidy

MAX_CHARACTERS = 10_000
TONES = ("gentle", "biting")
_OTHER_WRITERS = (
    "Choose the system 'rewriter_large', or a chat system: zero_shot, few_shot, two_hop or two_hop_few_shot."
)

# Takes tidy texts, a seed and n.
Rewrite = Callable[[Sequence[str], int, int], list[Result]]


class Style(NamedTuple):
    """What a caller has asked of the sarcasm."""

    tropes: tuple[str, ...] = ()
    tone: str | None = None


def _style(tropes: Sequence[str], tone: str | None) -> Style:
    if isinstance(tropes, str):
        raise TypeError("tropes is one string. Pass a list of names, such as [trope].")
    if tone not in (None, *TONES):
        raise SarcasmError(f"there is no tone '{tone}'. Choose from: {', '.join(TONES)}.")
    return Style(tuple(tropes), tone)


class System(ABC):
    """A generator. Subclasses set ``name`` and implement ``rewrite``; callers use ``generate``."""

    name: str
    decline = True
    english_only = False
    # How many texts the commands give it at once. Their results are written together.
    batch_size = 64
    # Whether a server may call it from several threads at once.
    _thread_safe = False

    def __init__(self, model: Path | None = None, decline: bool = True) -> None:
        self.model = model
        self.decline = decline

    def generate(
        self, texts: Iterable[str], seed: int = 0, n: int = 1, *, tropes: Sequence[str] = (), tone: str | None = None
    ) -> list[Result]:
        """Make each literal text sarcastic, by one of the ``tropes`` if any are named, and in that ``tone``.

        A text's result does not depend on the rest of the batch.
        """
        style = _style(tropes, tone)
        return self._run(self._rewrite_in(style) if any(style) else self.rewrite, texts, seed, n, mocking=True)

    def interpret(self, texts: Iterable[str], seed: int = 0, n: int = 1) -> list[Result]:
        """Say what each sarcastic text means, if this system can."""
        return self._run(self.rewrite_literally, texts, seed, n, mocking=False)

    def reply(self, texts: Iterable[str], seed: int = 0, n: int = 1, *, tone: str | None = None) -> list[Result]:
        """Answer each message sarcastically, if this system can."""
        return self._run(self._reply_in(_style((), tone)), texts, seed, n, mocking=True)

    def detect(self, texts: Iterable[str], seed: int = 0, n: int = 1) -> list[Result]:
        """Call each text "sarcastic" or "sincere", with the ``probability`` of sarcasm, if this system can."""
        return self._run(self._classify, texts, seed, n, mocking=False)

    @abstractmethod
    def rewrite(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        """Return one result for each text, with up to ``n`` outputs. The texts are tidy and never blank."""

    def rewrite_literally(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        """As ``rewrite``, from sarcastic to literal. Optional."""
        raise SarcasmError(f"'{self.name}' only makes text sarcastic. Choose the system 'rewriter' to interpret.")

    def _rewrite_in(self, style: Style) -> Rewrite:
        if style.tone:
            raise SarcasmError(
                f"'{self.name}' has one tone. Drop the tone, or choose the system 'rewriter_large' or a chat system."
            )
        raise SarcasmError(f"'{self.name}' cannot choose its trope. Drop the trope, or choose the system 'rewriter'.")

    def _reply_in(self, style: Style) -> Rewrite:
        raise SarcasmError(f"'{self.name}' cannot reply. {_OTHER_WRITERS}")

    def _after(self, turns: Sequence[tuple[str, str]]) -> Self:
        """Return this system as it writes after these (speaker, text) turns of a dialogue. Most do not read them."""
        return self

    def _classify(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        raise SarcasmError(f"'{self.name}' cannot detect sarcasm. Choose the system 'rewriter'.")

    def _run(
        self,
        rewrite: Rewrite,
        texts: Iterable[str],
        seed: int,
        n: int,
        mocking: bool,
    ) -> list[Result]:
        if isinstance(texts, str):
            raise TypeError("texts is one string. Pass a list of strings, such as [text].")
        if n < 1:
            raise SarcasmError(f"n is {n}. Ask for at least one output.")
        texts = list(texts)
        screened = side_by_side(partial(self._screen, mocking=mocking), texts)
        wanted = [tidy(text) for text, early in zip(texts, screened, strict=True) if early is None]
        made = rewrite(wanted, seed, n) if wanted else []
        if len(made) != len(wanted):
            raise SarcasmError(
                f"'{self.name}' returned {len(made)} results for {len(wanted)} texts. "
                "A system must return one for each."
            )
        results = iter(made)
        return [early or replace(next(results), input=text) for text, early in zip(texts, screened, strict=True)]

    def _screen(self, text: str, mocking: bool) -> Result | None:
        """Return the result of a text that no system should see, or None."""
        if not isinstance(text, str):
            raise TypeError(f"texts holds a {type(text).__name__}. Pass strings only.")
        if len(text) > MAX_CHARACTERS:
            reason = f"the text has {len(text):,} characters; split it into parts of up to {MAX_CHARACTERS:,}"
            return Result(text, "", self.name, "failed", reason)
        if not tidy(text):
            return Result(text, "", self.name, "blank", "the text is blank")
        if self.decline and self.english_only and not is_english(tidy(text)):
            return Result(text, "", self.name, "declined", NOT_ENGLISH)
        if self.decline and mocking and (subject := grave_subject(tidy(text))):
            return Result(text, "", self.name, "declined", refusal(subject))
        return None
