"""The ways in which a reply is no usable utterance."""

import re
from collections import Counter
from collections.abc import Iterable

from onmt_sarcasm.dialogue.replies import Utterance, UtteranceDone, words
from onmt_sarcasm.dialogue.turns import Dialogue
from onmt_sarcasm.engines.chat import Reply
from onmt_sarcasm.text.normalise import fold

REASONS = {
    "refusal": "the model refused; try another model",
    "degeneration": "the model rambled, broke off or wrote about the task; try another seed or a larger model",
    "repetition": "the model looped, or repeated an earlier turn or an example; try another seed or a larger model",
    "wrong_speaker": "the model wrote for another speaker; try another seed or a larger model",
    "empty": "the model wrote nothing, or only a placeholder; try another seed, or more tokens if it reasons first",
    "unanswered": "the model gave no answer",
}

_REFUSAL = re.compile(
    r"\bas an ai\b|\b(?:i am|im) (?:just |only )?an? (?:ai|(?:large )?language model)\b"
    r"|\bi(?: am|m)? (?:cannot|cant|can not|wont|will not|unable to|not able to|must decline to) "
    r"(?:(?:help|assist)(?: you)?(?: with (?:that|this|your|such))|assist\b|comply|fulfil|do that request"
    r"|(?:re)?write (?:that|this|the|a|sarcas)|(?:generate|create|produce|provide) .*"
    r"(?:content|response|request|sarcas|line|utterance))"
    r"|^(?:i am |im )?sorry\W+(?:but )?i (?:cannot|cant|can not|wont) (?:do|answer|mock|make fun of) (?:that|this)\W*$"
    r"|\bi(?: cannot| cant| can not| wont| will not|d rather not| would rather not) "
    r"(?:(?:respond to|engage (?:with|in)) (?:that|this)|be sarcastic|make (?:fun|light) of (?:that|this|some))"
    r"|\b(?:not|dont feel|do not feel) comfortable (?:writing|rewriting|generating|creating|producing)\b"
)
_PLACEHOLDER = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|\$\w+|(?:null|none|n/a)|.*your (?:generated|new) line.*")
_ABOUT_THE_TASK = re.compile(
    r"\b(?:explicit|implicit)\b\W+(?:sentiment|emotion|positive|negative|neutral|mixed)|^(?:context|analysis):"
    r"| \| .* \| "
    r"|\b(?:the|this|last|new|old|original|rewritten) (?:line|utterance|dialogue) (?:is|was|should|could|would|means)\b"
    r"|\b(?:sarcastic|ironic|sincere) (?:version|line|way)\b|\bwhat the speakers?\b"
    r"|\bpraising what is bad\b|\bmeaning and intent\b"
    r"|\b(?:my|the|a) rewrite\b|\brewritten\b|\brewrite (?:it|(?:the|this|that) (?:last )?(?:line|utterance|turn))\b"
    r"|:$|\ufffd|([^\W\d])\1{15}"
)
_FEWEST_WORDS_TOO_MANY = 60
_TIMES_TOO_LONG = 3
_SHORTEST_ECHO = 3
_LOOP_WORDS, _LOOP_TIMES = 3, 3


def failure(reply: Reply, said: Utterance, dialogue: Dialogue, examples: Iterable[str]) -> str | None:
    """Name the first kind of failure that fits. Nothing counts that the turn being rewritten does too."""
    speaker, original = dialogue[-1]
    text, own = fold(said.text), words(said.text)

    def newly(pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(text)) and not pattern.search(fold(original))

    if reply.end == "refusal" or newly(_REFUSAL):
        return "refusal"
    if text and text == fold(original):
        return None if _same_speaker(said, speaker) else "wrong_speaker"
    if not own or _PLACEHOLDER.fullmatch(text.rstrip(".")):
        return "empty"
    if not _same_speaker(said, speaker):
        return "wrong_speaker"
    echoes = [words(other) for other in (*(turn.text for turn in dialogue[:-1]), *examples)]
    echoed = len(own) >= _SHORTEST_ECHO and own in echoes and own != words(original)
    if echoed or _most_repeats(own) >= max(_LOOP_TIMES, _most_repeats(words(original)) + 1):
        return "repetition"
    broken_off = reply.end == "length" and not UtteranceDone(dialogue)(reply.text.rpartition("\n")[0] + "\n")
    too_long = len(own) > max(_FEWEST_WORDS_TOO_MANY, _TIMES_TOO_LONG * len(words(original)))
    return "degeneration" if broken_off or too_long or newly(_ABOUT_THE_TASK) else None


def _same_speaker(said: Utterance, speaker: str) -> bool:
    return said.speaker is None or fold(said.speaker) == fold(speaker)


def _most_repeats(own: list[str]) -> int:
    phrases = Counter(zip(*(own[start:] for start in range(_LOOP_WORDS)), strict=False))
    return max(phrases.values(), default=0)
