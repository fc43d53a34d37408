"""BLEU, METEOR and ROUGE-L, by the COCO scorers that nlg-eval wraps."""

import os
import re
import shutil
import subprocess
import threading
from collections.abc import Sequence
from functools import cache, partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from pycocoevalcap.bleu.bleu_scorer import cook_refs, cook_test
from pycocoevalcap.meteor import meteor as coco_meteor
from pycocoevalcap.rouge.rouge import Rouge

from eval.resampling import Measure, mean_of
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.text.normalise import tidy

NO_JAVA = "METEOR needs Java: install default-jre-headless."
References = Sequence[Sequence[str]]

_ORDERS = 4
_LOCALE = (
    "-Duser.language=en -Duser.country=US -Duser.language.format=en -Duser.country.format=US -Dfile.encoding=UTF-8"
)
_ATTACHED = re.compile(r"(?<=\w)[.,!?;:]+(?= |$)")
# In METEOR's statistics: the two lengths first, and last the chunks and the matched words of each side.
_LENGTHS, _CHUNKS, _MATCHED = slice(0, 2), -3, slice(-2, None)


def lowercase(text: str) -> str:
    """Lower-case and drop the punctuation that clings to a word's end, as the benchmark has it."""
    return _ATTACHED.sub("", tidy(text).lower())


def bleu(outputs: Sequence[str], references: References) -> dict[str, Measure]:
    counts = [cook_test(o, cook_refs(own), "closest") for o, own in zip(outputs, references, strict=True)]
    stats = np.array([[c["testlen"], c["reflen"], *c["correct"], *c["guess"]] for c in counts])
    return {f"bleu{n}": Measure(stats, partial(_bleu, n)) for n in range(1, _ORDERS + 1)}


def _bleu(order: int, sums: np.ndarray) -> np.ndarray:
    correct, guessed = sums[:, 2 : 2 + order], sums[:, 2 + _ORDERS : 2 + _ORDERS + order]
    brevity = np.exp(np.minimum(0, 1 - sums[:, 1] / np.maximum(sums[:, 0], 1)))
    return brevity * (correct / np.maximum(guessed, 1)).prod(1) ** (1 / order)


def rouge_l(outputs: Sequence[str], references: References) -> Measure:
    pairs = zip(outputs, references, strict=True)
    return mean_of([Rouge().calc_score([output], own) if output else 0.0 for output, own in pairs])


class _Meteor(coco_meteor.Meteor):
    """The COCO scorer's Java process, asked for line statistics and for the score of any sum of them."""

    def __init__(self) -> None:
        """Start it as COCO does, but in a fixed locale, since under some it writes decimal commas."""
        options = f"{os.environ.get('_JAVA_OPTIONS', '')} {_LOCALE}"
        self.lock = threading.Lock()
        self.meteor_p: Any = subprocess.Popen(
            ["java", "-jar", "-Xmx2G", coco_meteor.METEOR_JAR, "-", "-", "-stdio", "-l", "en", "-norm"],
            cwd=Path(coco_meteor.__file__).parent,
            env=os.environ | {"_JAVA_OPTIONS": options},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def stats(self, output: str, references: Sequence[str]) -> np.ndarray:
        # The process reads "|||" as the end of a field.
        reply = self._stat(output.replace("|", " "), [text.replace("|", " ") for text in references])
        row = np.array(reply.split(), dtype=float)
        if row[_CHUNKS] == 1 and (row[_LENGTHS] == row[_MATCHED]).all():
            row[_CHUNKS] = 0  # As METEOR does when it adds lines up: a perfect match has no fragmentation.
        return row

    def scores(self, sums: np.ndarray) -> np.ndarray:
        rows = (" ".join(map(str, row)) for row in sums.tolist())
        self.meteor_p.stdin.write(f"{' ||| '.join(['EVAL', *rows])}\n".encode())
        self.meteor_p.stdin.flush()
        *each, _total = (float(self.meteor_p.stdout.readline()) for _ in range(len(sums) + 1))
        return np.array(each)


_meteor = cache(_Meteor)


def meteor(outputs: Sequence[str], references: References) -> Measure | None:
    """Return None if Java is missing."""
    if shutil.which("java") is None:
        return None
    try:
        return Measure(np.array(list(map(_meteor().stats, outputs, references))), _meteor().scores)
    except (OSError, IndexError):
        raise SarcasmError("METEOR's Java process stopped. Check that `java -version` runs.") from None


def overlap_measures(outputs: Sequence[str], references: References, lower: bool = False) -> dict[str, Measure | None]:
    """Score the lines as they stand, which is how the paper's table was made, unless ``lower`` is set.

    A line with no reference counts for nothing.
    """
    prepare, scored = lowercase if lower else tidy, np.array([bool(own) for own in references])
    outputs = [prepare(output) for output in compress(outputs, scored)]
    references = [[prepare(text) for text in own] for own in references if own]
    measures = {
        **bleu(outputs, references),
        "meteor": meteor(outputs, references),
        "rouge_l": rouge_l(outputs, references),
    }
    return {name: measure and measure.among(scored) for name, measure in measures.items()}
