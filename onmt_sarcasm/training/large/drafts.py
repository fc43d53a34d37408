"""Sampling a writer's drafts of new messages, for readers to grade. A stopped run goes on where its file ends."""

import argparse
import sys
from pathlib import Path
from random import Random

from onmt_sarcasm.engines.embedded.vocabulary import DEVICES
from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.files import read_utf8_lines, write_lines
from onmt_sarcasm.io.reading import read_lines
from onmt_sarcasm.progress import progress
from onmt_sarcasm.rewriter.large.checks import is_sound
from onmt_sarcasm.rewriter.large.prompts import MEANING, REPLY, SARCASM, Cue, as_read
from onmt_sarcasm.rewriter.large.talker import talker_cues
from onmt_sarcasm.rewriter.large.writer import Writer, sarcastic_cues
from onmt_sarcasm.text.normalise import tidy
from onmt_sarcasm.training.large.examples import HEADER, NONE


def _cues(style: str, count: int, rng: Random, context: str) -> list[Cue]:
    if style == "reply":
        return talker_cues(REPLY, None, rng, count)
    if style == "sarcastic" and context:
        return talker_cues(SARCASM, None, rng, count)
    return [Cue(MEANING)] * count if style == "literal" else sarcastic_cues(DEVICES, None, count, rng)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m onmt_sarcasm.training.large.drafts", description=__doc__)
    parser.add_argument("writer", type=Path, help="a round's folder")
    parser.add_argument("texts", type=Path, help="one new message a line, after any earlier turns and a tab")
    parser.add_argument("out", type=Path)
    parser.add_argument("--style", choices=["sarcastic", "literal", "reply"], default="sarcastic")
    parser.add_argument("--drafts", type=int, default=8)
    args = parser.parse_args()
    writer, lines = Writer(args.writer), read_utf8_lines(args.out) if args.out.exists() else ["\t".join(HEADER)]
    done = {line.split("\t")[1] for line in lines}
    pairs = [(tidy(before), tidy(text)) for before, _, text in (own.rpartition("\t") for own in read_lines(args.texts))]
    for context, text in progress([pair for pair in pairs if pair[1] and pair[1] not in done], "drafting"):
        read, rng = as_read(text), Random(text)
        cues = _cues(args.style, args.drafts, rng, context)
        for draft, cue in {draft.text: cue for cue, draft in writer.draft(read.text, cues, rng, context)}.items():
            if is_sound(read, draft, args.style, context):
                lines.append("\t".join([context or NONE, text, str(cue), read.restore(draft), NONE]))
        write_lines(args.out, lines)


if __name__ == "__main__":
    sys.exit(run_command(main))
