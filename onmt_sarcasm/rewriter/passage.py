"""A passage as the model reads it: shielded, and with a pointer before each of its parts.

The model writes a part's pointer to keep that part as it is, so a greeting or a request costs one step and cannot be
miscopied.
"""

import re
from collections.abc import Callable

from onmt_sarcasm.engines.embedded.vocabulary import POINTER, POINTERS
from onmt_sarcasm.text.normalise import is_shouted
from onmt_sarcasm.text.sentences import split_sentences
from onmt_sarcasm.text.shield import shield

_ADDRESSEE = re.compile(r"(\.?@\w+[,:]?) (.+)")
_LOWER_CASE = re.compile(r"^[a-z](?=[a-z']*\b)|(?<= )i(?=[ '])")
_WORD = re.compile(r"#?\w+")


class Passage:
    """``text`` is shielded and in lower case if it was shouted. ``source`` is that with pointers, if it has parts."""

    def __init__(self, original: str, can_spell: Callable[[str], bool], whole: bool = False) -> None:
        self.original = original
        self.shield = shield(original, can_spell)
        hidden = self.shield.hide(original)
        self._shouted = is_shouted(hidden)
        self.text = self._quiet(hidden)
        addressed = _ADDRESSEE.fullmatch(hidden)
        addressee, rest = addressed.groups() if addressed else ("", hidden)
        parts = [*filter(None, [addressee]), *split_sentences(rest, max_words=len(rest))]
        pointed = 1 < len(parts) <= len(POINTERS) and not whole
        self._kept = dict(zip(POINTERS, parts, strict=False)) if pointed else {}
        self.parts = {pointer: self._quiet(part) for pointer, part in self._kept.items()}
        self.source = " ".join(f"{pointer} {part}" for pointer, part in self.parts.items()) or self.text

    def abridge(self, rewrite: str) -> str:
        """Return a rewrite of the original as the model would write it."""
        rest, done = f" {self._quiet(self.shield.hide(rewrite))} ", ""
        for pointer, part in self.parts.items():
            before, found, after = rest.partition(f" {part} ")
            if found:
                done, rest = f"{done}{before} {pointer}", f" {after}"
        return (done + rest).strip()

    def expand(self, draft: str) -> str:
        """Return a draft with its pointers filled in, to be compared with ``text``."""
        return POINTER.sub(lambda match: self.parts.get(match[0], match[0]), draft)

    def restore(self, draft: str) -> str:
        """Return a draft as the writer would send it."""
        if self._shouted:
            mixed = {word.lower(): word for word in _WORD.findall(self.original) if not word.isupper()}
            draft = _WORD.sub(lambda word: mixed.get(word[0].lower(), word[0].upper()), draft)
        return self.shield.restore(POINTER.sub(lambda match: self._kept.get(match[0], match[0]), draft))

    def lacks_a_stop(self, text: str) -> bool:
        """Say whether a shielded text ends in a bare word, and not in punctuation, a hashtag or a protected span."""
        return text[-1].isalnum() and "#" not in text.split()[-1] and not text.endswith(tuple(self.shield.spans))

    def as_sentence(self, draft: str) -> str:
        """Give a draft its capitals and a full stop, unless it must match parts that are kept as they were typed."""
        if POINTER.search(draft):
            return draft
        return _LOWER_CASE.sub(lambda letter: letter[0].upper(), draft) + "." * self.lacks_a_stop(draft)

    def under_review(self, draft: str) -> str:
        """Return the source that the model reads to review a draft."""
        return f"{self.source} Or: {draft}"

    def _quiet(self, text: str) -> str:
        return " ".join(word.lower() if word.isupper() else word for word in text.split()) if self._shouted else text
