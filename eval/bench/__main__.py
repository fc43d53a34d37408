"""Measure our speed against its peers, and write bench.json."""

import argparse
import importlib
import os
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

from eval.bench import machine
from eval.bench.record import read_parts, summary, write_parts
from onmt_sarcasm.errors import SarcasmError, run_command, suggest

PARTS = ("training", "decoding", "generation", "rewriter", "large", "serving", "start", "judging", "scaling")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m eval.bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; the file keeps the others")
    parser.add_argument("--build", type=Path, default=Path("build"), metavar="DIR", help="default: %(default)s")
    args = parser.parse_args()
    for part in args.parts:
        if part not in PARTS:
            raise SarcasmError(f"there is no part '{part}'.{suggest(part, PARTS)} Choose from: {', '.join(PARTS)}.")
    # Each contender sets its own allocator.
    for name in [name for name in os.environ if name.startswith("MALLOC_")]:
        del os.environ[name]
    path = args.build / "bench.json"
    parts, hardware = read_parts(path), machine.measure()
    print("{processor}, {threads} threads, a peak of {peak_gflops} GFLOP/s".format(**hardware), flush=True)
    for part in args.parts or PARTS:
        start = time.monotonic()
        comparisons = importlib.import_module(f"eval.bench.{part}").measure(args.build, hardware["peak_gflops"] * 1e9)
        parts[part] = {
            "finished": datetime.now(UTC).isoformat(timespec="seconds"),
            "seconds": round(time.monotonic() - start),
            "machine": hardware,
            "comparisons": comparisons,
        }
        write_parts(path, parts)
        for name, comparison in comparisons.items():
            print(summary(f"{part}, {name}", comparison), flush=True)


if __name__ == "__main__":
    sys.exit(run_command(main))
