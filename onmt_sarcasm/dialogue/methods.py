"""The four methods: one prompt or two hops, with examples or without."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from onmt_sarcasm.dialogue import replies
from onmt_sarcasm.dialogue.failures import REASONS, failure
from onmt_sarcasm.dialogue.prompting import Prompts
from onmt_sarcasm.dialogue.settings import REPLY, Settings
from onmt_sarcasm.dialogue.turns import Dialogue, Turn, next_speaker
from onmt_sarcasm.engines.chat import Backend, Call, Message, Reply

# The room kept for a reply, in tokens: for each turn's analysis, for the context, and for the utterance.
_TURN_TOKENS, _CONTEXT_TOKENS, _UTTERANCE_TOKENS = 48, 64, 128
_TOO_LONG = "the last turn alone is too long for the model's context; shorten it, or allow a longer context"


@dataclass(frozen=True)
class Job:
    """``dialogue`` is tidy, and its last turn is not blank. Hop one takes ``first_seed`` if there is one."""

    dialogue: Dialogue
    style: str
    method: str
    seed: int
    tone: str | None = None
    first_seed: int | None = None

    @property
    def frame(self) -> Dialogue:
        """The dialogue with the turn to be written last."""
        return (*self.dialogue, Turn(next_speaker(self.dialogue), "")) if self.style == REPLY else self.dialogue

    @property
    def two_hops(self) -> bool:
        return self.method.startswith("two-hop")

    @property
    def shots(self) -> bool:
        return self.method.endswith("few-shot")


@dataclass(frozen=True)
class Outcome:
    """With a ``failure``, ``text`` is empty. ``reply`` is the last reply as it came, and ``dropped`` counts turns."""

    text: str
    reply: Reply
    analysis: str | None = None
    failure: str | None = None
    dropped: int = 0

    @property
    def reason(self) -> str | None:
        if not self.reply.answered:
            return _TOO_LONG if self.reply.end == "too_long" else self.reply.text
        return self.failure and REASONS[self.failure]


class Methods:
    def __init__(self, backend: Backend, prompts: Prompts, settings: Settings, former: bool = False) -> None:
        self._backend, self._prompts, self._settings = backend, prompts, settings
        self._former = prompts.former() if former else None

    def run(self, jobs: Sequence[Job]) -> list[Outcome]:
        """Return one outcome for each job, from one sample. A dialogue loses its oldest turns until it fits."""
        outcomes: dict[int, Outcome] = {}
        kept = {place: self._turns_that_fit(job) for place, job in enumerate(jobs)}
        while kept:
            cut = [replace(jobs[place], dialogue=jobs[place].dialogue[-count:]) for place, count in kept.items()]
            for (place, count), outcome in zip(kept.items(), self._attempt(cut), strict=True):
                outcomes[place] = replace(outcome, dropped=len(jobs[place].dialogue) - count)
            # A server's context can be shorter than we were told.
            kept = {place: n // 2 for place, n in kept.items() if n > 1 and outcomes[place].reply.end == "too_long"}
        return [outcomes[place] for place in range(len(jobs))]

    def _turns_that_fit(self, job: Job) -> int:
        def overflows(count: int) -> bool:
            turns, limit = job.dialogue[-count:], self._settings.max_tokens
            notes = _CONTEXT_TOKENS + _TURN_TOKENS * count if job.two_hops else 0
            if notes > limit or (notes and self._backend.count(self._prompts.analyse(turns)) + notes > context):
                return True
            prompt = self._prompts.rewrite(turns, job.style, job.shots, "" if job.two_hops else None, job.tone)
            return self._backend.count(prompt) + notes + min(limit, _UTTERANCE_TOKENS) > context

        context = self._backend.context
        most = min(len(job.dialogue), context)
        return max(1, bisect_left(range(1, most + 1), True, key=overflows)) if overflows(most) else most

    def _attempt(self, jobs: Sequence[Job]) -> list[Outcome]:
        firsts = {
            place: self._call(
                self._prompts.analyse(job.dialogue),
                job.seed if job.first_seed is None else job.first_seed,
                replies.AnalysisDone(job.dialogue),
            )
            for place, job in enumerate(jobs)
            if job.two_hops
        }
        answers = self._ask(firsts, "hop one")
        notes = {place: replies.analysis(reply.text) for place, reply in answers.items() if reply.answered}
        seconds = {
            place: self._second(job, notes.get(place))
            for place, job in enumerate(jobs)
            if not job.two_hops or (notes.get(place) and answers[place].end != "refusal")
        }
        answers |= self._ask(seconds, "rewriting")
        return [self._outcome(job, answers[place], notes.get(place)) for place, job in enumerate(jobs)]

    def _second(self, job: Job, notes: str | None) -> Call:
        """With ``former``, a reply that an older release paid for is not paid for again."""

        def call(prompts: Prompts) -> Call:
            messages = prompts.rewrite(job.dialogue, job.style, job.shots, notes, job.tone)
            return self._call(messages, job.seed, replies.UtteranceDone(job.frame))

        if self._former and self._backend.is_stored(old := call(self._former)):
            return old
        return call(self._prompts)

    def _call(self, messages: list[Message], seed: int, done: Callable[[str], bool]) -> Call:
        room = self._backend.context - self._backend.count(messages)
        return Call(messages, self._settings.temperature, min(self._settings.max_tokens, room), seed, done)

    def _ask(self, calls: dict[int, Call], label: str) -> dict[int, Reply]:
        fitting = {place: call for place, call in calls.items() if call.max_tokens > 0}
        answers = dict(zip(fitting, self._backend.ask(list(fitting.values()), label), strict=True))
        return {place: answers.get(place, Reply("", "too_long")) for place in calls}

    def _outcome(self, job: Job, reply: Reply, analysis: str | None) -> Outcome:
        if not reply.answered:
            return Outcome("", reply, analysis, "empty" if reply.end == "empty" else "unanswered")
        said = replies.utterance(reply.text, job.frame)
        shown = self._prompts.reply_examples if job.style == REPLY else self._prompts.examples
        examples = [text for example in shown for text in example.rewrites.values()]
        kind = failure(reply, said, job.frame, examples)
        return Outcome("" if kind else said.text, reply, analysis, kind)
