"""The whole of `python -m eval score` on 300 people's messages, with the second judges and with the first."""

import subprocess
import sys
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any

from eval.bench.race import Turns, Work, compare, race
from eval.tables.rows import run
from eval.testsets import everyday
from onmt_sarcasm import load
from onmt_sarcasm.io.files import write_lines

_ROUNDS = 3


def scoring(judges: int, src: Path, hyp: Path, lines: int) -> Turns:
    def turn() -> Work:
        flags = ["--src", str(src), "--hyp", str(hyp), "--judges", str(judges)]
        subprocess.check_output([sys.executable, "-m", "eval", "score", *flags])
        return Work(lines)

    return repeat(turn)


def measure(build: Path, peak: float) -> dict[str, Any]:
    sources, src, hyp = everyday("valid").sources, build / "bench" / "judged.src", build / "bench" / "judged.hyp"
    write_lines(src, sources)
    write_lines(hyp, run(load(decline=False), sources))
    contenders = {name: partial(scoring, n, src, hyp, len(sources)) for name, n in (("second", 2), ("first", 1))}
    return {"judges": compare(race(contenders, _ROUNDS), "lines", peak, ratio=("second", "first"))}
