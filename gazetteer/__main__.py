"""`make gazetteer` and `make index`."""

import argparse
import sys
from dataclasses import asdict, replace
from pathlib import Path

from gazetteer.bootstrap import Settings, bootstrap
from gazetteer.index import build_index
from gazetteer.negativity import Negativity, read_labels
from gazetteer.sensitive import harmless
from onmt_sarcasm.errors import SarcasmError, run_command
from onmt_sarcasm.io.files import read_utf8_lines, write_json
from onmt_sarcasm.pipeline import lucene
from onmt_sarcasm.pipeline.situations import write_situations
from onmt_sarcasm.text.normalise import normalise
from onmt_sarcasm.training.corpora import datasets
from onmt_sarcasm.training.corpora.tagging import read_tagged


def _build(args: argparse.Namespace) -> None:
    settings = Settings(normalise(args.seed), args.threshold, args.min_count)
    corpora = read_utf8_lines(args.positive), read_utf8_lines(args.negative)
    choose = harmless if args.unfiltered else Negativity(read_labels(), *corpora)
    tagged = read_tagged(args.tagged)
    found = bootstrap(tagged, *corpora, settings, choose)
    if not found.situations:
        print("warning: no situation in S both recurs and seems negative, so all are kept.", file=sys.stderr)
        found = bootstrap(tagged, *corpora, settings := replace(settings, min_count=1))
    if not found.situations:
        raise SarcasmError(
            f"the gazetteer is empty: no situation follows '{settings.seed}' in corpus S. Add sentences such as "
            f"'I {settings.seed} waiting for the bus', or pass GAZETTEER_FLAGS='--seed WORD' to make."
        )
    published = {normalise(line) for line in datasets.lines("published.gazetteer")}
    shared = len(published & set(found.situations))
    report = {
        "version": 1,
        "settings": asdict(settings),
        "situations": len(found.situations),
        "rounds": found.rounds,
        "published_situations": len(published),
        "shared_with_published": shared,
        "positive_phrases": found.positives,
    }
    write_json(args.out.with_name("report.json"), report)
    write_situations(args.out, ((phrase, *figures) for phrase, figures in found.situations.items()))
    print(
        f"{len(found.situations)} situations and {len(found.positives)} positive phrases in {len(found.rounds)} "
        f"rounds; {shared} of the situations are in the authors' list"
    )


def _index(args: argparse.Namespace) -> None:
    if args.optional and not lucene.available():
        print("Java 17 is not installed, so there is no Lucene index. The embedded scorer gives the same hits.")
        return
    print(f"indexed {build_index(args.gazetteer, args.out)} situations in {args.out}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m gazetteer", description=__doc__)
    commands = parser.add_subparsers(required=True)
    build = commands.add_parser("build", help="bootstrap the situations")
    build.set_defaults(run=_build)
    for name in ("tagged", "positive", "negative", "out"):
        build.add_argument(f"--{name}", type=Path, required=True, metavar="FILE")
    build.add_argument("--seed", default=Settings.seed, help="the first positive phrase")
    build.add_argument("--threshold", type=float, default=Settings.threshold, help="a score must exceed this")
    build.add_argument("--min-count", type=int, default=2, help="a situation's fewest mentions in S and N")
    build.add_argument("--unfiltered", action="store_true", help="keep situations that do not seem negative")
    index = commands.add_parser("index", help="write the Lucene index")
    index.set_defaults(run=_index)
    index.add_argument("gazetteer", type=Path)
    index.add_argument("out", type=Path)
    index.add_argument("--optional", action="store_true", help="without Java, say so and succeed")
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    sys.exit(run_command(main))
