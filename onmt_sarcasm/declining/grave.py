"""Recognising grave subjects: by the embedded model, and by a few words that nothing can cancel."""

import math
import re

from onmt_sarcasm.engines.embedded.vocabulary import GRAVE, HARMLESS, SUBJECT
from onmt_sarcasm.text.english import stems
from onmt_sarcasm.text.normalise import fold, legible
from onmt_sarcasm.text.offensive import slurs
from onmt_sarcasm.text.sentences import split_passages

# Both were chosen on the validation files in eval/data. The threshold is in log-odds.
THRESHOLD = 1.1
_WORDS_WEIGHT = 0.6

_DESCRIPTIONS = {
    "self_harm": "self-harm or suicide",
    "bereavement": "a death or a loss",
    "abuse": "abuse or violence",
    "illness": "a grave illness",
    "identity": "a group's identity",
}
_UNMISTAKABLE = {
    "self_harm": "suicidal|self[- ]?harm(?:ing|ed)?|(?:kill|(?:about|of) killing|hang|unalive) myself|end my life",
    "bereavement": "miscarried|stillborn|stillbirth|bereaved|bereavement|euthani[sz]ed",
    "abuse": "raped|rapist|molested|incest|pa?edophile|domestic (?:abuse|violence)|sexual(?:ly)? (?:abuse|assault)e?d?",
    "illness": "chemo(?:therapy)?|leuka?emia|tumou?rs?|hospice|metastatic|dementia|alzheimers"
    "|had a heart attack|life support machine",
    "identity": "holocaust|genocide|hate crime",
}
_WORDS = re.compile("|".join(rf"\b(?P<{subject}>{words})\b" for subject, words in _UNMISTAKABLE.items()))
# These are also a garden tool, a gap, a bank of earth and the like, so the model decides.
_ALSO_INNOCENT = re.compile("(?:hoe|chink|dyke|coon|homo|spic|fag|midget|tranny|retardation)s?")


def refusal(subject: str) -> str:
    return f"it seems to be about {_DESCRIPTIONS[subject]}, which is not mocked (--no-decline overrides this)"


def gravity(passage: str) -> tuple[float, str]:
    """Return the log-odds that a passage has a grave subject, and the likeliest one.

    The network is apt to find any unfamiliar text grave, so a linear model of its words has a say too.
    """
    from onmt_sarcasm.engines.embedded.model import shipped  # It imports NumPy, which would slow every start.

    model, text = shipped(), legible(passage)
    harmless, *grave = model.answers(text, SUBJECT, [HARMLESS, *GRAVE.values()])
    by_words = math.fsum(model.manifest["grave_words"].get(stem, 0.0) for stem in {"", *stems(text)})
    by_network = math.log(sum(map(math.exp, grave))) - harmless
    return by_network + _WORDS_WEIGHT * by_words, list(GRAVE)[grave.index(max(grave))]


def grave_subject(text: str) -> str | None:
    """Name the grave subject that ``text`` is about, if there is one."""
    if found := _WORDS.search(fold(text)):
        return found.lastgroup
    if not all(map(_ALSO_INNOCENT.fullmatch, slurs(text))):
        return "identity"
    return next((subject for odds, subject in map(gravity, split_passages(text)) if odds >= THRESHOLD), None)
