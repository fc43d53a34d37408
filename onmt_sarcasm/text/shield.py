"""Swapping what must keep its characters, such as links, code and emoji, for stand-ins that the model copies well."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

_SYMBOLS = (
    "\u203c\u2049\u2190-\u2bff\u3030\u303d\u3297\u3299\ufe0f\u200d\u20e3\U0001f000-\U0001faff\U000e0020-\U000e007f"
)
_TOKEN = re.compile(
    rf"(?P<quoted>`[^`]+`)|(?P<emoji>(?:[#*\d]\ufe0f?\u20e3|[{_SYMBOLS}])+|(?<!\S)(?:[:;=]'?-?[()DP/|]|</?3)(?!\S))"
    rf"|[^\s{_SYMBOLS}]+"
)
_MENTION = re.compile(r"@\w+")
_AFTER_MENTION = re.compile(r"[!-?A-~]*$")  # Plain characters, and no further @.
# A link or address, a flag, a path, a formula, an identifier, a call, or a file or host name.
_CODE = re.compile(
    r"://|^www\.|\w@\w|^--?[a-z]|^\.{0,2}/\w|[a-z]/[\w.-]{1,40}/|[=_\[\]|]\w|\w[=_\[|]|\w\([\w)]|\w\.[a-z]{2,6}/\w"
    r"|\w\.(?:com|org|net|gov|edu|io|uk|de|fr|ca|au|txt|pdf|csv|docx?|xlsx?|pptx?|py|js|json|ya?ml|sh|exe|zip|log|png|jpe?g)\b",
    re.IGNORECASE,
)
_FLAG = re.compile("--?[a-z]")
# A stand-in is a sign for its kind and one of these, which suit a person, a firm or a place.
_NAMES = ("Morgan", "Parker", "Hudson", "Carter", "Mason", "Harper", "Cooper", "Murphy", "Foster", "Turner", "Nelson")
_SIGNS = {"mention": "@", "emoji": "*", "code": "/", "word": ""}


@dataclass(frozen=True)
class Shield:
    """``spans`` maps each stand-in to what it hides. ``bare`` are the spans for which no stand-in was left."""

    spans: dict[str, str]
    bare: tuple[str, ...] = ()

    def hide(self, text: str) -> str:
        stand_ins = {span: stand_in for stand_in, span in self.spans.items()}
        pattern = "|".join(map(re.escape, sorted(stand_ins, key=len, reverse=True)))
        return re.sub(pattern, lambda match: stand_ins[match[0]], text) if pattern else text

    def restore(self, text: str) -> str:
        """Put the spans back, also where a stand-in has lost its sign or its case."""
        spans = {stand_in.lstrip("@*/").lower(): span for stand_in, span in self.spans.items()}
        return re.sub(f"(?i)[@*/]?({'|'.join(spans)})", lambda match: spans[match[1].lower()], text) if spans else text

    def counts(self, text: str) -> list[int]:
        return [text.lower().count(span.lstrip("@*/").lower()) for span in (*self.spans, *self.bare)]


def _core(token: str) -> tuple[int, int]:
    """Return where a token starts and ends, less the punctuation of the sentence around it."""
    start = len(token) - len(token.lstrip("\"'("))
    core = token[start:].rstrip(".…,!?;:\"'")
    return start, start + len(core if "(" in core else core.rstrip(".…,!?;:\"')"))


def protected(text: str, can_spell: Callable[[str], bool]) -> Iterator[tuple[int, int, str]]:
    """Yield the start, end and kind of each span. A flag takes in the command before it."""
    previous = 0
    for token in _TOKEN.finditer(text):
        start, end = (token.start() + offset for offset in _core(token[0]))
        core = text[start:end]
        if token.lastgroup:
            yield *token.span(), "code" if token["quoted"] else "emoji"
        elif mention := _MENTION.match(text, start + core.startswith("."), end):
            yield mention.start(), mention.end() if _AFTER_MENTION.match(text, mention.end(), end) else end, "mention"
        elif _CODE.search(core):
            yield previous if _FLAG.match(core) else start, end, "code"
        elif not can_spell(core):
            yield start, start + len(core.removesuffix("'s")), "word"
        previous = start


def shield(text: str, can_spell: Callable[[str], bool]) -> Shield:
    """Neighbours of one kind share a stand-in."""
    merged: list[tuple[int, int, str]] = []
    for start, end, kind in protected(text, can_spell):
        if merged and merged[-1][2] == kind and not text[merged[-1][1] : start].strip():
            start = merged.pop()[0]
        merged.append((start, end, kind))
    kinds = {text[start:end]: kind for start, end, kind in merged if start < end}
    free = (name for name in _NAMES if name.lower() not in text.lower())
    spans = {_SIGNS[kind] + name: span for (span, kind), name in zip(kinds.items(), free, strict=False)}
    return Shield(spans, tuple(kinds)[len(spans) :])
