"""Running, scoring and writing every test set."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from eval.grades import READINGS, read_grades
from eval.tables.formats import write_all
from eval.tables.results import Results
from eval.tables.rows import Row, fixed_rows, load_systems, system_rows
from eval.testsets import load_set
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import write_lines, write_text


def build(
    folder: Path,
    model: Path | None,
    extras: dict[str, list[Row]],
    limit: int | None,
    chat: str | None = None,
    names: Sequence[str] | None = None,
    judges: int = 2,
) -> None:
    """Write a table for each set in ``extras``, with its rows from there and from the systems in ``names``."""
    if limit is not None and limit < 1:
        raise SarcasmError(f"--limit is {limit}. Ask for at least one line.")
    tests = [load_set(name).first(limit) for name in extras]
    loaded, readings, pages = load_systems(model, chat, names), read_grades(READINGS), []
    for test in tests:
        write_lines(folder / test.name / "inputs.txt", test.sources)
        own = [replace(row, outputs=row.outputs and row.outputs[:limit]) for row in extras[test.name]]
        rows = [*system_rows(test, loaded), *own, *fixed_rows(test)]
        pages.append(write_all(Results(test, rows, judges, readings), folder / test.name))
        print(pages[-1], flush=True)
    write_text(folder / "results.md", "\n".join(pages))
    print(f"The tables, plots and pages are in {folder}.")
