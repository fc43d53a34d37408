"""The `policy_gradient` task, which joins a recipe's rewards to the plugin's loss."""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.opennmt.data import Corpora, Example
from onmt_sarcasm.opennmt.losses import Loss
from onmt_sarcasm.opennmt.options import GENERAL, WRITING
from onmt_sarcasm.opennmt.policy_gradient import PolicyGradientLoss, PolicyOptions
from onmt_sarcasm.opennmt.rules import Rule
from onmt_sarcasm.opennmt.seq2seq import Seq2Seq
from onmt_sarcasm.opennmt.tasks import WritingTask
from onmt_sarcasm.rewards.registry import identify, load_rewards, trained_on


class PolicyGradientTask(WritingTask):
    honours = (*GENERAL, *WRITING)
    recorded = ("rewards", "samples", "baseline", "kl_weight", "likelihood_weight", "max_length")
    defaults: ClassVar = {"reset_optim": "all", "dropout": [0.0], "attention_dropout": [0.0]}

    def rules(self) -> Iterator[Rule]:
        opt = self.opt
        yield bool(trained_on(opt.rewards)), "policy_gradient needs at least one entry under rewards to train on"
        yield bool(opt.train_from), "policy_gradient needs train_from, the model to start from"
        yield opt.reset_optim == "all", "policy_gradient needs reset_optim: all; it resumes by itself"
        still = opt.dropout == opt.attention_dropout == [0]
        yield still, "policy_gradient needs dropout: 0 and attention_dropout: 0, to score the policy that it samples"
        yield opt.baseline == "none" or opt.samples >= 2, "baseline leave_one_out needs at least 2 samples"
        yield from super().rules()

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"rewards": identify(self.opt.rewards)}

    def train(self) -> None:
        self._rewards = load_rewards(self.opt.rewards)  # First, so that a bad one costs no old checkpoint.
        super().train()

    def examples(self, corpora: Corpora) -> tuple[list[Example], list[Example]]:
        train_set, valid_set = corpora.read(labelled=False, paired=False)
        if self.opt.likelihood_weight and not any(example.target for example in train_set):
            raise SarcasmError("likelihood_weight needs targets. Give a training corpus a path_tgt, or set it to 0.")
        if self.opt.valid_metrics and not any(example.target for example in valid_set):
            raise SarcasmError("valid_metrics needs targets. Give a validation corpus a path_tgt, or remove the key.")
        return train_set, valid_set

    def loss(self, model: Seq2Seq, steps_done: Callable[[], int], rebuild: Callable[[], Any]) -> Loss:
        opt = self.opt
        options = PolicyOptions(opt.samples, opt.baseline, opt.kl_weight, opt.likelihood_weight, opt.max_length)
        training = {name: self._rewards[name] for name in trained_on(opt.rewards)}
        return self.with_metrics(PolicyGradientLoss(model, rebuild(), training, options, self._rewards), model)
