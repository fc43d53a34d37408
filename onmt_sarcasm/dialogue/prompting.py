"""The prompt files, ours or a user's, and the messages that they make."""

import re
import tomllib
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any, Self

from onmt_sarcasm.base import TONES
from onmt_sarcasm.dialogue.settings import REPLY, STYLES
from onmt_sarcasm.dialogue.turns import Dialogue, parse, tidied
from onmt_sarcasm.engines.chat import Message
from onmt_sarcasm.errors import SarcasmError, suggest
from onmt_sarcasm.io.reading import read_lines

SHIPPED = Path(__file__).with_name("prompts")
FORMER = Path(__file__).with_name("prompts_v1")

_FIELDS = ("dialogue", "speaker", "utterance", "count")
# The bracket that opens a chat template's marker, or one of our own tags: <|im_end|>, </s>, [INST], </dialogue>.
_MARKER = re.compile(r"<(?=[|｜]|/?[A-Za-z][\w:▁-]*[|｜]?>)|\[(?=/?[A-Z_]{4,}\])")


def as_data(text: str) -> str:
    """Put a space inside anything that a server's tokenizer could take for the end or the start of a message."""
    return _MARKER.sub(r"\g<0> ", text)


def transcript(dialogue: Dialogue) -> str:
    return "\n".join(as_data(f"{number}. {speaker}: {text}") for number, (speaker, text) in enumerate(dialogue, 1))


def fields(dialogue: Dialogue) -> dict[str, str]:
    speaker, utterance = map(as_data, dialogue[-1])
    return dict(zip(_FIELDS, [transcript(dialogue), speaker, utterance, str(len(dialogue))], strict=True))


@dataclass(frozen=True)
class Example:
    dialogue: Dialogue
    analysis: str
    rewrites: dict[str, str]


class Prompt:
    """A system message and a user message, with $names in them. Values are filled in once, and never read again."""

    def __init__(self, path: Path, *own_fields: str) -> None:
        texts = _strings(_read(path), ("system", "user"), str(path))
        self._system, self._user = Template(texts["system"]), Template(texts["user"])
        known = (*_FIELDS, *own_fields)
        if not (self._system.is_valid() and self._user.is_valid()):
            raise SarcasmError(f"{path} has a $ with no name after it. Write $$ for a dollar sign.")
        used = [*self._system.get_identifiers(), *self._user.get_identifiers()]
        if unknown := [name for name in used if name not in known]:
            raise SarcasmError(
                f"{path} uses ${unknown[0]}.{suggest(unknown[0], known)} It can use: {', '.join(known)}."
            )
        if "dialogue" not in used and "utterance" not in used:
            raise SarcasmError(f"{path} never shows the model the dialogue. Add $dialogue or $utterance.")

    def messages(self, values: dict[str, str], shots: Sequence[tuple[dict[str, str], str]] = ()) -> list[Message]:
        """Each shot is the values of an example and the reply to it."""
        turns = [("system", self._system.substitute(values))]
        for shown, reply in shots:
            turns += [("user", self._user.substitute(shown)), ("assistant", reply)]
        turns.append(("user", self._user.substitute(values)))
        return [{"role": role, "content": content} for role, content in turns if content]


class Prompts:
    """A file in ``folder`` takes the place of the shipped one of its name."""

    def __init__(self, folder: Path | None = None) -> None:
        files = {path.name: path for path in sorted(SHIPPED.glob("*.toml"))}
        if folder is not None:
            own = {path.name: path for path in folder.glob("*.toml")}
            if not own or own.keys() - files.keys():
                found = f"has {min(own.keys() - files.keys())}" if own else "is not a folder with a prompt file"
                raise SarcasmError(f"{folder} {found}. Copy any of {', '.join(files)} into it from {SHIPPED}.")
            files |= own
        self._one_hop = Prompt(files["one_hop.toml"], "style")
        self._hop_one = Prompt(files["hop_one.toml"])
        self._hop_two = Prompt(files["hop_two.toml"], "style", "analysis")
        shipped = files["hop_two.toml"].parent == SHIPPED
        self._former_hop_two = Prompt(FORMER / "hop_two.toml", "style", "analysis") if shipped else self._hop_two
        self._styles = _strings(_read(files["styles.toml"]), STYLES, str(files["styles.toml"]))
        self._reply = Prompt(files["reply.toml"], "style", "analysis")
        self._tones = _strings(_read(files["tones.toml"]), TONES, str(files["tones.toml"]))
        self.examples = _examples(files["examples.toml"], STYLES)
        self.reply_examples = _examples(files["reply_examples.toml"], [REPLY])

    def former(self) -> Self:
        """Return the prompts that an older release would have used in place of these."""
        own = copy(self)
        own._hop_two = self._former_hop_two
        return own

    def analyse(self, dialogue: Dialogue) -> list[Message]:
        first = self.examples[0]
        return self._hop_one.messages(fields(dialogue), [(fields(first.dialogue), first.analysis)])

    def rewrite(
        self, dialogue: Dialogue, style: str, shots: bool, analysis: str | None, tone: str | None = None
    ) -> list[Message]:
        """Return the only prompt of a one-hop method or, given an analysis, hop two."""
        wanted = self._styles["sarcastic" if style == REPLY else style]
        wanted = f"{self._tones[tone]}, {wanted}" if tone else wanted

        def values(turns: Dialogue, notes: str) -> dict[str, str]:
            if style == REPLY:
                notes = "" if analysis is None else f"{notes}\n"
            return fields(turns) | {"style": wanted, "analysis": as_data(notes)}

        examples = self.reply_examples if style == REPLY else self.examples
        shown = [(values(own.dialogue, own.analysis), own.rewrites[style]) for own in examples if shots]
        prompt = self._reply if style == REPLY else self._one_hop if analysis is None else self._hop_two
        return prompt.messages(values(dialogue, analysis or ""), shown)


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(read_lines(path)))
    except tomllib.TOMLDecodeError as error:
        raise SarcasmError(f"{path} is not valid TOML: {error}. Compare it with the files in {SHIPPED}.") from None


def _strings(table: dict[str, Any], names: Sequence[str], where: str) -> dict[str, str]:
    if table.keys() != set(names) or not all(isinstance(value, str) for value in table.values()):
        raise SarcasmError(f"{where} has the wrong keys. Give it just these, each as text: {', '.join(names)}.")
    return table


def _examples(path: Path, styles: Sequence[str]) -> list[Example]:
    tables = _read(path).get("example")
    if not (isinstance(tables, list) and tables and all(isinstance(table, dict) for table in tables)):
        raise SarcasmError(f"{path} has no [[example]]. Give at least one.")
    examples = []
    for number, table in enumerate(tables, 1):
        where = f"example {number} in {path}"
        try:
            dialogue = tidied(parse(table.pop("turns", None)))
        except SarcasmError as error:
            raise SarcasmError(f"{where} is malformed: {error}.") from None
        texts = _strings(table, ("analysis", *styles), where)
        examples.append(Example(dialogue, texts.pop("analysis"), texts))
    return examples
