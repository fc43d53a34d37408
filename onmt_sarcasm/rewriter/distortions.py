"""Ways in which a draft keeps a complaint's words and loses its sense. Each marks drafts that were graded wrong."""

import re
from itertools import pairwise

from onmt_sarcasm.rewriter import tone
from onmt_sarcasm.text import english
from onmt_sarcasm.text.words import NEGATIONS, STOPWORDS

_FRAME = re.compile(r"Nothing \w+ (.+?) like ")
_THANKS = re.compile(r"^(?:\w+ ){1,2}of |[Tt]hanks|grateful to")
_PARTICLE = re.compile(r"\b(?:went|goes|gone|go|ran|runs?|is|was|been|broke|cut) (out|off|down)\b")
_SPEAKER = frozenset({"i", "we", "me", "us", "my", "our", "myself", "im", "ive"})
_NO_VERBS = STOPWORDS | NEGATIONS
_POINTED = frozenset({"too", "only", "than", "without"})
_TIMING = frozenset({"when", "while", "before", "after", "until", "because"})


def _moves_a_word_into_its_frame(source: str, output: str) -> bool:
    """As in "Nothing says wool like running out", where a virtue belongs."""
    frame = _FRAME.match(output)
    return frame is not None and not set(tone.content(source)).isdisjoint(tone.content(frame[1]))


def _swaps_who_did_it(source: str, output: str) -> bool:
    """As in "Kind of the door to shut my rod in it", from "I shut my rod in the door"."""
    given, written = english.words(source), english.words(output)
    own = {english.stem(verb) for who, verb in pairwise(given) if who in ("i", "we") and verb not in _NO_VERBS}
    return _THANKS.search(output) is not None and any(
        english.stem(word) in own and before in ("to", "and", "for") and _SPEAKER.isdisjoint(written[max(0, i - 2) : i])
        for i, (before, word) in enumerate(pairwise(written))
    )


def _drops_a_particle(source: str, output: str) -> bool:
    """As in "Power during dinner is a treat", from "The power went out during dinner"."""
    return not set(_PARTICLE.findall(source)) <= set(english.words(output))


def _drops_the_point(source: str, output: str) -> bool:
    """As in "Lovely of the machine to have 6 songs", from "The machine only had 6 songs"."""
    return not _POINTED.intersection(english.words(source)) <= set(english.words(output))


def _invents_an_order_of_events(source: str, output: str) -> bool:
    """As in "Kind of her to walk over before my vase collapsed", from "My vase collapsed as she walked over"."""
    return _TIMING.isdisjoint(english.words(source)) and not _TIMING.isdisjoint(english.words(output))


def _starts_with_a_bare_verb(source: str, output: str) -> bool:
    """As in "Wake up early is a treat", from "I hate waking up early"."""
    given, first = english.words(source), english.words(output)[:1]
    verbs = {english.stem(word) for word in given if word.endswith("ing")}
    return any(word not in given and english.stem(word) in verbs for word in first)


def _turns_ever_into_never(source: str, output: str) -> bool:
    """As in "I love this motel I've never seen", from "This is the worst motel I've ever seen"."""
    given = english.words(source)
    return "ever" in given and NEGATIONS.isdisjoint(given) and "never" in english.words(output)


# In the units of a draft's merit.
_COSTS = {
    _swaps_who_did_it: 2.0,
    _drops_a_particle: 1.0,
    _starts_with_a_bare_verb: 1.0,
    _turns_ever_into_never: 1.0,
    _moves_a_word_into_its_frame: 0.7,
    _drops_the_point: 0.5,
    _invents_an_order_of_events: 0.3,
}


def distortion(source: str, output: str) -> float:
    return sum(cost for distorts, cost in _COSTS.items() if distorts(source, output))
