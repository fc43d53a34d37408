"""Sample drafts for readers to grade, of texts that the model has not seen."""

import argparse
import sys
from functools import partial
from pathlib import Path
from random import Random

from onmt_sarcasm.engines.embedded.model import Model
from onmt_sarcasm.engines.embedded.vocabulary import DEVICES, LITERAL
from onmt_sarcasm.engines.threads import side_by_side
from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.files import read_utf8_lines, write_lines
from onmt_sarcasm.rewriter.checks import passes
from onmt_sarcasm.rewriter.choosing import wraps
from onmt_sarcasm.rewriter.passage import Passage
from onmt_sarcasm.training.rewriter import data

_DRAFTS = 5
_WRAPPED_SHARE = 0.2


def drafts(model: Model, literal: bool, text: str) -> list[str]:
    """Return rows with a random few of the sound drafts, so that the review meets bad ones as often as it will."""
    passage, rng = Passage(text, model.vocabulary.can_spell), Random(text)
    tags, samples = ([LITERAL], 12) if literal else (rng.sample(DEVICES, _DRAFTS), 1)
    found = {d.text: d for d in model.draft(passage.source, tags, samples, rng) if passes(passage, d.text, not literal)}
    chosen = rng.sample(list(found.values()), min(_DRAFTS, len(found)))
    if not literal and rng.random() < _WRAPPED_SHARE:
        chosen += wraps(passage, rng)[:1]
    return [f"{text}\t{draft.tag}\t{passage.restore(draft.text)}\t" for draft in chosen]


def _left_out(pairs: list[data.Pair]) -> list[str]:
    return [text for text in dict.fromkeys(pair.source for pair in pairs) if data.is_drafted(text)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("file", type=Path, help="once its grades are filled in, it belongs in recipes/data/grades")
    parser.add_argument("--texts", type=Path, help="new complaints (default: what `prepare --for-drafting` left out)")
    args = parser.parse_args()
    model, rows = Model(args.model), ["\t".join(data.GRADES)]
    left_out = {False: _left_out(data.pairs("messages/*")), True: _left_out(data.readings())}
    for literal, texts in ({False: read_utf8_lines(args.texts)} if args.texts else left_out).items():
        rows += [row for own in side_by_side(partial(drafts, model, literal), texts) for row in own]
    write_lines(args.file, rows)


if __name__ == "__main__":
    sys.exit(run_command(main))
