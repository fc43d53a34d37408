"""What raters are asked: the criteria of Mishra et al. and of Chheda et al., in our own words, or a reading's grade."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Question:
    """A question about one rewrite. ``ends`` says what the lowest and the highest answers mean."""

    name: str
    text: str
    ends: str
    kind: Literal["binary", "scale", "rank", "grade"] = "scale"
    top: int = 5

    def choices(self, rewrites: int) -> range:
        """Return the valid answers for an item with this many rewrites. One rewrite alone is not ranked."""
        if self.kind == "rank":
            return range(1, rewrites + 1) if rewrites > 1 else range(0)
        return range(2) if self.kind == "binary" else range(0 if self.kind == "grade" else 1, self.top + 1)


_MISHRA = (
    Question("sarcasm", "Is it sarcastic?", "0 = no, 1 = yes", "binary"),
    Question("fluency", "How natural is its English?", "1 = garbled, 5 = flawless"),
    Question("adequacy", "How closely does it keep to the original's point?", "1 = not at all, 5 = fully"),
)
_SARCASTIC_GRADE = Question(
    "grade",
    "Could the original's writer send this sarcastic version in its place?",
    "0 = wrong: garbled, not sarcastic, or the facts have changed; "
    "1 = passable: true and sarcastic, but clumsy, or a stock remark is tacked on, or a needed detail is gone; "
    "2 = sendable: true, natural and plainly sarcastic; "
    "3 = witty: sendable, with a twist that belongs to this situation",
    "grade",
    top=3,
)
_LITERAL_GRADE = Question(
    "grade",
    "Does this say plainly what the original's writer meant?",
    "0 = wrong; 1 = the gist is there, but it is clumsy or some sarcasm is left; 2 = plain, with the facts kept",
    "grade",
    top=2,
)

QUESTIONS = {
    "mishra": _MISHRA,
    "reading": (_SARCASTIC_GRADE,),
    "reading-literal": (_LITERAL_GRADE,),
    "reading-mishra": (_SARCASTIC_GRADE, *_MISHRA),
    "chheda": (
        Question("sarcasm", "How sarcastic is it?", "1 = sincere, 5 = unmistakably sarcastic"),
        Question("creativity", "How fresh or witty is it?", "1 = stale, 5 = inventive"),
        Question("context", "Would it suit the situation?", "1 = out of place, 5 = just right"),
        Question("meaning", "How much of the original's meaning is left?", "1 = none, 5 = all"),
        Question(
            "rank",
            "Where does it rank among this original's rewrites?",
            "1 = your favourite, ties allowed",
            "rank",
        ),
    ),
}
