"""Fine-tuning the sarcasm judge on tweets, their literal readings, sincere praise and everyday prose."""

import random
from collections.abc import Sequence

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from eval.judges.encoder import Encoder
from eval.judges.pretrained import batches, plain
from eval.training.corruptions import shuffled
from eval.training.data import SENTENCES, Public, is_apart, some, triples, within
from onmt_sarcasm.io.files import read_utf8_lines
from onmt_sarcasm.progress import progress

Example = tuple[str, bool]

# Each pass's number of unpaired sarcastic tweets, whose labels are the noisiest, and its learning rate.
PASSES = ((1500, 1e-3), (400, 5e-4))
BATCH = 24
WARM_UP = 0.06
SMOOTHING = 0.03


def tweet_examples(data: Public, rng: random.Random, unpaired: int) -> list[Example]:
    """Draw all paired sarcasm, ``unpaired`` other sarcastic tweets, and negatives of every kind."""
    sarcastic = [*data.readings, *some(data.sarcastic, unpaired, rng)]
    sincere = [
        *(text for literals in data.readings.values() for text in some(literals, 1 + rng.randrange(2), rng)),
        *some(data.sincere, unpaired // 2, rng),
        *some(within(data.positive, "train"), 1000, rng),
        *some(within(data.negative, "train"), 400, rng),
        *(shuffled(text, rng) for text in some([text for text in sarcastic if text.count(" ") > 3], 350, rng)),
    ]
    return [(text, True) for text in sarcastic] + [(text, False) for text in sincere]


def prose_examples(rng: random.Random) -> list[Example]:
    """Draw everyday sentences, in which the same cheerful words are sincere or not by what they are about."""
    rows = triples("train")
    frames, good = (read_utf8_lines(SENTENCES / f"{name}.txt") for name in ("frames", "good_events"))
    events = [(complaint, True) for complaint, _, _ in rows] + [(event, False) for event in good * 4]
    framed = [(plain(rng.choice(frames).format(event)), label) for event, label in events]
    written = [example for row in rows for example in zip(row, (False, True, False), strict=True)]
    return written + [(row[1], True) for row in rows] + [pair for pair in framed if is_apart(pair[0])]


def train(encoder: Encoder, data: Public, rng: random.Random) -> None:
    for unpaired, rate in PASSES:
        train_pass(encoder, tweet_examples(data, rng, unpaired) + prose_examples(rng), rate, rng)


def train_pass(encoder: Encoder, examples: Sequence[Example], rate: float, rng: random.Random) -> None:
    """Learn from each example once, at a rate that warms up to ``rate`` and falls to nothing."""
    examples = rng.sample(list(examples), len(examples))
    targets = torch.tensor([1 - SMOOTHING if label else SMOOTHING for _, label in examples])
    steps = list(batches(encoder.tokenizer, [text for text, _ in examples], BATCH))
    rng.shuffle(steps)
    weights = list(encoder.trained().values())
    optimiser = torch.optim.AdamW(weights, lr=rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * len(steps)), 1 - step / len(steps))
    )
    for rows, batch in progress(steps, "sarcasm judge"):
        logits = encoder.sarcasm(encoder.lower(batch), batch)
        binary_cross_entropy_with_logits(logits, targets[rows]).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
