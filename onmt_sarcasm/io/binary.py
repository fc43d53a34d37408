"""Refusing a file that is not text, with advice for the kinds that people give by mistake."""

import re

from onmt_sarcasm.errors import SarcasmError

ZIP_START = b"PK\x03\x04"

_CHECKED_BYTES = 4096
_AS_TEXT = "Save it as plain text, one sentence a line."
_BINARY_STARTS = {
    ZIP_START: f"It is a zip archive or an office file. {_AS_TEXT} Read an .xlsx file with -i and --column.",
    b"\xd0\xcf\x11\xe0": "It is an old or password-protected Office file. Save it as a plain .xlsx or .txt.",
    b"\x1f\x8b": "It is compressed with gzip. Unpack it first.",
    b"%PDF-": f"It is a PDF. {_AS_TEXT}",
    b"\x89PNG": f"It is a picture. {_AS_TEXT}",
    b"\xff\xd8\xff": f"It is a picture. {_AS_TEXT}",
}
# Fixed-width exports fill the end of a field with NULs.
_PADDING = re.compile('(?<=[^\0-\x1f])\0+(?=[\r\n\t,;"]|$)')
_CONTROL = re.compile("[\x01-\x06\x0e-\x19]")


def refuse_binary(start: bytes, encoding: str, name: str) -> None:
    for signature, advice in _BINARY_STARTS.items():
        if start.startswith(signature):
            raise SarcasmError(f"{name} is a binary file, not text. {advice}")
    text = _PADDING.sub("", start[:_CHECKED_BYTES].decode(encoding, "replace"))
    if "\0" in text or len(_CONTROL.findall(text)) > max(2, len(text) // 25):
        raise SarcasmError(f"{name} is a binary file, not text. {_AS_TEXT}")
