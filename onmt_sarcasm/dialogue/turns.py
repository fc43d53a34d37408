"""A dialogue as turns, from any of the JSON shapes that users give."""

from collections.abc import Callable, Mapping
from operator import itemgetter
from typing import Any, NamedTuple

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.text.normalise import tidy

SHAPE = '{"turns": [{"speaker": "…", "text": "…"}, …]}'
_LONGEST_NAME = 80
_NOT_SPEAKING = ("system", "developer", "tool", "function")


class Turn(NamedTuple):
    speaker: str
    text: str


Dialogue = tuple[Turn, ...]


def parse(value: Any) -> Dialogue:
    """Return the turns, as written, of ``{"turns": …}``, OpenAI's messages, a bare list, or MUStARD's or FigLang's."""
    if isinstance(value, Mapping):
        fields = _fields(value)
        if not is_dialogue(value):
            raise SarcasmError(f"the dialogue has no 'turns'; write it as {SHAPE}")
        value = next(read(fields) for key, read in _SHAPES.items() if key in fields)
    if not isinstance(value, list | tuple):
        raise SarcasmError(f"the dialogue holds no list of turns; write it as {SHAPE}")
    value = [_message_as_turn(turn) for turn in value if _role(turn) not in _NOT_SPEAKING]
    if not value:
        raise SarcasmError("the dialogue has no turns; give at least the one to rewrite")
    return tuple(_turn(turn, number) for number, turn in enumerate(value, 1))


def is_dialogue(value: Any) -> bool:
    """Say whether a JSON value is meant as a dialogue, well formed or not."""
    return isinstance(value, Mapping) and not _fields(value).keys().isdisjoint(_SHAPES)


def tidied(dialogue: Dialogue) -> Dialogue:
    """Put each turn on one line, and drop the blank ones before the last."""
    *earlier, last = (Turn(tidy(speaker), tidy(text)) for speaker, text in dialogue)
    return (*(turn for turn in earlier if turn.text), last)


def next_speaker(dialogue: Dialogue) -> str:
    """Return whoever spoke most lately, apart from the last turn's speaker."""
    return next((turn.speaker for turn in reversed(dialogue) if turn.speaker != dialogue[-1].speaker), "Listener")


def _role(turn: Any) -> Any:
    fields = _fields(turn) if isinstance(turn, Mapping) else {}
    return tidy(str(fields["role"])).casefold() if "role" in fields and "speaker" not in fields else None


def _message_as_turn(turn: Any) -> Any:
    """An OpenAI message's content is text, null beside a tool call, or a list of parts."""
    if _role(turn) is None:
        return turn
    fields = _fields(turn)
    content = fields.get("content", fields.get("text"))
    if content is None and "tool_calls" not in fields:
        raise SarcasmError("a message has no 'content'; give it as a string")
    if isinstance(content, list):
        content = " ".join(str(part["text"]) for part in content if isinstance(part, Mapping) and "text" in part)
    return {"speaker": fields.get("name") or _role(turn), "text": "" if content is None else content}


def _fields(value: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key).strip().casefold(): item for key, item in value.items()}


def _mustard_turns(fields: dict[str, Any]) -> list[dict[str, Any]]:
    speakers, texts = fields.get("context_speakers", []), fields.get("context", [])
    if not (isinstance(speakers, list) and isinstance(texts, list) and len(speakers) == len(texts)):
        raise SarcasmError("'context' and 'context_speakers' do not match; make them lists of one length")
    pairs = zip([*speakers, fields.get("speaker")], [*texts, fields["utterance"]], strict=True)
    return [{"speaker": speaker, "text": text} for speaker, text in pairs]


def _figlang_turns(fields: dict[str, Any]) -> list[dict[str, Any]]:
    """It names no speakers, so two take turns."""
    context = fields.get("context", [])
    texts = [*(context if isinstance(context, list) else [context]), fields["response"]]
    return [{"speaker": "BA"[(len(texts) - place) % 2], "text": text} for place, text in enumerate(texts)]


_SHAPES: dict[str, Callable[[dict[str, Any]], Any]] = {
    "turns": itemgetter("turns"),
    "messages": itemgetter("messages"),
    "utterance": _mustard_turns,
    "response": _figlang_turns,
}


def _turn(value: Any, number: int) -> Turn:
    if not isinstance(value, Mapping):
        raise SarcasmError(f'turn {number} is not an object; write it as {{"speaker": "…", "text": "…"}}')
    fields = _fields(value)
    speaker, text = fields.get("speaker"), fields.get("text")
    speaker = str(speaker) if type(speaker) is int else speaker
    if not isinstance(speaker, str) or not tidy(speaker):
        raise SarcasmError(f"turn {number} has no 'speaker'; give a name")
    if len(tidy(speaker)) > _LONGEST_NAME:
        raise SarcasmError(f"the speaker of turn {number} has over {_LONGEST_NAME} characters; give only a name")
    if not isinstance(text, str):
        raise SarcasmError(f"turn {number} has no 'text'; give it as a string")
    return Turn(speaker, text)
