"""The hard checks on a draft of a passage."""

from onmt_sarcasm.engines.embedded.vocabulary import POINTER
from onmt_sarcasm.rewriter.passage import Passage
from onmt_sarcasm.text import english, facts


def passes(passage: Passage, draft: str, keep_hashtags: bool = True, context: str = "") -> bool:
    """Say whether a draft changes the passage, and keeps its facts and protected spans."""
    source, output = passage.text, passage.expand(draft)
    pointers = POINTER.findall(draft)
    return (
        pointers == sorted(set(pointers))
        and english.words(output) not in ([], english.words(source))
        and passage.shield.counts(output) == passage.shield.counts(source)
        and facts.keeps_all(source, output, keep_hashtags, context)
    )
