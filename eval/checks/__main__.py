"""Measure the parts: `make reproduce` runs stages and policy, and `make checks` the judges and the systems."""

import argparse
import importlib
import sys
from pathlib import Path

from eval.checks import Setting
from eval.tables.formats import markdown
from onmt_sarcasm.errors import run_command
from onmt_sarcasm.io.files import write_text

CHECKS = ("stages", "policy", "policy_validation", "judges", "readers", "flip", "rewriter", "screening", "chat")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.checks", description=__doc__)
    parser.add_argument("names", nargs="+", choices=CHECKS)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--profile", default="cpu")
    parser.add_argument("--limit", type=int, help="use at most this many lines of each set")
    parser.add_argument("--out", type=Path, help="write the Markdown here too")
    args = parser.parse_args()
    tables = []
    for name in args.names:
        module = importlib.import_module(f"eval.checks.{name}")
        for grid in module.check(Setting(args.build, args.profile, args.limit)):
            tables.append(markdown(grid))
            print(tables[-1], flush=True)
    if args.out:
        write_text(args.out, "\n".join(tables))


if __name__ == "__main__":
    sys.exit(run_command(main))
