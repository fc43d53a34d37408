"""Run Chheda et al.'s study on a chat model, or time the local backend."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from eval.dialogue.recipe import Recipe, recipe_path
from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.files import write_json, write_text
from onmt_sarcasm.io.recipes import load_recipe


def _study(args: argparse.Namespace) -> int:
    path = recipe_path(args.recipe)
    recipe = load_recipe(Recipe, path, dialogues=args.dialogues, runs=args.runs, one_way=args.one_way)
    from eval.dialogue.study import run

    record = run(recipe, args.out / "calls.sqlite")
    from eval.dialogue.report import page

    size = f"{record['settings']['dialogues']}x{recipe.runs}{'-one-way' if recipe.one_way else ''}"
    folder, text = args.out / f"{path.stem}-{size}", page(record)
    write_json(folder / "results.json", record)
    write_text(folder / "results.md", text)
    print(f"{text}\nThe tables and every output are in {folder}.")
    lost = [line["reply"] for line in record["lines"] if line["failure"] == "unanswered"]
    if count := len(lost) + record["judge_counts"]["unanswered"]:
        cause = f" ({lost[0]})" if lost and lost[0] else ""
        print(f"warning: {count} calls got no answer{cause}. Run it again to repeat only those.", file=sys.stderr)
    return 1 if count else 0


def _speed(args: argparse.Namespace) -> int:
    recipe = load_recipe(Recipe, recipe_path(args.recipe))
    from eval.dialogue.speed import compare
    from eval.tables.formats import markdown

    print(markdown(compare(recipe)))
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m eval.dialogue", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    study = commands.add_parser("study", help="generate, judge and score: `make dialogue-study`")
    speed = commands.add_parser("speed", help="time it beside plain transformers: `make dialogue-speed`")
    for command, body in ((study, _study), (speed, _speed)):
        command.set_defaults(run=body)
        command.add_argument("recipe", metavar="RECIPE", help="a YAML file, or the name of one in recipes/dialogue")
    study.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the cache and the results")
    study.add_argument("--dialogues", type=int, metavar="N", help="a fixed sample, half of it sarcastic")
    study.add_argument("--runs", type=int, metavar="N", help="in place of the recipe's")
    study.add_argument("--one-way", action="store_true", default=None, help="each dialogue towards one style only")
    args = parser.parse_args(argv)
    return run_command(lambda: args.run(args))


if __name__ == "__main__":
    sys.exit(main())
