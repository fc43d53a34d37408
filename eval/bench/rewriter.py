"""The default system against its first release, and its engine against CTranslate2 on the same weights."""

import subprocess
import sys
import tarfile
from functools import partial
from io import BytesIO
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from eval.bench.race import Turns, Work, compare, race
from eval.testsets import load_set
from onmt_sarcasm.engines.embedded.model import SHIPPED, shipped
from onmt_sarcasm.engines.embedded.vocabulary import DEVICES, END, START, UNKNOWN
from onmt_sarcasm.engines.threads import WORKERS, side_by_side
from onmt_sarcasm.rewriter.passage import Passage

RELEASE = "aece23fd3505bf6a37103acdaa83415cf7333bb2"
_CHECKOUT = Path(__file__).parents[2]
_ROUNDS, _TEXTS = 3, 60


def _portions(name: str) -> list[list[str]]:
    texts = load_set(name).sources
    return [texts[:1], *(Random(i).sample(texts, _TEXTS) for i in range(_ROUNDS))]


def command(folder: Path, name: str) -> Turns:
    """Time the whole command, start included, of the package in ``folder``."""

    def turn(texts: list[str]) -> Work:
        argv = [sys.executable, "-m", "onmt_sarcasm", "generate", "--", *texts]
        subprocess.run(argv, cwd=folder, check=True, capture_output=True)
        return Work(len(texts))

    return (partial(turn, texts) for texts in _portions(name))


def _sources(texts: list[str]) -> list[str]:
    return [Passage(text, shipped().vocabulary.can_spell).source for text in texts]


def ours() -> Turns:
    def turn(sources: list[str]) -> Work:
        return Work(len(side_by_side(lambda source: shipped().draft(source, DEVICES, 0, Random(0)), sources)))

    return (partial(turn, _sources(texts)) for texts in _portions("everyday_valid"))


def _convert(folder: Path) -> None:
    """Store the shipped weights for CTranslate2, with each piece named by its id."""
    from ctranslate2.converters.transformers import T5Loader

    from onmt_sarcasm.training.rewriter.store import load_model

    model, _, _ = load_model(SHIPPED)
    model.config.tie_word_embeddings = False
    spec = T5Loader().get_model_spec(model)
    spec.register_source_vocabulary(names := list(map(str, range(model.config.vocab_size))))
    spec.register_target_vocabulary(names)
    spec.config.bos_token = spec.config.decoder_start_token = str(START)
    spec.config.eos_token, spec.config.unk_token = str(END), str(UNKNOWN)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))


def ctranslate2(folder: Path, texts_a_batch: int) -> Turns:
    """It notes how many outputs are those that it gives a text alone, and those that our engine gives."""
    import ctranslate2

    translator = ctranslate2.Translator(str(folder), compute_type="int8", inter_threads=WORKERS, intra_threads=1)
    vocabulary = shipped().vocabulary

    def drafts(sources: list[str], size: int) -> list[str]:
        rows = [[*map(str, vocabulary.encode(source)), str(END)] for source in sources for _ in DEVICES]
        tags = [[str(vocabulary.ids[tag])] for _ in sources for tag in DEVICES]
        starts = range(0, len(rows), step := size * len(DEVICES))
        options = {"beam_size": 1, "asynchronous": True}
        jobs = [
            job for i in starts for job in translator.translate_batch(rows[i : i + step], tags[i : i + step], **options)
        ]
        return [vocabulary.decode(list(map(int, job.result().hypotheses[0][1:]))) for job in jobs]

    portions = list(map(_sources, _portions("everyday_valid")))
    sample = portions[1][:20]
    found, alone = drafts(sample, texts_a_batch), drafts(sample, 1)
    own = {draft.text for source in sample for draft in shipped().draft(source, DEVICES, 0, Random(0))}
    notes = {
        "outputs": len(found),
        "as_alone": sum(map(str.__eq__, found, alone)),
        "as_ours": sum(t in own for t in found),
    }

    def turn(sources: list[str]) -> Work:
        return Work(len(drafts(sources, texts_a_batch)) / len(DEVICES), notes=notes)

    return (partial(turn, sources) for sources in portions)


def measure(build: Path, peak: float) -> dict[str, Any]:
    comparisons = {}
    with TemporaryDirectory() as name:
        folder = Path(name)
        archive = subprocess.check_output(["git", "archive", RELEASE, "onmt_sarcasm"], cwd=_CHECKOUT)
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        for test in ("complaints_valid", "everyday_valid"):
            laps = race(
                {"ours": partial(command, _CHECKOUT, test), "released": partial(command, folder, test)}, _ROUNDS
            )
            comparisons[test] = compare(laps, "texts", peak, ratio=("ours", "released"))
        _convert(folder)
        peers = {
            "ctranslate2": partial(ctranslate2, folder, 1),
            "ctranslate2_batched": partial(ctranslate2, folder, 10),
        }
        laps = race({"ours": ours, **peers}, _ROUNDS)
    pairs = {"ratio": ("ours", "ctranslate2"), "ratio_to_batched": ("ours", "ctranslate2_batched")}
    return comparisons | {"engine": compare(laps, "texts", peak, **pairs)}
