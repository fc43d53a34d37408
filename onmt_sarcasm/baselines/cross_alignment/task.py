"""The `cross_alignment` task: reconstruction, and a game in which transferred sentences must pass for real ones."""

from collections.abc import Sequence
from typing import ClassVar

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.func import functional_call

from onmt_sarcasm.baselines.cross_alignment.model import CrossAlignedModel
from onmt_sarcasm.baselines.transfer.loss import StyleLoss, count_words
from onmt_sarcasm.baselines.transfer.model import STYLES
from onmt_sarcasm.baselines.transfer.task import StyleTask
from onmt_sarcasm.opennmt.data import Example
from onmt_sarcasm.opennmt.losses import Outcome
from onmt_sarcasm.opennmt.options import Option

# A discriminator that guesses has a loss of 2 ln 2 = 1.39. The auto-encoder heeds them only while both are below this.
_COMPETENT = 1.2


class CrossAlignmentLoss(StyleLoss):
    """One sum trains both sides: each side's term is computed with the other side held still."""

    model: CrossAlignedModel

    def __call__(self, batch: Sequence[Example]) -> Outcome:
        model, groups = self.model, self.by_style(batch)
        contents = {style: model.content(own, style) for style, own in groups.items()}
        totals, real = [], {}
        for style, own in groups.items():
            first = model.styled(contents[style], style)
            total, outputs = model.teach(own, (first,), style)
            totals.append(total)
            real[style] = torch.cat([first.unsqueeze(1), outputs], 1)
        total = torch.stack(totals).sum()
        loss, figures = total / len(batch), {"reconstruction": total.item() / count_words(*groups.values())}
        if not self.warm or len(groups) < len(STYLES):
            return Outcome(loss, figures)

        # A sentence has a state for each word, one for its end, and the first.
        lengths = {style: torch.tensor([len(ids) + 2 for ids in own]).to(loss.device) for style, own in groups.items()}
        fake = self._transfer(contents, max(states.size(1) for states in real.values()))
        games = [self._play(s, real[s], lengths[s], fake[1 - s], lengths[1 - s]) for s in STYLES]
        telling, fooling = (torch.stack(side) for side in zip(*games, strict=True))
        heeded = bool((telling < _COMPETENT).all())
        figures |= {"discriminators": telling.mean().item(), "adversarial": fooling.mean().item(), "heeded": heeded}
        loss = loss + telling.sum()
        return Outcome(loss + self.opt.adversarial_weight * fooling.sum() if heeded else loss, figures)

    def _transfer(self, contents: dict[int, Tensor], length: int) -> Sequence[Tensor]:
        """Return, for each style's sentences, the decoder's states as it writes them in the other."""
        first = torch.cat([self.model.styled(contents[style], 1 - style) for style in STYLES])
        states = torch.cat([first.unsqueeze(1), self.model.soft_sample(first, length - 1, self.opt.temperature)], 1)
        return states.split([len(contents[style]) for style in STYLES])

    def _play(
        self, style: int, real: Tensor, real_lengths: Tensor, fake: Tensor, fake_lengths: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the loss of this style's discriminator, and the auto-encoder's for failing to fool it."""
        judge = self.model.discriminators[style]
        telling = F.softplus(-judge(real.detach(), real_lengths)).mean()
        telling = telling + F.softplus(judge(fake.detach(), fake_lengths)).mean()
        still = {name: parameter.detach() for name, parameter in judge.named_parameters()}
        return telling, F.softplus(-functional_call(judge, still, (fake, fake_lengths))).mean()


class CrossAlignmentTask(StyleTask):
    options: ClassVar = {
        "autoencoder_steps": Option(0, "steps of reconstruction alone, before the discriminators join it."),
        "style_size": Option(200, "how much of hidden_size holds the style. The rest holds the content.", least=1),
        "filters": Option(128, "a discriminator's filters of each width.", least=1),
        "adversarial_weight": Option(1.0, "weight of fooling the discriminators, against reconstruction."),
        "temperature": Option(0.1, "temperature of the softmax that stands in for a sampled word.", least=0.001),
    }
    architecture = ("hidden_size", "word_vec_size", "style_size", "filters", "share_embeddings", "max_length")
    model = CrossAlignedModel
    loss_class = CrossAlignmentLoss
