"""Writing results as Markdown, CSV, JSON, LaTeX, a plot and a page."""

import csv
import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from matplotlib.figure import Figure
from tabulate import tabulate

from eval.resampling import interval
from eval.tables.results import NOT_RUN, Grid, Results
from onmt_sarcasm.io.cells import as_text_cell
from onmt_sarcasm.io.files import write_json, write_text

_MARKERS = {"ours": "o", "yours": "D", "published": "s", "references": "*", "control": "x"}
# An underscore between two letters or digits is never emphasis.
_MARKUP = re.compile(r"[\\|<>*`\[\]&~$]|(?<![^\W_])_|_(?![^\W_])")
# What tabulate leaves: LaTeX prints a bar as a dash, and takes [ or * at the start of a row as part of the line break.
_LATEX = str.maketrans({"|": r"\textbar{}", "[": "{[}", "*": "{*}"})


def markdown(grid: Grid) -> str:
    header, *rows = ([_MARKUP.sub(r"\\\g<0>", cell) for cell in row] for row in [grid.header, *grid.rows])
    return f"{grid.title}:\n\n{tabulate(rows, header, 'github', disable_numparse=True)}\n"


def _latex(grid: Grid) -> str:
    table = tabulate(grid.rows, grid.header, "latex_booktabs", disable_numparse=True)
    return f"% {grid.title}\n{table.translate(_LATEX)}\n"


def write_all(results: Results, folder: Path) -> str:
    """Write every format to ``folder``, and return the Markdown."""
    grids, test = results.grids(), results.test
    notes = [f"{row.label} was {NOT_RUN}: {row.note}\n" for row in results.rows if row.outputs is None]
    heading = f"## {test.title}, {len(test.sources)} lines\n"
    text = "\n".join([heading, *map(markdown, grids), *notes, f"Signature: `{results.signature}`\n"])
    write_text(folder / "table.md", text)
    write_text(folder / "table.tex", "\n".join([f"% {results.signature}\n", *map(_latex, grids)]))
    write_json(folder / "table.json", results.record())
    _write_csv(results, folder / "table.csv")
    _plot(results, folder / "plot.png")
    pages = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    write_text(folder / "outputs.html", pages.get_template("outputs.html").render(results=results))
    return text


def _write_csv(results: Results, path: Path) -> None:
    metrics = list(next(iter(results.scores.values())).corpus)
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, ["name", "kind", "status", *metrics, "empty", "signature"])
        writer.writeheader()
        for row in results.rows:
            cells = {"name": as_text_cell(row.name), "kind": row.kind, "status": NOT_RUN}
            if scores := results.scores.get(row.label):
                figures = {
                    "status": "ok",
                    **scores.corpus,
                    "empty": scores.empty,
                    "signature": scores.signature,
                }
                writer.writerow(cells | figures)
            else:
                writer.writerow(cells)


def _plot(results: Results, path: Path) -> None:
    figure = Figure(figsize=(14, 6), layout="constrained")
    bars, axes = figure.subplots(1, 2, width_ratios=(2, 3))
    figure.suptitle(results.test.title)
    ranked = sorted(results.scores, key=lambda label: results.scores[label][results.lead])
    for y, label in enumerate(ranked):
        bars.barh(y, results.scores[label][results.lead], color="lightsteelblue")
        bars.plot(interval(results.scores[label].draws[results.lead]), [y, y], color="black")
    bars.set_yticks(range(len(ranked)), ranked, parse_math=False)
    bars.set(xlabel=f"{results.lead}, with its 95% interval", xlim=(0, 1))
    for kind, marker in _MARKERS.items():
        scored = [(r.name, results.scores[r.label]) for r in results.rows if r.kind == kind and r.outputs]
        points = {name: (scores["meaning"], scores["sarcasm"]) for name, scores in scored}
        if points:
            axes.scatter(*zip(*points.values(), strict=True), marker=marker, label=kind)
        for name, point in points.items():
            axes.annotate(name, point, xytext=(5, 3), textcoords="offset points", fontsize=8, parse_math=False)
    axes.set(xlabel="meaning", ylabel="sarcasm", xlim=(0, 1.08), ylim=(0, 1.05))
    axes.legend(loc="lower left")
    figure.savefig(path, dpi=120)
