"""The paper's four systems: the synthesizer alone or after stages 1 to 3, with or without policy gradient."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from onmt_sarcasm.base import System
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.manifest import export_folder
from onmt_sarcasm.io.result import Result
from onmt_sarcasm.opennmt.vocab import Words
from onmt_sarcasm.pipeline.stages import BEAM_SIZE, Incongruity, Stages, Writer, direct, keyword_rule
from onmt_sarcasm.text.normalise import normalise
from onmt_sarcasm.text.restore import restore
from onmt_sarcasm.text.sentences import join_choices, split_sentences
from onmt_sarcasm.text.words import keywords, outline

SHIPPED = Path(__file__).parents[1] / "weights" / "paper"
_WIDEST_BEAM = 50


class PaperSystem(System):
    """Decodes by beam search, which draws no random numbers, so the seed has no effect."""

    english_only = True
    synthesizer: str
    all_stages: bool

    def __init__(self, model: Path | None = None, decline: bool = True) -> None:
        super().__init__(model, decline)
        folder = model or SHIPPED
        if not folder.is_dir():
            raise SarcasmError(
                f"there is no model folder {folder}. The paper's weights come with a checkout of onmt-sarcasm, "
                "and `make reproduce` leaves your own in build/PROFILE/model."
            )
        synthesizer = export_folder(folder, self.synthesizer)
        if not synthesizer.is_dir():
            raise SarcasmError(
                f"{folder} is no export folder, and has no {self.synthesizer} in it. "
                "Name a synthesizer's export_model, or the folder of all the stages, such as build/cpu/model."
            )
        self._synthesize = Writer(synthesizer)
        # A synthesizer that stands alone gets the shipped stages 1 to 3, and bare keywords.
        stages = folder if synthesizer != folder else folder.parent if (folder.parent / "inducer").is_dir() else SHIPPED
        alone = stages not in (folder, folder.parent)
        self._prepare: Callable[[Sequence[Words]], list[Stages]]
        if self.all_stages:
            self._prepare = Incongruity(stages, keywords if alone else outline)
        else:
            self._prepare = partial(direct, rule=keywords if alone else keyword_rule(stages))

    def rewrite(self, texts: Sequence[str], seed: int, n: int) -> list[Result]:
        documents = [split_sentences(text) for text in texts]
        words = {s: normalise(s, keep_numbers=True).split() for sentences in documents for s in sentences}
        usable = [sentence for sentence in words if keywords(normalise(sentence).split())]
        stages = dict(zip(usable, self._prepare([words[sentence] for sentence in usable]), strict=True))
        sources = [stages[sentence].keywords.split() for sentence in usable]
        found = self._synthesize(sources, BEAM_SIZE)
        if n > BEAM_SIZE:  # A wider beam may find another best, so it only adds to the list.
            wider = self._synthesize(sources, min(n, _WIDEST_BEAM))
            found = [
                [*own, *(more for more in wide if more not in own)] for own, wide in zip(found, wider, strict=True)
            ]
        outputs = {s: [restore(output, s) for output in best] for s, best in zip(usable, found, strict=True) if best}
        return [self._join(text, parts, stages, outputs, n) for text, parts in zip(texts, documents, strict=True)]

    def _join(
        self,
        text: str,
        sentences: list[str],
        stages: dict[str, Stages],
        outputs: dict[str, list[str]],
        n: int,
    ) -> Result:
        """Put a text's sentences together again. One with no keywords stays as it was."""
        done = [sentence for sentence in sentences if sentence in outputs]
        if not done:
            return Result(text, "", self.name, "declined", "the text has no English keywords to build on")
        best, *others = join_choices([outputs.get(sentence, [sentence]) for sentence in sentences], n)
        trace: dict[str, Any] = {
            key: " | ".join(filter(None, (getattr(stages[sentence], key) for sentence in done))) or None
            for key in ("neutral", "positive", "situation", "keywords")
        }
        if self.all_stages:
            trace["attention"] = [[w, round(a, 3)] for sentence in done for w, a in stages[sentence].attention]
        return Result(text, best, self.name, alternatives=others, trace=trace)


class AllNormal(PaperSystem):
    name, synthesizer, all_stages = "all_normal", "synthesizer", True


class AllRl(PaperSystem):
    name, synthesizer, all_stages = "all_rl", "synthesizer_rl", True


class SgNormal(PaperSystem):
    name, synthesizer, all_stages = "sg_normal", "synthesizer", False


class SgRl(PaperSystem):
    name, synthesizer, all_stages = "sg_rl", "synthesizer_rl", False
