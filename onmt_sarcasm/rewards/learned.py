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


def sarcasm(model: str) -> Reward:
    """As ``classifier``, on outputs spelt as its training data is. Otherwise a policy learns to say "im"."""
    score = classifier(model)
    return lambda inputs, outputs: score(inputs, [" ".join(spell_out(output.split())) for output in outputs])
