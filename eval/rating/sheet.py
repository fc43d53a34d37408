"""One rater's spreadsheet: a row for each rewrite, and a column for each question."""

import csv
import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from eval.rating.questions import Question
from eval.rating.study import Answer, Study, identify
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.cells import as_text_cell
from onmt_sarcasm.io.documents import Record
from onmt_sarcasm.io.files import atomic_file
from onmt_sarcasm.io.forms import open_document
from onmt_sarcasm.io.tables.escapes import escape
from onmt_sarcasm.text.normalise import tidy

# The ids' version starts each, which also keeps Excel from taking one for a number.
_VERSION = "v1-"
# A sheet's first line says whose it is. One that lacks this, as a released one does, is taken on trust.
_STAMP = re.compile(r"For the rater (.*) \(sheet v2-(\w{8})-(\w{8})\)\.")
_PROBLEMS_SHOWN = 30
_WIDTHS = {"id": 17, "item": 6, "said before": 40, "original": 45, "rewrite": 55}
_ANSWER_WIDTH = 11
_NUMBER = re.compile(r"([0-9]{1,9})(?:[.,]0*)?")
_WORDS = {"no": 0, "n": 0, "false": 0, "yes": 1, "y": 1, "true": 1}

Cell = str | int | None


def export(study: Study, rater: str, path: Path) -> None:
    """Write the rater's rows in the order that the page would use, with their answers so far."""
    write = {".csv": _write_csv, ".xlsx": _write_workbook}.get(path.suffix.lower())
    if write is None:
        raise SarcasmError(f"{path} is not a spreadsheet's name. End it with .xlsx or .csv.")
    if path.exists():
        raise SarcasmError(f"{path} already exists, and may hold answers. Choose another name.")
    answers, stamps = study.answers(rater), "-".join(_stamps(study, rater))
    rows: list[dict[str, Cell]] = []
    for number, item in enumerate(study.items_for(rater), 1):
        for rewrite in item.rewrites:
            shown: list[Cell] = [_VERSION + rewrite.id, number, item.context, item.source, rewrite.text]
            row = dict(zip(_WIDTHS, shown, strict=True))
            for question in study.questions:
                asked = question.choices(len(item.rewrites))
                row[question.name] = answers.get((rewrite.id, question.name)) if asked else "n/a"
            rows.append(row)
    header = [name for name in rows[0] if any(row[name] != "" for row in rows)]
    notes = [
        f"For the rater {tidy(rater)} (sheet v2-{stamps}). "
        "Answer for each rewrite. Rows with the same item number share an original. Keep the id column."
    ]
    notes += [f"{question.name}: {question.text} ({question.ends})" for question in study.questions]
    with atomic_file(path) as temporary:
        write(temporary, notes, header, [[row[name] for name in header] for row in rows])


def _stamps(study: Study, rater: str) -> tuple[str, str]:
    return study.identity[:8], hashlib.sha256(identify(rater).encode()).hexdigest()[:8]


def _write_csv(path: Path, notes: Sequence[str], header: Sequence[str], rows: list[list[Cell]]) -> None:
    # Excel needs the mark to read UTF-8. Quoting all text keeps a semicolon from starting a new cell.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows([*([note] for note in notes), header])
        writer.writerows([as_text_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def _write_workbook(path: Path, notes: Sequence[str], header: Sequence[str], rows: list[list[Cell]]) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    sheet = book.active
    top = len(notes) + 1
    for row in (*([note] for note in notes), header, *rows):
        sheet.append([escape(cell) if isinstance(cell, str) else cell for cell in row])
    for cell in sheet[top]:
        cell.font = Font(bold=True)
        sheet.column_dimensions[cell.column_letter].width = _WIDTHS.get(cell.value, _ANSWER_WIDTH)
    for cells in sheet.iter_rows(min_row=top + 1):
        for cell in cells:
            cell.alignment = Alignment(wrap_text=True, vertical="top")
            if isinstance(cell.value, str):  # openpyxl would make a formula of text that starts with "=".
                cell.data_type, cell.quotePrefix = "s", True
    sheet.freeze_panes = f"A{top + 1}"
    book.save(path)


def read_answers(study: Study, path: Path, rater: str | None, earlier: Mapping[tuple[str, str], int]) -> list[Answer]:
    """Return a spreadsheet's answers, if all are valid and none contradicts one of ``earlier``.

    It must have been exported from this study and, unless ``rater`` is None, for that rater.
    """
    _check_stamp(study, path, rater)
    ids, cells = _column(path, "id"), [_column(path, question.name) for question in study.questions]
    found: dict[tuple[str, str], int] = {}
    problems: dict[str, None] = {}
    for row, *own in zip(ids, *cells, strict=True):
        for question, cell in zip(study.questions, own, strict=True):
            try:
                if answer := _answer(row, cell, question):
                    study.check(answer)
                    _check_consistent(answer, found, earlier)
                    found[answer[:2]] = answer.value
            except SarcasmError as error:
                problems[f"{path}, row {row.number}: {error}"] = None
    if problems:
        more = [f"And {len(problems) - _PROBLEMS_SHOWN} more."] * (len(problems) > _PROBLEMS_SHOWN)
        raise SarcasmError("\n".join([*list(problems)[:_PROBLEMS_SHOWN], *more]) + " Nothing was saved.")
    if not found:
        raise SarcasmError(f"{path} holds no answers. Check that it was filled in and saved.")
    return [Answer(*asked, value) for asked, value in found.items()]


def _check_stamp(study: Study, path: Path, rater: str | None) -> None:
    with open_document(path, "id") as document:
        stamp = _STAMP.search(document.title)
    if stamp and stamp[2] != study.identity[:8]:
        raise SarcasmError(
            f"{path} is a sheet of another study. Check that this is the right study. Nothing was saved."
        )
    if stamp and rater is not None and stamp[3] != _stamps(study, rater)[1]:
        raise SarcasmError(
            f"{path} was exported for '{stamp[1]}', and not for '{rater}'. "
            "Add --any-rater if they were renamed, or if another filled it in. Else correct --rater. Nothing was saved."
        )


def _column(path: Path, name: str) -> list[Record]:
    with open_document(path, name) as document:
        return list(document.records())


def _answer(row: Record, cell: Record, question: Question) -> Answer | None:
    if problem := row.problem or cell.problem:
        raise SarcasmError(f"{problem}.")
    text, rewrite = tidy(cell.text).lower(), tidy(row.text).lower()
    if text in ("", "n/a"):
        return None
    if not rewrite.startswith(_VERSION):
        raise SarcasmError(f"its id does not start with '{_VERSION}'. Restore the id that was exported.")
    if number := _NUMBER.fullmatch(text):
        value = int(number[1])
    elif question.kind == "binary" and text in _WORDS:
        value = _WORDS[text]
    else:
        raise SarcasmError(f"'{question.name}' is '{text[:40]}'. Give a whole number: {question.ends}.")
    return Answer(rewrite.removeprefix(_VERSION), question.name, value)


def _check_consistent(
    answer: Answer, found: Mapping[tuple[str, str], int], earlier: Mapping[tuple[str, str], int]
) -> None:
    said = f"'{answer.question}' is {answer.value}"
    if (other := found.get(answer[:2], answer.value)) != answer.value:
        raise SarcasmError(f"{said}, and a row above with the same id has {other}. Keep one of them.")
    if (other := earlier.get(answer[:2], answer.value)) != answer.value:
        raise SarcasmError(f"{said}, and this rater gave {other} before. Check --rater, or add --replace.")
