import itertools
import json
import re
from pathlib import Path

import pytest
import torch
import yaml
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from onmt_sarcasm.opennmt.data import Example
from onmt_sarcasm.opennmt.policy_gradient import PolicyGradientLoss, PolicyOptions, collapse_warning, describe
from onmt_sarcasm.opennmt.vocab import BOS, EOS, PAD, UNK
from tests.opennmt.conftest import NETWORKS

SOURCE = ("a", "zebra")  # "zebra" is outside the vocabulary, so it can only be copied.
LENGTH = 2


def reward(inputs, outputs):
    return [2.0 * ("zebra" in output) + 0.5 * output.startswith("b") for output in outputs]


def gradient(model, loss):
    grads = torch.autograd.grad(loss, list(model.parameters()), allow_unused=True)
    return torch.cat([grad.flatten() for grad in grads if grad is not None])


def exact_gradient(model, reference, kl_weight):
    """Sum over every output of up to LENGTH words."""
    words = [UNK, BOS, *model.vocab.encode(["a", "b", "zebra"], ["zebra"])]
    outputs = [[EOS, PAD], *map(list, itertools.product(words, [*words, EOS]))]
    source = model.vocab.source([SOURCE] * len(outputs), model.device)
    ours, theirs = (m.log_probs(*m.encode(source), torch.tensor(outputs)).sum(1) for m in (model, reference))
    assert ours.exp().sum().item() == pytest.approx(1)
    rewards = torch.tensor(reward(None, [" ".join(model.vocab.decode(ids, ["zebra"])) for ids in outputs]))
    return gradient(model, -(ours.exp() * (rewards - kl_weight * (ours - theirs))).sum())


@pytest.mark.parametrize(
    ("baseline", "kl_weight", "network"),
    [
        ("none", 0, {}),
        ("leave_one_out", 0, {}),
        ("leave_one_out", 0.5, {}),
        ("leave_one_out", 0.5, {"kind": "plain", **NETWORKS["transformer"]}),
    ],
)
def test_the_sampled_gradient_is_the_exact_one(tiny_model, baseline, kl_weight, network):
    model, reference = tiny_model(words="ab", **network), tiny_model(words="ab", seed=1, **network)
    # Two samples for each input, so that a baseline that included its own sample would halve the gradient.
    options = PolicyOptions(samples=2, baseline=baseline, kl_weight=kl_weight, max_length=LENGTH)
    loss = PolicyGradientLoss(model, reference, {"toy": (1.0, reward)}, options)
    torch.manual_seed(0)
    sampled = gradient(model, loss([Example(SOURCE)] * 30_000).loss)
    exact = exact_gradient(model, reference, kl_weight)
    assert (sampled - exact).norm() < 0.05 * exact.norm()


def test_collapse_is_told_from_confidence():
    inputs = [word for word in "abcd" for _ in range(4)]
    assert "collapsing" in collapse_warning(describe(inputs, [f"i love it {word}" for word in inputs]), 4)
    assert collapse_warning(describe(inputs, [f"{word} {word}x {word}y" for word in inputs]), 4) is None


def test_the_manuals_own_reward_trains_a_model_and_draws_curves(workshop, monkeypatch):
    manual = Path("docs/extending.md").read_text()
    code, section = (re.search(rf"```{kind}\n(.*?)```", manual, re.DOTALL)[1] for kind in ("python", "yaml"))
    assert len(code.splitlines()) <= 20
    (workshop.folder / "my_rewards.py").write_text(code)
    monkeypatch.syspath_prepend(workshop.folder)
    curves = str(workshop.folder / "curves")
    settings = workshop.policy(**yaml.safe_load(section), tensorboard=True, tensorboard_log_dir=curves)
    settings |= {
        "baseline": "leave_one_out",
        "likelihood_weight": 0.01,
        "train_steps": 40,
        "report_every": 10,
    }
    assert workshop.train("tuned", **settings, valid_steps=40, save_checkpoint_steps=40) == 0

    events = EventAccumulator(curves).Reload()
    assert {f"train/{name}" for name in ("kl", "entropy", "length", "distinct")} <= set(events.Tags()["scalars"])
    first, *_, last = events.Scalars("train/reward/my_rewards:headline")
    assert last.value > first.value + 0.05


def greatness(inputs, outputs):
    return [output.startswith("so great") for output in outputs]


@pytest.mark.parametrize(
    "network",
    [
        *NETWORKS.values(),
        NETWORKS["transformer"] | {"copy_attn": True},
        {"input_feed": 0},
        {"encoder_type": "cnn", "decoder_type": "cnn"},
    ],
)
def test_it_raises_a_known_reward_from_a_stock_checkpoint(workshop, capsys, network):
    start = workshop.stock(**network, dropout=0.0)
    settings = {"train_from": str(start), "rewards": {f"{__name__}:greatness": 1}, "baseline": "leave_one_out"}
    settings |= dict.fromkeys(("src_vocab", "hidden_size", "word_vec_size")) | {"max_length": 6, "report_every": 5}
    steps = {"train_steps": 30, "valid_steps": 30, "save_checkpoint_steps": 30, "learning_rate": 0.01}
    assert workshop.train("tuned", model_task="policy_gradient", **settings, **steps) == 0
    first, *_, last = map(float, re.findall(r"Step .*?; reward ([\d.]+)", capsys.readouterr().err))
    assert last > max(0.85, first + 0.15)
    assert json.loads((workshop.folder / "tuned/config.json").read_text())["training"]["validation"]["reward"] == 1


def modesty(inputs, outputs):
    return [not great for great in greatness(inputs, outputs)]


def test_a_reward_that_only_validates_gives_no_gradient(workshop, capsys):
    rewards = {f"{__name__}:greatness": 1, f"{__name__}:modesty": {"weight": 3, "only_validates": True}}
    settings = {"train_from": str(workshop.stock(dropout=0.0)), "rewards": rewards, "baseline": "leave_one_out"}
    settings |= dict.fromkeys(("src_vocab", "hidden_size", "word_vec_size")) | {"max_length": 6, "report_every": 5}
    steps = {"train_steps": 30, "valid_steps": 30, "save_checkpoint_steps": 30, "learning_rate": 0.01}
    assert workshop.train("tuned", model_task="policy_gradient", **settings, **steps) == 0
    assert not re.search(r"Step .*modesty", capsys.readouterr().err)
    validation = json.loads((workshop.folder / "tuned/config.json").read_text())["training"]["validation"]
    assert [validation[f"reward/{name}"] for name in rewards] == [1, 0]
