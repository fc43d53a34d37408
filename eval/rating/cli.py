"""The `python -m eval.rating` commands."""

import argparse
import re
import sqlite3
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from eval.rating import sheet
from eval.rating.design import design
from eval.rating.questions import QUESTIONS
from eval.rating.study import Study, create
from onmt_sarcasm.errors import SarcasmError, run_command

_HYP = re.compile(r"(\w[\w .+()/:-]*)=(.+)")
_PICTURES = (".png", ".svg", ".pdf")


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)

    def command() -> None:
        try:
            args.run(args)
        except sqlite3.Error as error:
            raise SarcasmError(f"{args.study}: {error}. Check its permissions and the free space.") from None

    return run_command(command)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m eval.rating", description="Run a blinded rating study.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable[[argparse.Namespace], None], summary: str) -> Callable[..., object]:
        sub = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.", allow_abbrev=False)
        sub.set_defaults(run=run)
        sub.add_argument("study", type=Path, metavar="STUDY", help="the study's SQLite file")
        return sub.add_argument

    add = command("create", _create, "build a study from systems' outputs")
    add("--src", type=Path, required=True, metavar="FILE", help="the originals, one a line")
    add("--hyp", action="append", required=True, metavar="NAME=FILE", help="a system's outputs; repeat it")
    add("--context", type=Path, metavar="FILE", help="what was said before each original, one a line")
    add("--questions", choices=QUESTIONS, default="mishra", help="what to ask (default: %(default)s)")
    add("--items", type=int, metavar="N", help="draw N originals at random (default: all)")
    add("--seed", type=int, default=0, metavar="N", help="for that draw and for each rater's order")
    add("--synthetic", action="store_true", help="the ratings will come from a model or a test, not people")

    add = command("serve", _serve, "serve the raters' page")
    add("--host", default="127.0.0.1", help="default: %(default)s, this machine alone")
    add("--port", type=int, default=8001, help="default: %(default)s; 0 takes any free port")

    add = command("export", _export, "write a spreadsheet for one rater")
    add("sheet", type=Path, metavar="FILE", help="a new .xlsx or .csv file")
    add("--rater", required=True, metavar="NAME", help="sets the order, and fills in their answers so far")

    add = command("import", _import, "save the answers in one rater's spreadsheet")
    add("sheet", type=Path, metavar="FILE", help="an exported spreadsheet, filled in")
    add("--rater", required=True, metavar="NAME", help="who filled it in")
    add("--replace", action="store_true", help="let it change answers that this rater gave before")
    add("--any-rater", action="store_true", help="take a sheet that was exported for another rater")
    add("--model-labelled", action="store_true", help="this rater is a model: report it apart from people, and say so")

    command("status", _status, "show each rater's progress")

    add = command("rename", _rename, "rename a rater, or join two names of one rater")
    add("old", metavar="OLD")
    add("new", metavar="NEW")

    add = command("remove", _remove, "delete a rater's answers")
    add("rater", metavar="NAME")
    add("--yes", action="store_true", help="really delete them")

    add = command("report", _report, "print the scores and the raters' agreement")
    add(
        "--heat-map",
        type=Path,
        metavar="FILE",
        help="also correlate with the automatic scores, and draw that",
    )
    return parser


def _create(args: argparse.Namespace) -> None:
    hyps: dict[str, Path] = {}
    for hyp in args.hyp:
        if not (match := _HYP.fullmatch(hyp)):
            raise SarcasmError(f"--hyp is '{hyp}'. Give NAME=FILE, with a plain name such as all_rl.")
        if match[1] in hyps:
            raise SarcasmError(f"--hyp names '{match[1]}' twice. Give each system its own name.")
        hyps[match[1]] = Path(match[2]).expanduser()
    items, key = design(args.src, hyps, args.context, args.items, args.seed)
    create(args.study, items, key, args.questions, args.seed, args.synthetic)
    rewrites = sum(len(item.rewrites) for item in items)
    print(f"Created {args.study}. Originals: {len(items)}. Distinct rewrites to rate: {rewrites}.")


def _serve(args: argparse.Namespace) -> None:
    from eval.rating import page
    from onmt_sarcasm.web import hosting

    hosting.run(page.create_app(Study(args.study), args.host), args.host, args.port)


def _export(args: argparse.Namespace) -> None:
    sheet.export(Study(args.study), args.rater, args.sheet)


def _import(args: argparse.Namespace) -> None:
    study = Study(args.study)
    earlier = {} if args.replace else study.answers(args.rater)
    answers = sheet.read_answers(study, args.sheet, None if args.any_rater else args.rater, earlier)
    study.save(args.rater, answers, args.model_labelled)
    print(f"Answers saved: {len(answers)}. Still unanswered: {study.size - len(study.answers(args.rater))}.")


def _status(args: argparse.Namespace) -> None:
    from eval.rating.report import status

    sys.stdout.buffer.write(f"{status(Study(args.study))}\n".encode())


def _rename(args: argparse.Namespace) -> None:
    Study(args.study).rename(args.old, args.new)


def _remove(args: argparse.Namespace) -> None:
    study = Study(args.study)
    if not args.yes and (count := len(study.answers(args.rater))):
        raise SarcasmError(
            f"this would delete {count} answers for good. To keep a copy, `export` them. Then add --yes."
        )
    study.remove(args.rater)


def _report(args: argparse.Namespace) -> None:
    if args.heat_map and args.heat_map.suffix.lower() not in _PICTURES:
        raise SarcasmError(f"--heat-map is {args.heat_map}. End its name with {', '.join(_PICTURES)}.")
    study = Study(args.study)
    from eval.rating.report import report

    sys.stdout.buffer.write(f"{report(study, args.heat_map, partial(_automatic_scores, study))}\n".encode())


def _automatic_scores(study: Study, sources: Sequence[str], outputs: Sequence[str]) -> dict[str, list[float]]:
    from eval.scoring import line_scores

    return line_scores(sources, outputs, "literal" if study.questions == QUESTIONS["reading-literal"] else "sarcastic")
