"""Answering chat calls with a converted model, in batches that waste little."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from onmt_sarcasm.engines.local.language_model import LanguageModel
from onmt_sarcasm.engines.local.replying import TOP_K, Replying

# The keys and values of this many tokens take 2.4 GB in a 1.7B model.
_TOKENS_A_BATCH = 6000
_ROWS_A_BATCH = 16
# A batch reads what each prompt has beyond the shortest one a token at a time, which is slower.
_SPREAD = 32


def write(model: LanguageModel, replies: Sequence[Replying]) -> Iterator[int]:
    """Finish the replies, and yield the position of each. A start that recurs is read once, ever."""
    alike = defaultdict(list)
    for place, own in sorted(enumerate(replies), key=lambda item: len(item[1].prompt)):
        alike[own.call.temperature, own.call.seed, tuple(own.prompt[: own.recurring])].append(place)
    for places in alike.values():
        while places:
            longest = len(replies[places[0]].prompt) + _SPREAD
            near = sum(len(replies[place].prompt) <= longest for place in places)
            size = max(1, min(near, _ROWS_A_BATCH, _TOKENS_A_BATCH // longest))
            batch, places = places[:size], places[size:]
            _generate(model, [replies[place] for place in batch])
            yield from batch


def _generate(model: LanguageModel, replies: Sequence[Replying]) -> None:
    first = replies[0]
    shared = first.prompt[: min(first.recurring, len(first.prompt) - 2)]
    model.write(
        shared,
        [own.prompt[len(shared) :] for own in replies],
        ends=first.ends,
        limit=max(own.limit for own in replies),
        temperature=first.call.temperature,
        top_k=TOP_K,
        seed=first.call.seed,
        keep_shared=True,
        done=lambda row, tokens: replies[row].add(tokens[-1]),
    )
