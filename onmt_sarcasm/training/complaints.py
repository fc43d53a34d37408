"""Split the model-written complaints of recipes/data for the paper's models. Their sarcastic versions are not used."""

import argparse
import sys
from pathlib import Path

from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.files import write_lines
from onmt_sarcasm.text.normalise import normalise
from onmt_sarcasm.text.sentences import split_sentences
from onmt_sarcasm.training.corpora.build import MAX_WORDS, split
from onmt_sarcasm.training.corpora.overlap import OverlapFilter, cells, held_out
from onmt_sarcasm.training.rewriter.data import pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the folder for C.train.txt, C.valid.txt and C.test.txt")
    parser.add_argument("--limit", type=int, help="use at most this many sentences")
    parser.add_argument("--exclude", type=Path, nargs="*", default=[], help="more texts not to learn from")
    args = parser.parse_args()
    messages = {pair.source for folder in ("sentences", "jokes", "messages") for pair in pairs(f"{folder}/*")}
    sentences = sorted({sentence for message in messages for sentence in split_sentences(message)})[: args.limit]
    protected = OverlapFilter(cells(args.exclude))
    kept = {normalise(s, keep_numbers=True) for s in sentences if s not in protected and s not in held_out()}
    splits = split([text for text in kept if 2 <= text.count(" ") < MAX_WORDS])
    # The training file comes last, since make takes it as the sign that the step is whole.
    for name in ("test", "valid", "train"):
        write_lines(args.out / f"C.{name}.txt", splits[name])


if __name__ == "__main__":
    sys.exit(run_command(main))
