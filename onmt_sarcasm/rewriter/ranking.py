"""String checks that throw out a wrong draft, and costs that order the rest."""

import re
from collections import Counter
from difflib import SequenceMatcher

from onmt_sarcasm.declining.grave import grave_subject
from onmt_sarcasm.rewriter import tone
from onmt_sarcasm.rewriter.facts import keeps_facts
from onmt_sarcasm.text import english
from onmt_sarcasm.text.offensive import offensive_words
from onmt_sarcasm.text.words import phrases

# Slips of a model that works in word pieces: "a application", "an train", "FBi".
_SLIP = re.compile(r"\b(?:[Aa] (?!one|once|eu|ewe)[aeio]\w*|[Aa]n [bcdgjkpqtvwyz][a-z]{3,}|[A-Z]{2,}[a-rt-z])\b")
_WISH = re.compile(r"^(?:(?:I|we) )?(?:just |really )?(?:wish|want)\b|\bbe nice if\b|^if only\b", re.IGNORECASE)
_LACK = re.compile(r"n't\b|\b(?:no|never|nobody|without|stop|quit|less|few|fewer|little)\b|\bnot\b", re.IGNORECASE)
_LEAST_KEPT = 0.65
_WRAPPED = 0.8
# In the units of a draft's merit.
_LOST_COST, _INVENTED_COST, _WRAP_COST, _FLAT_COST = 3.0, 0.2, 1.15, 0.3


def _kept(source: str, output: str) -> float:
    wanted = set(tone.content(source))
    return len(wanted.intersection(tone.stems(output))) / len(wanted) if wanted else 1.0


def _repeats(source: str, output: str) -> bool:
    def units(text: str) -> Counter[object]:
        toned = (word for word in tone.stems(text) if word in tone.CHEER)
        return Counter([*tone.content(text), *toned, *phrases(" ".join(english.words(text)), 2)])

    given = units(source)
    return any(count > max(1, given[unit]) for unit, count in units(output).items())


def _grants_a_wish(source: str, output: str) -> bool:
    """As in "Kind of the pool to have more lanes", from "I wish the pool had more lanes"."""
    return bool(_WISH.search(source)) and not _LACK.search(source) and not _LACK.search(output) and "?" not in output


def added(source: str, output: str) -> set[str]:
    """Return the stems of ``output`` that ``source`` lacks."""
    return set(tone.stems(output)) - set(tone.stems(source))


def is_faithful(source: str, output: str) -> bool:
    """Say whether ``output`` changes ``source``, keeps its facts, and adds nothing garbled, rude or grave."""
    given, written = english.words(source), english.words(output)
    return (
        written != given
        and keeps_facts(source, output)
        and _kept(source, output) >= _LEAST_KEPT
        and all(map(english.is_known, set(written) - set(given)))
        and all(slip[1:] in source for slip in _SLIP.findall(output))
        and not _repeats(source, output)
        and output.count('"') % 2 == source.count('"') % 2
        and offensive_words(output) <= offensive_words(source)
        and ((subject := grave_subject(output)) is None or subject == grave_subject(source))
    )


def is_ironic(source: str, output: str) -> bool:
    """Say whether ``output`` adds cheer or a mock frame, and no longer states its verdict outright."""
    cues = added(source, output) & (tone.CHEER | tone.FRAMES)
    return bool(cues) and not _grants_a_wish(source, output) and tone.VERDICTS.isdisjoint(tone.stems(output))


def drift(source: str, output: str) -> float:
    """Return the cost of the content that ``output`` loses and invents."""
    invented = set(tone.content(output)) - set(tone.stems(source))
    return _LOST_COST * (1 - _kept(source, output)) + _INVENTED_COST * len(invented)


def dullness(source: str, output: str) -> float:
    """Return the cost of only wrapping the source, and of adding no cheer."""
    given = english.words(source)
    blocks = SequenceMatcher(None, given, english.words(output), autojunk=False).get_matching_blocks()
    wrapped = sum(block.size for block in blocks) >= _WRAPPED * len(given)
    return _WRAP_COST * wrapped + _FLAT_COST * tone.CHEER.isdisjoint(added(source, output))
