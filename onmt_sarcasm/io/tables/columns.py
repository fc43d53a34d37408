"""Finding a table's header and a column in it, and naming new columns."""

from collections.abc import Iterable, Sequence
from itertools import count
from statistics import median_low

from onmt_sarcasm.errors import SarcasmError, suggest
from onmt_sarcasm.text.normalise import tidy

HEADER_ROWS = 100

_NAMES_SHOWN = 20
_NAME_WIDTH = 40


class UnchosenColumnError(SarcasmError):
    def __init__(self, where: str, listed: str) -> None:
        super().__init__(f"{where} is a table. Name the column to rewrite with --column: {listed}.")
        self.listed = listed


def matches(wanted: str, names: Sequence[str]) -> list[int]:
    """Return the places of a name. Letter case and stray spaces count only to choose between several."""
    exact = [place for place, name in enumerate(names) if name == wanted]
    key = _key(wanted)
    return exact or [place for place, name in enumerate(names) if _key(name) == key]


def find_header(column: str | None, rows: Sequence[Sequence[str]]) -> int | None:
    """Return the first row that names ``column``, passing over a title or a note that also does."""
    filled = {place: _filled(row) for place, row in enumerate(rows) if column and matches(column, row)}
    return next((place for place in filled if filled[place] * 2 > max(filled.values())), None)


def find_column(column: str, header: Sequence[str], where: str) -> int:
    """Return the place of a column that ``header`` is known to name."""
    first, *others = matches(column, header)
    if others:
        places = " and ".join(str(place + 1) for place in [first, *others])
        raise SarcasmError(f"columns {places} of {where} are each named '{column}'. Rename all but one.")
    return first


def likely_header(rows: Sequence[Sequence[str]]) -> Sequence[str]:
    """Return the first row that is about as full as most."""
    usual = median_low([_filled(row) for row in rows if _filled(row)] or [0])
    return next((row for row in rows if _filled(row) * 2 > usual), [])


def missing_column(column: str | None, names: Iterable[str], where: str) -> SarcasmError:
    """Return the error for a table that lacks ``column``, or that was given without one."""
    known = list(dict.fromkeys(tidy(name[:_NAME_WIDTH]) for name in names if name.strip()))
    if not known:
        return SarcasmError(f"{where} has no column names in its first {HEADER_ROWS} rows. Is it empty?")
    listed = ", ".join(f"'{name}'" for name in known[:_NAMES_SHOWN]) + ", …" * (len(known) > _NAMES_SHOWN)
    if column is None:
        return UnchosenColumnError(where, listed)
    return SarcasmError(f"{where} has no column '{column}'.{suggest(column, known)} Choose from: {listed}.")


def free_suffix(names: Sequence[str], taken: Iterable[str]) -> str:
    """Return the first of "", "_2", "_3" and so on that keeps all of ``names`` clear of those ``taken``."""
    used = set(map(_key, taken))
    suffixes = (f"_{number}" if number > 1 else "" for number in count(1))
    return next(suffix for suffix in suffixes if used.isdisjoint(name + suffix for name in names))


def free_names(names: Sequence[str], taken: Iterable[str]) -> list[str]:
    suffix = free_suffix(names, taken)
    return [name + suffix for name in names]


def _key(name: str) -> str:
    return tidy(name).casefold()


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)
