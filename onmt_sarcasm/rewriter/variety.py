"""Keeping beam search from opening every output with the model's few favourite phrases."""

import re
from random import Random

from onmt_sarcasm.rewriter.engine import Start
from onmt_sarcasm.rewriter.tags import DEVICES

# Opening words for each device, which the model must go on from. An empty one leaves it free.
_OPENERS = {
    "thanks": "Kind of|Thoughtful of|Considerate of|Good of|So kind of|How thoughtful of|Lovely of|Nice of"
    "|Thanks to|Many thanks to|Huge thanks to|Thanks for|I'm so grateful|",
    "question": "Who needs|Why|Who doesn't love|||",
    "ideal": "Nothing|Nothing|I was hoping|||",
    "praise": "I admire|||",
    "benefit": "At least|||",
    "flip": "I love|I just love|Gotta love|||",
}
# The graded drafts of these devices are the least often good.
_WEAKNESS = {"question": 0.4, "benefit": 0.5, "understate": 0.9}
_FAVOURITES = re.compile(
    "helpful of|generous of|(?:just|exactly) what i|what could be more|lucky (?:me|us)|i get to|such a pleasure"
    "|soothing|highlight of|makes me feel|nothing makes me|(?:i|just|gotta|doesn't) love"
    "|dedication to|such a treat|most fun|i was hoping",
    re.IGNORECASE,
)
_FAVOURITE_COST = 0.4


def starts(rng: Random) -> list[Start]:
    """Return every device in a random order, the weakest last, each with one of its openers."""
    tags = sorted(DEVICES, key=lambda tag: rng.random() + _WEAKNESS.get(tag, 0))
    return [Start(tag, rng.choice(_OPENERS.get(tag, "").split("|"))) for tag in tags]


def staleness(output: str) -> float:
    """Return the cost, in the units of a draft's merit, of leaning on the favourites."""
    return _FAVOURITE_COST * len(_FAVOURITES.findall(output))
