"""The `policy_gradient` task, which joins a recipe's rewards to the plugin's loss."""

from collections.abc import Callable
from typing import Any

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.opennmt.copy_model import CopyModel
from onmt_sarcasm.opennmt.data import Example, read_examples
from onmt_sarcasm.opennmt.losses import Loss
from onmt_sarcasm.opennmt.options import FIXED
from onmt_sarcasm.opennmt.policy_gradient import PolicyGradientLoss, PolicyOptions
from onmt_sarcasm.opennmt.recipe import Rule
from onmt_sarcasm.opennmt.tasks import LikelihoodTask
from onmt_sarcasm.rewards.registry import identify, load_rewards


class PolicyGradientTask(LikelihoodTask):
    honours = (*FIXED, "rewards", "samples", "baseline", "kl_weight", "likelihood_weight", "max_length")

    def rules(self) -> list[Rule]:
        opt = self.opt
        return [
            *super().rules(),
            (bool(opt.rewards), "policy_gradient needs at least one entry under rewards"),
            (bool(opt.train_from), "policy_gradient needs train_from, the model to start from"),
            (opt.reset_optim == "all", "policy_gradient needs reset_optim: all; it resumes by itself"),
            (opt.dropout == [0], "policy_gradient needs dropout: 0, to score the policy it samples"),
            (opt.baseline == "none" or opt.samples >= 2, "baseline leave_one_out needs at least 2 samples"),
        ]

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"rewards": identify(self.opt.rewards)}

    def train(self) -> None:
        self._rewards = load_rewards(self.opt.rewards)  # First, so that a bad one costs no old checkpoint.
        super().train()

    def examples(self) -> tuple[list[Example], list[Example]]:
        train_set, valid_set = read_examples(self.opt.data, labelled=False, paired=False)
        if self.opt.likelihood_weight and not any(example.target for example in train_set):
            raise SarcasmError("likelihood_weight needs targets. Give a training corpus a path_tgt, or set it to 0.")
        return train_set, valid_set

    def loss(self, model: CopyModel, steps_done: Callable[[], int], rebuild: Callable[[], Any]) -> Loss:
        opt = self.opt
        options = PolicyOptions(opt.samples, opt.baseline, opt.kl_weight, opt.likelihood_weight, opt.max_length)
        return PolicyGradientLoss(model, rebuild(), self._rewards, options)
