"""The hard checks on a large model's draft."""

from onmt_sarcasm.rewriter.checks import passes
from onmt_sarcasm.rewriter.passage import Passage
from onmt_sarcasm.text import english, facts


def is_sound(read: Passage, draft: str, style: str, context: str = "") -> bool:
    """A draft may take names and numbers from the ``context``, and a reply need keep none."""
    if style != "reply":
        return passes(read, draft, style == "sarcastic", context)
    says_something = english.words(draft) not in ([], english.words(read.text))
    return says_something and facts.adds_none(f"{context} {read.text}", draft)
