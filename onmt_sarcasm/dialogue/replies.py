"""Finding the utterance or the analysis in what a chat model wrote."""

import re
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, takewhile
from typing import NamedTuple

from onmt_sarcasm.dialogue.turns import Dialogue
from onmt_sarcasm.text.normalise import fold, tidy
from onmt_sarcasm.text.words import search_terms

_THOUGHT = "(?:seed:)?(?:think|thinking|thought|reasoning)"
# The marks of Magistral, Gemma, Kimi, Command and OpenThinker. A server may drop gpt-oss's and leave their words.
_THOUGHT_STARTS = (
    rf"<{_THOUGHT}>|\[THINK\]|<\|channel>|◁think▷|<\|(?:start_thinking|begin_of_thought)\|>|\A(?-i:analysis(?=[A-Z]))"
)
_THOUGHT_ENDS = rf"</{_THOUGHT}>|\[/THINK\]|<channel\|>|◁/think▷|<\|end_(?:thinking|of_thought)\|>|assistantfinal"
# A block can lack its start, which some templates write themselves, or its end, if the tokens ran out.
_REASONING = re.compile(
    rf"\A.*(?:{_THOUGHT_ENDS}|<\|channel\|>final<\|message\|>)(?=\s*\S)"
    r"|<\|channel\|>analysis<\|message\|>.*?(?:<\|end\|>(?:<\|start\|>assistant)?|\Z)"
    rf"|(?:{_THOUGHT_STARTS}).*|\A.*(?:{_THOUGHT_ENDS})"
    r"|\AHere is my thought process:.*?(?:Here is my response:|\Z)",
    re.DOTALL | re.IGNORECASE,
)
_OPENING_REASONING = re.compile(rf"\A\s*(?:{_THOUGHT_STARTS}).*?(?:{_THOUGHT_ENDS}|\Z)", re.DOTALL | re.IGNORECASE)
_MARKUP = re.compile(
    r"<\|\w+\|>|</?(?:dialogue|analysis|answer|end_of_turn|s|i|b|em)>|```\w*(?=\n)|```|(?<!\d)\*\*|\*\*(?!\d)"
)
_BULLET = re.compile(r"^(?:[-*>•#]+|\d{1,3}[.)]) +")
_STYLE = r"(?:non-?)?sarcastic|ironic|literal|sincere"
_THING = r"(?:line|utterance|version|rewrite|response|reply|answer|output|sentence|dialogue)"
_HEADING = re.compile(
    rf"^(?:(?:(?:the|my|[\w-]+'s) )?(?:(?:new|final|rewritten|revised|{_STYLE}),? )+{_THING}|rewrite|rewritten|output"
    rf"|response|reply|utterance|assistant|{_STYLE})(?: \([^()]*\)| (?:for|from|by) [^:]{{1,40}})? ?: *",
    re.IGNORECASE,
)
_ASSENT = r"(?:sure(?: thing)?|certainly|of course|okay|ok|alright|absolutely|got it|no problem)[!.,]*"
_ABOUT_THE_TASK = rf"\b(?:{_THING}|rewritten|rewrit\w+|{_STYLE}|sarcasm|sarcastically)\b"
_OFFER = r"(?:here(?:'s| is| are)|below is|i(?:'ve| have|'ll| will| can)(?= rewr))"
_PREAMBLE = re.compile(
    rf"^(?:{_ASSENT} )?(?:{_OFFER}[^:]*{_ABOUT_THE_TASK}"
    rf"|(?:an?|the) (?:more )?(?:(?:{_STYLE}),? )+(?:way|{_THING}))[^:]*: *",
    re.IGNORECASE,
)
# These are taken for a preamble only if another line follows.
_OPENING = re.compile(
    rf"{_ASSENT}|.*:|(?:{_ASSENT} )?{_OFFER} .*{_ABOUT_THE_TASK}.*|original\b.*:.*",
    re.IGNORECASE,
)
_NOTE = re.compile(
    rf" *[(\[](?:note:|this (?:[^()\[\]]* )?(?:{_ABOUT_THE_TASK}|tone|meaning|implies|conveys|shows|suggests)"
    rf"|(?:{_STYLE}|sarcastically|sarcasm)\b)[^()\[\]]*[)\]]$",
    re.IGNORECASE,
)
_TO_THE_USER = re.compile(
    rf"^(?:[(\[]|[^ ]+:|this (?:{_THING}|\w+s\b(?<! is)(?<! was))"
    r"|let me know|(?:i )?hope (?:this|that) helps|would you like)"
    rf"|\b(?:the|my) (?:new |original |rewritten )?{_THING}\b|\b(?:{_STYLE}|sarcasm)\b",
    re.IGNORECASE,
)
_MANNER = re.compile(r"^[(\[*][a-z ,]*(?:ly|tone|sarcas\w+|sighs?|eyes)[)\]*]:? +", re.IGNORECASE)
_LABEL = re.compile(r"([^:\"]{1,80}?)(?: ?\([^()]*\))?(?: would say[:,] *(?=\")| ?:(?: +|$|(?=\")))")
_QUOTES = {mark: mark for mark in "\"'*_`"} | {"«": "»"}
_CONTEXT = re.compile(r"^\W*context\W*:\W*\w.*", re.IGNORECASE | re.MULTILINE)


class Utterance(NamedTuple):
    """``speaker`` is the name that it was labelled with, if any."""

    text: str
    speaker: str | None = None


def words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))


def without_reasoning(reply: str, said: str = "") -> str:
    """A mark that the speaker ``said`` stays, unless it opens the reply."""
    reasoning = _OPENING_REASONING if _REASONING.search(said) else _REASONING
    return _MARKUP.sub(lambda mark: mark[0] if mark[0] in said else "", reasoning.sub("", reply)).strip()


def utterance(reply: str, dialogue: Dialogue) -> Utterance:
    """Return the line under a heading such as "New utterance:", or else the first that is no preamble or echo.

    The lines that go on from it are joined to it.
    """
    lines = _lines(reply, dialogue[-1].text)
    headed = [place for place, line in enumerate(lines) if _HEADING.match(line)]
    lines = lines[headed[0] :] if headed else lines
    found = [_bare(line, dialogue) for line in lines]
    for place, (line, candidate) in enumerate(zip(lines[:-1], found, strict=False)):
        if _is_answer(line, candidate, dialogue):
            rest = takewhile(
                partial(_goes_on, reply, dialogue), zip(lines[place + 1 :], found[place + 1 :], strict=True)
            )
            return candidate._replace(text=" ".join([candidate.text, *(own for own, _ in rest)]))
    return found[-1] if found else Utterance("")


def analysis(reply: str) -> str:
    """Return hop one's reply up to its last statement of the context."""
    text = without_reasoning(reply)
    contexts = list(_CONTEXT.finditer(text))
    return text[: contexts[-1].end()] if contexts and "explicit" in text[: contexts[-1].start()].lower() else text


def is_complete(notes: str, dialogue: Dialogue) -> bool:
    """Say whether an analysis reads every turn both ways and gives the context."""
    readings = min(notes.lower().count(word) for word in ("explicit", "implicit"))
    return readings >= len(dialogue) and bool(_CONTEXT.search(notes))


@dataclass(frozen=True)
class UtteranceDone:
    """Stops a local model at the end of its first real line."""

    dialogue: Dialogue

    def __call__(self, reply: str) -> bool:
        lines = _lines(reply) if reply.rstrip(" ").endswith("\n") else []
        return any(_is_answer(line, _bare(line, self.dialogue), self.dialogue) for line in lines)


@dataclass(frozen=True)
class AnalysisDone:
    """Stops a local model after the context, or once it analyses turns that are not there."""

    dialogue: Dialogue

    def __call__(self, reply: str) -> bool:
        notes = without_reasoning(reply) if reply.rstrip(" ").endswith("\n") else ""
        overrun = re.search(rf"(?im)^{len(self.dialogue) + 2}\. .*explicit", notes)
        closed = _CONTEXT.search(notes) and re.search(rf"(?im)^{len(self.dialogue)}\. .*explicit", notes)
        return bool(closed or overrun)


def _lines(reply: str, said: str = "") -> list[str]:
    return [_BULLET.sub("", line) for line in map(tidy, without_reasoning(reply, said).splitlines()) if line]


def _goes_on(reply: str, dialogue: Dialogue, later: tuple[str, Utterance]) -> bool:
    """Say whether a line is more of the utterance above it: a bare, finished sentence that is not said to the user."""
    line, bare = later
    own, old = (set(search_terms(text)) for text in (line, dialogue[-1].text))
    # After a blank line it must also be largely in the old turn's words.
    lines = [text for text in reply.splitlines() if text.strip() or 2 * len(own & old) <= len(own)]
    above = next((tidy(above) for above, below in pairwise(lines) if tidy(below) == line), "")
    joined = above and above[-1] not in _QUOTES.values() and bare == Utterance(line) and not line[-1].isalnum()
    return bool(joined) and _is_answer(line, bare, dialogue) and not _TO_THE_USER.search(line)


def _is_answer(line: str, candidate: Utterance, dialogue: Dialogue) -> bool:
    said = words(candidate.text)
    return bool(said) and not _OPENING.fullmatch(line) and all(said != words(turn.text) for turn in dialogue)


def _bare(line: str, dialogue: Dialogue) -> Utterance:
    """Peel off preambles, labels and quotes, in whatever order they are nested."""
    speaker, before = None, None
    while line != before:
        before = line
        for wrapper in (_HEADING, _PREAMBLE, _MANNER, _NOTE):
            if not wrapper.search(dialogue[-1].text):
                line = wrapper.sub("", line)
        line = _unquoted(line)
        if (label := _LABEL.match(line)) and _is_speaker(label[1], dialogue):
            speaker, line = speaker or label[1], line[label.end() :]
    return Utterance(line, speaker)


def _is_speaker(label: str, dialogue: Dialogue) -> bool:
    """A label is a name from the dialogue, or one in capitals, unless the turn itself starts with it."""
    if fold(label) == fold(dialogue[-1].speaker):
        return True
    known = fold(label) in {fold(turn.speaker) for turn in dialogue}
    shouted = bool(re.fullmatch(r"[A-Z][A-Z\d-]+", label)) and dialogue[-1].speaker.isupper()
    return (known or shouted) and not fold(dialogue[-1].text).startswith(fold(label))


def _unquoted(line: str) -> str:
    for opening, closing in _QUOTES.items():
        if len(line) > 1 and line[0] == opening and line[-1] == closing:
            inner = re.search(rf"(?<!\w){re.escape(closing)}|{re.escape(closing)}(?!\w)", line[1:-1])
            # In `"Great" is hardly "fine"` the first inner mark closes the first outer one.
            if not inner or inner.start() == 0 or line[inner.start()] == " ":
                return line[1:-1].strip()
    return line.strip('"').strip() if line.count('"') == 1 else line
