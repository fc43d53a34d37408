"""Score sarcasm generators."""

import argparse
import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

from eval.inputs import aligned, named_files, read_outputs, read_references, read_sources
from onmt_sarcasm.dialogue.settings import Settings
from onmt_sarcasm.errors import SarcasmError, run_command


def _score(args: argparse.Namespace) -> None:
    if args.skipthought:
        raise SarcasmError(
            "SkipThought cannot be had here. Its only scorer, nlg-eval, needs Theano and old releases of our packages, "
            "so installing it would break this environment. Drop --skipthought, and read `similarity` instead."
        )
    sources = read_sources(args.src)
    outputs, others = (
        aligned(read_outputs(path, len(sources)), path, sources, args.src) if path else []
        for path in (args.hyp, args.against)
    )
    references = read_references(args.ref, sources, args.src)
    from eval.scoring import score  # After the files are checked, since this takes seconds.

    judge = partial(score, references=references, direction=args.direction, lower=args.lowercase, judges=args.judges)
    scores = judge(sources, outputs)
    record = scores.record()
    if others:
        record["against"] = scores.against(judge(sources, others))
    for cure in record["missing"].values():
        print(f"warning: {cure}", file=sys.stderr)
    print(json.dumps(record) if args.json else _summary(record))


def _summary(record: dict[str, Any]) -> str:
    rows = []
    for name, value in record["corpus"].items():
        row = f"{name:<18}{'missing' if value is None else f'{value:8.3f}'}"
        if bounds := record["intervals"].get(name):
            row += f"  [{bounds[0]:.3f}, {bounds[1]:.3f}]"
        if test := record.get("against", {}).get(name):
            row += f"  {test['difference']:+.3f} (p = {test['p']:.3f})"
        rows.append(row)
    counts = "{lines} lines, {empty} empty; `similarity` stands in for SkipThought".format(**record["counts"])
    if lacking := record["counts"].get("no_reference"):
        counts += f"\n{lacking} with no reference, which BLEU, METEOR and ROUGE-L leave out"
    return "\n".join([*rows, counts, record["signature"]])


def _compare(args: argparse.Namespace) -> None:
    sources, outputs = read_sources(args.src), {}
    for name, path in named_files(args.hyp):
        if name in outputs:
            raise SarcasmError(f"--hyp names '{name}' twice. Give each system its own name.")
        outputs[name] = aligned(read_outputs(path, len(sources)), path, sources, args.src)
    references = read_references(args.ref, sources, args.src)
    args.out.mkdir(parents=True, exist_ok=True)
    from eval.tables.formats import write_all  # After the files are checked, since this takes seconds.
    from eval.tables.results import Results
    from eval.tables.rows import Row, fixed_rows
    from eval.testsets import TestSet

    test = TestSet("yours", "Your test set", sources, references or None, args.direction)
    rows = [*(Row(name, "yours", own) for name, own in outputs.items()), *fixed_rows(test)]
    print(write_all(Results(test, rows, args.judges), args.out))
    print(f"The tables, plot and page are in {args.out}.")


def _table(args: argparse.Namespace) -> None:
    from eval.tables.rows import read_extras
    from eval.testsets import TEST_SETS

    extras = read_extras(args.extra, args.sets or TEST_SETS)
    from eval.tables.build import build

    build(args.out, args.model, extras, args.limit, args.chat, args.systems, args.judges)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    judging = argparse.ArgumentParser(add_help=False)
    judging.add_argument(
        "--judges", type=int, choices=[1, 2], default=2, help="the first judges or the second (default)"
    )
    own_set = argparse.ArgumentParser(add_help=False, parents=[judging])
    add = own_set.add_argument
    add("--src", type=Path, required=True, metavar="FILE", help="the inputs, one a line")
    add(
        "--ref",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="references; repeat it, or part them by tabs",
    )
    add("--direction", choices=["sarcastic", "literal"], default="sarcastic", help="what the outputs should be")

    score = commands.add_parser("score", parents=[own_set], help="score anyone's outputs")
    score.set_defaults(run=_score)
    add = score.add_argument
    add("--hyp", type=Path, required=True, metavar="FILE", help="the outputs: text, or generate's JSON Lines")
    add("--lowercase", action="store_true", help="let BLEU, METEOR and ROUGE-L ignore case and punctuation")
    add("--against", type=Path, metavar="FILE", help="another system's outputs, for paired tests")
    add("--skipthought", action="store_true", help="says why the paper's SkipThought score cannot be had")
    add("--json", action="store_true", help="print one JSON object, with each line's scores")

    compare = commands.add_parser("compare", parents=[own_set], help="compare any systems on your own test set")
    compare.set_defaults(run=_compare)
    add = compare.add_argument
    add("--hyp", nargs="+", action="extend", required=True, metavar="NAME=FILE", help="each system's outputs")
    add("--out", type=Path, required=True, metavar="DIR", help="for the table in each format, the plot and the page")

    table = commands.add_parser("table", parents=[judging], help="write the result tables: `make evaluate`")
    table.set_defaults(run=_table)
    add = table.add_argument
    add("--out", type=Path, required=True, metavar="DIR")
    add("--sets", nargs="+", metavar="NAME", help="test or validation sets (default: every test set)")
    add("--systems", nargs="+", metavar="NAME", help="default: all but the chat methods")
    add("--model", type=Path, metavar="DIR", help="weights for the paper's systems, in place of the shipped")
    add("--extra", action="append", default=[], metavar="NAME=FILE", help="a row for your own outputs")
    add("--limit", type=int, metavar="N", help="use only the first N lines of each test set")
    add("--chat", nargs="?", const=Settings.model, metavar="MODEL", help="add the four chat methods, which take hours")

    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    sys.exit(run_command(main))
