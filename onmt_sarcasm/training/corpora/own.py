"""A user's own corpus: a text file, or one column of a table's rows with some label."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.documents import Record
from onmt_sarcasm.io.forms import named_form, open_document
from onmt_sarcasm.io.reading import read_lines
from onmt_sarcasm.io.tables.columns import UnchosenColumnError

_LABELS_SHOWN = 8


class Own(NamedTuple):
    """``label`` is COLUMN=VALUE."""

    path: Path
    column: str | None = None
    label: str | None = None

    def __str__(self) -> str:
        return str(self.path)

    def texts(self) -> list[str]:
        if not named_form(self.path) and self.label is None:
            return read_lines(self.path)
        try:
            texts = list(self._column(self.column))
        except UnchosenColumnError as table:
            raise SarcasmError(
                f"{self.path} is a table, with the columns {table.listed}. Name the one with the sentences, as in "
                "COLUMN=text, and the rows to take, as in S_LABEL=label=1."
            ) from None
        if self.label is None:
            return texts
        name, _, wanted = self.label.partition("=")
        if not (name and wanted and self.column):
            raise SarcasmError(f"'{self.label}' chooses no rows. Give COLUMN=text and a label like S_LABEL=label=1.")
        labels = list(map(_label, self._column(name, labels=True)))
        if _label(wanted) not in labels:
            found = ", ".join(f"'{label}'" for label, _ in Counter(labels).most_common(_LABELS_SHOWN))
            raise SarcasmError(f"no row of {self.path} has '{wanted}' in '{name}'. Its labels are: {found or 'none'}.")
        return [text for text, label in zip(texts, labels, strict=True) if label == _label(wanted)]

    def _column(self, name: str | None, labels: bool = False) -> Iterator[str]:
        with open_document(self.path, name) as document:
            record: Record
            for record in document.records():
                if labels and record.scalar is not None:
                    yield record.scalar
                elif fault := record.problem or record.warning:
                    raise SarcasmError(f"{self.path}, {document.unit} {record.number}: {fault}.")
                else:
                    yield record.text


def _label(cell: str) -> str:
    """Programs write the same label as 1 or 1.0, and as true or TRUE."""
    return cell.strip().casefold().removesuffix(".0")
