"""The `_xD83D_` escapes of a workbook's strings, each for one UTF-16 code unit (ECMA-376, ST_Xstring)."""

import re

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_NEEDS_ONE = re.compile("[\0-\x08\v\f\r\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def unescape(text: str) -> str:
    units = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def escape(text: str) -> str:
    # The escape of one character must not close a look-alike that the text opens before it.
    pattern = f"{_NEEDS_ONE.pattern}|_(?=x[0-9A-Fa-f]{{4}}(?:{_NEEDS_ONE.pattern}))"
    return re.sub(pattern, lambda found: f"_x{ord(found[0]):04X}_", text)
