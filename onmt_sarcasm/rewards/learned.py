"""Rewards from a trained classifier: sarcasm, as in the paper, and fluency."""

from collections.abc import Sequence
from pathlib import Path

from onmt_sarcasm.opennmt.classifier import Classifier
from onmt_sarcasm.opennmt.storage import load_model
from onmt_sarcasm.rewards import Reward
from onmt_sarcasm.text.words import spell_out


def classifier(model: str) -> Reward:
    """The probability of class 1 under the classifier in the folder ``model``. An empty output gets 0."""
    loaded = load_model(Path(model), Classifier)

    def reward(inputs: Sequence[str], outputs: Sequence[str]) -> list[float]:
        predictions = loaded.predict(list(map(loaded.tokenizer.tokenize, outputs)), batch_size=64)
        return [probability if attention else 0.0 for probability, attention in predictions]

    return reward


def sarcasm(model: str, enough: float = 1.0) -> Reward:
    """As ``classifier``, on outputs spelt as its training data is. Otherwise a policy learns to say "im".

    It is capped at ``enough``. Past that, a policy gains only by the classifier's quirks, and pays in grammar.
    """
    score = classifier(model)

    def reward(inputs: Sequence[str], outputs: Sequence[str]) -> list[float]:
        return [min(own, enough) for own in score(inputs, [" ".join(spell_out(text.split())) for text in outputs])]

    return reward
