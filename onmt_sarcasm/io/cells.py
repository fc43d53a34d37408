"""Keeping text from becoming a formula when a spreadsheet program opens a CSV or TSV file."""

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def as_text_cell(text: str) -> str:
    """Return ``text``, behind an apostrophe if a spreadsheet could take it for a formula."""
    risky = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if risky else text
