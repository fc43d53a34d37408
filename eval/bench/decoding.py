"""The shipped synthesizer's validation keywords, decoded by us and by `onmt_translate` on the same weights.

Speed is in tokens written, not sentences, since in batches OpenNMT's outputs go wrong and run longer.
"""

import os
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any

from eval.bench.race import Contender, Turns, Work, compare, race
from eval.bench.stock import Stock, operations, translator
from onmt_sarcasm.engines.allocator import keep_freed_memory
from onmt_sarcasm.io.files import read_utf8_lines, write_lines
from onmt_sarcasm.opennmt.decoding import beam_search
from onmt_sarcasm.opennmt.fast.copy_model import CopyModel
from onmt_sarcasm.opennmt.seq2seq import Seq2Seq
from onmt_sarcasm.opennmt.storage import load_model, read_export
from onmt_sarcasm.pipeline.stages import Writer
from onmt_sarcasm.pipeline.systems import SHIPPED

MODEL = SHIPPED / "synthesizer"
_GREEDY_LINES, _BEAM_LINES, _BEAM, _ROUNDS = 1024, 256, 5, 3
# The batch sizes that OpenNMT may choose from, in sentences times the beam.
_ROWS = (40, 80, 160, 320, 640)


def _turn(model: Seq2Seq, lines: Sequence[str], beam: int, decode: Callable[[], list[str]], **notes: Any) -> Work:
    outputs = decode()
    written = sum(len(output.split()) + 1 for output in outputs)
    read = sum(len(line.split()) for line in lines)
    return Work(written, operations(model, read, beam * written), notes | {"outputs": outputs})


def ours(source: Path, beam: int, as_shipped: bool = False, kind: type[Seq2Seq] = CopyModel) -> Turns:
    """``as_shipped`` is how the paper's systems decode: in double precision, with their rules."""
    model, lines = load_model(MODEL, kind), read_utf8_lines(source)
    search = Writer(MODEL) if as_shipped else partial(beam_search, model, plain=True)

    def decode() -> list[str]:
        outputs = [" ".join(best) for best, *_ in search([line.split() for line in read_utf8_lines(source)], beam)]
        Path(os.devnull).write_text("\n".join(outputs), encoding="utf-8")
        return outputs

    return repeat(partial(_turn, model, lines, beam, decode))


def stock(source: Path, beam: int, sizes: Sequence[int]) -> Turns:
    """It runs at the fastest of the batch ``sizes``, and with the allocator setting of our trainer."""
    keep_freed_memory()
    model, lines, checkpoint = load_model(MODEL, CopyModel), read_utf8_lines(source), source.with_suffix(".pt")
    Stock(model, read_export(MODEL)[0].architecture).save(checkpoint)
    speeds = {}
    for size in sizes:
        turn = partial(_turn, model, lines, beam, translator(checkpoint, source, beam, size))
        start = time.perf_counter()
        speeds[size] = round(turn().units / (time.perf_counter() - start))
    size = max(speeds, key=speeds.__getitem__)
    yield partial(Work, 0)
    turn = partial(_turn, model, lines, beam, translator(checkpoint, source, beam, size), batch_size=size, tried=speeds)
    yield from repeat(turn)


def _race(source: Path, beam: int, peak: float, **others: Contender) -> dict[str, Any]:
    contenders: dict[str, Contender] = {"ours": partial(ours, source, beam), **others}
    pairs = {f"ratio{name.removeprefix('ours')}": (name, "stock") for name in contenders}
    contenders["stock"] = partial(stock, source, beam, [rows // beam for rows in _ROWS])
    return compare(race(contenders, _ROUNDS), "tokens written", peak, **pairs)


def measure(build: Path, peak: float) -> dict[str, Any]:
    lines = read_utf8_lines(build / "cpu" / "data" / "synthesizer.valid.src")[:_GREEDY_LINES]
    with tempfile.TemporaryDirectory() as folder:
        many, few = Path(folder, "greedy.txt"), Path(folder, "beam.txt")
        write_lines(many, lines)
        write_lines(few, lines[:_BEAM_LINES])
        found = {
            "greedy": _race(many, 1, peak, ours_plain=partial(ours, many, 1, kind=Seq2Seq)),
            "beam_5": _race(few, _BEAM, peak, ours_as_shipped=partial(ours, few, _BEAM, True)),
        }
        expected = translator(many.with_suffix(".pt"), many, 1, 1)()
    for kind, own in found.items():
        for contender in own["contenders"].values():
            outputs = contender.pop("outputs")
            contender["sentences"] = len(outputs)
            if kind == "greedy":
                contender["same_as_stock_at_batch_size_1"] = sum(map(str.__eq__, outputs, expected))
    return found
