"""Blind reading: a rating study for each set, with a list for each reader, and the report on their grades."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from eval.grades import WRONG, Graded, write_grades
from eval.rating import sheet
from eval.rating.design import blind, draw
from eval.rating.study import Study, create
from eval.tables.rows import Row, fixed_rows, load_systems, read_extras, system_rows
from eval.testsets import TestSet, load_set
from onmt_sarcasm import System
from onmt_sarcasm.errors import SarcasmError, run_command
from onmt_sarcasm.io.files import write_text
from onmt_sarcasm.text.normalise import tidy

SETS = ("everyday", "airline", "benchmark", "complaints")


def _outputs(
    test: TestSet, lines: list[int], loaded: dict[str, System | str], own: list[Row], args: argparse.Namespace
) -> dict[str, list[str]]:
    """Return each row's outputs for the whole set. The systems run on the drawn ``lines`` alone."""
    outputs = {}
    for row in system_rows(test.select(line - 1 for line in lines), loaded):
        made = dict(zip(lines, row.outputs or [], strict=True))
        outputs[row.name] = [made.get(line, "") for line in range(1, len(test.sources) + 1)]
    kinds = {"references", *["control"] * args.all_controls, *["published"] * args.paper}
    for row in [*own, *(row for row in fixed_rows(test) if row.kind in kinds or row.name == "prefix")]:
        name = row.label if row.kind == "published" else row.name
        if name in outputs:
            raise SarcasmError(f"two rows are named '{name}'. Give your outputs another name.")
        outputs[name] = row.outputs or []
    return {name: list(map(tidy, texts)) for name, texts in outputs.items()}


def prepare(args: argparse.Namespace) -> None:
    if any(args.folder.glob("*.db")):
        raise SarcasmError(f"{args.folder} already holds a reading, which may have grades. Name a new folder.")
    if odd := [reader for reader in args.readers if not reader.isalnum()]:
        raise SarcasmError(f"a reader is named '{odd[0]}'. Use letters and digits, since the name goes in a file's.")
    tests, extras = [load_set(name) for name in dict.fromkeys(args.sets)], read_extras(args.extra, set(args.sets))
    drawn = [draw(test.sources, args.items, args.seed, test.name) for test in tests]
    loaded = load_systems(args.model, args.chat, args.systems, decline=True)
    for name, system in loaded.items():
        if isinstance(system, str):
            raise SarcasmError(f"'{name}' cannot run: {system}")
    designs = [
        blind(lines, list(map(tidy, test.sources)), _outputs(test, lines, loaded, extras[test.name], args))
        for test, lines in zip(tests, drawn, strict=True)
    ]
    for test, (items, key) in zip(tests, designs, strict=True):
        questions = "reading-literal" if test.direction == "literal" else "reading-mishra" if args.paper else "reading"
        path = args.folder / f"{test.name}.db"
        create(path, items, key, questions, args.seed, synthetic=False)
        for reader in dict.fromkeys(args.readers):
            sheet.export(Study(path), reader, path.with_suffix(f".{reader}.csv"))
    print(f"Give each reader their SET.READER.csv files in {args.folder} and nothing else. Put them back when graded.")


def graded(study: Study) -> Iterator[Graded]:
    """Yield every output of a set's study that has a grade. An empty one is wrong for every reader."""
    test, key = load_set(study.path.stem), study.key()
    answers = [study.answers(rater) for rater in study.raters()]
    for item in study.items:
        texts = {rewrite.id: rewrite.text for rewrite in item.rewrites}
        for system, outputs in key.items():
            rewrite = outputs[item.line]
            grades = [own.get((rewrite, "grade")) if rewrite else WRONG for own in answers]
            if given := tuple(grade for grade in grades if grade is not None):
                origin = test.name, item.line - 1
                yield Graded(test.direction, origin, item.source, system, texts[rewrite] if rewrite else "", given)


def report(args: argparse.Namespace) -> None:
    from eval.rating.report import report as study_report

    studies = [Study(path) for path in sorted(args.folder.glob("*.db"))]
    if not studies:
        raise SarcasmError(f"{args.folder} holds no reading. Run `make reading` first.")
    for study in studies:
        for path in sorted(args.folder.glob(f"{study.path.stem}.*.csv")):
            reader = path.suffixes[-2].removeprefix(".")
            answers = sheet.read_answers(study, path, reader, study.answers(reader))
            study.save(reader, answers, args.readers_are == "models")
    text = "\n\n".join(f"# {load_set(one.path.stem).title}\n\n{study_report(one)}" for one in studies)
    write_text(args.folder / "report.md", f"{text}\n")
    write_grades(args.folder / "grades.tsv", (row for study in studies for row in graded(study)))
    print(text)


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m eval.reading", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("prepare", help="draw inputs, run the systems and export the lists: `make reading`")
    command.set_defaults(run=prepare)
    add = command.add_argument
    add("folder", type=Path, metavar="DIR")
    add("--sets", nargs="+", default=SETS, metavar="NAME", help=f"default: {' '.join(SETS)}")
    add("--systems", nargs="+", default=["rewriter"], metavar="NAME", help="default: rewriter")
    add("--extra", action="append", default=[], metavar="NAME=FILE", help="your own outputs for a whole set")
    add("--model", type=Path, metavar="DIR", help="weights for the paper's systems, in place of the shipped")
    add("--chat", metavar="MODEL", help="the model of the chat methods")
    add("--items", type=int, default=100, metavar="N", help="inputs to draw from each set (default: %(default)s)")
    add("--seed", type=int, default=0, metavar="N", help="for that draw and for each reader's order")
    add("--readers", nargs="+", default=["a", "b"], metavar="NAME", help="default: a b")
    add("--all-controls", action="store_true", help="add the tables' other controls to the prefix")
    add("--paper", action="store_true", help="add Mishra et al.'s three questions, and their published outputs")

    command = commands.add_parser("report", help="import the graded lists and report: `make reading-report`")
    command.set_defaults(run=report)
    command.add_argument("folder", type=Path, metavar="DIR")
    command.add_argument("--readers-are", choices=["models", "people"], required=True, help="who graded the lists")

    args = parser.parse_args(argv)
    return run_command(lambda: args.run(args))


if __name__ == "__main__":
    sys.exit(main())
