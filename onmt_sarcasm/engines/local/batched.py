"""Answering chat calls with a converted model, in batches that waste little."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from onmt_sarcasm.engines.local.language_model import LanguageModel
from onmt_sarcasm.engines.local.replying import TOP_K, Replying

# The keys and values of this many tokens take 1.3 GB in a 1.7B model. A larger batch is slower on a CPU.
_TOKENS_A_BATCH = 3200
_ROWS_A_BATCH = 16
# A batch reads what each prompt has beyond the shortest one a token at a time, which is slower.
_SPREAD = 32


def write(model: LanguageModel, replies: Sequence[Replying]) -> Iterator[int]:
    """Finish the replies, and yield the position of each. A start that recurs is read once, ever."""
    samples, alike = defaultdict(list), defaultdict(list)
    for place, own in sorted(enumerate(replies), key=lambda item: len(item[1].prompt)):
        samples[tuple(own.prompt), own.call.temperature or -1 - place].append(place)
    for places in samples.values():
        own = replies[places[0]]
        alike[own.call.temperature, own.call.seed, len(places), tuple(own.prompt[: own.recurring])].append(places)
    for (_, _, copies, _), prompts in alike.items():
        while prompts:
            longest = len(replies[prompts[0][0]].prompt) + _SPREAD
            near = sum(len(replies[places[0]].prompt) <= longest for places in prompts)
            size = max(1, min(near, min(_ROWS_A_BATCH, _TOKENS_A_BATCH // longest) // copies))
            batch, prompts = list(chain(*prompts[:size])), prompts[size:]
            _generate(model, [replies[place] for place in batch], copies)
            yield from batch


def _generate(model: LanguageModel, replies: Sequence[Replying], copies: int) -> None:
    """Each run of ``copies`` replies has one prompt."""
    first = replies[0]
    shared = first.prompt[: min(first.recurring, len(first.prompt) - 2)]
    model.write(
        shared,
        [own.prompt[len(shared) :] for own in replies[::copies]],
        ends=first.ends,
        limit=max(own.limit for own in replies),
        temperature=first.call.temperature,
        top_k=TOP_K,
        seed=first.call.seed,
        keep_shared=True,
        copies=copies,
        done=lambda row, tokens: replies[row].add(tokens[-1]),
    )
