"""What policy gradient adds: likelihood, equation 4 alone, our recipe and reranking, by reward and by judge."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import torch

from eval.checks import Setting, percent
from eval.metrics.overlap import overlap_measures
from eval.metrics.surface import commonest_added
from eval.scoring import Scores, score
from eval.tables.results import Grid
from eval.testsets import benchmark
from onmt_sarcasm.io import checkout
from onmt_sarcasm.opennmt.decoding import sample
from onmt_sarcasm.opennmt.fast.choosing import load_seq2seq
from onmt_sarcasm.opennmt.policy_gradient import weigh
from onmt_sarcasm.pipeline.stages import Incongruity, Writer, direct, keyword_rule
from onmt_sarcasm.rewards.learned import sarcasm
from onmt_sarcasm.rewards.registry import load_rewards
from onmt_sarcasm.rewards.task import PolicyGradientTask
from onmt_sarcasm.text.normalise import normalise
from onmt_sarcasm.training.corpora import datasets

K = 16
METHODS = {
    "likelihood": "synthesizer",
    "equation 4": "synthesizer_rl_paper",
    "our recipe": "synthesizer_rl",
}
_REWARDS = ("reward_paper", "reward")
_JUDGED = ("sendable", "sarcasm", "meaning", "fluency", "joint")


def _decode(setting: Setting, name: str, keywords: Sequence[str]) -> list[str]:
    found = Writer(setting.model / name)([line.split() for line in keywords])
    return [" ".join(best[0]) if best else "" for best in found]


@torch.no_grad()
def _best_of_k(setting: Setting, keywords: Sequence[str]) -> list[str]:
    """Draw K outputs from the likelihood model, and keep the one that our recipe's rewards like best."""
    argv = [
        "-config",
        str(checkout.RECIPES / "synthesizer_rl.yaml"),
        "-profile",
        setting.profile,
        "-build_dir",
        str(setting.build),
    ]
    opt = PolicyGradientTask(argv).opt
    model = load_seq2seq(setting.model / "synthesizer")
    source = model.vocab.source([line.split() for line in keywords], model.device)
    owners = torch.arange(len(keywords)).repeat_interleave(K)
    torch.manual_seed(opt.seed)
    memory, state = model.encode(source)
    drawn = sample(model, memory.select(owners), state.select(owners), opt.max_length).tolist()
    outputs = [" ".join(model.vocab.decode(ids, source.unknown[i // K])) for i, ids in enumerate(drawn)]
    rewards, _ = weigh(load_rewards(opt.rewards), [keywords[i] for i in owners.tolist()], outputs)
    return [outputs[row * K + best] for row, best in enumerate(rewards.view(-1, K).argmax(1).tolist())]


def _keywords(setting: Setting, sources: Sequence[str]) -> dict[str, list[str]]:
    words = [normalise(source, keep_numbers=True).split() for source in sources]
    routes = {"SG": direct(words, keyword_rule(setting.model)), "ALL": Incongruity(setting.model)(words)}
    return {route: [stages.keywords for stages in found] for route, found in routes.items()}


def _gain(scores: Scores, base: Scores, name: str) -> str:
    test = scores.against(base)[name]
    return "" if scores is base else f"{100 * test['difference']:+.1f} ({test['p']:.3f})"


def comparison(setting: Setting, sources: Sequence[str], title: str, every_method: bool = True) -> list[Grid]:
    rewards = [sarcasm(str(setting.model / name)) for name in _REWARDS]
    rows, examples = [], []
    for route, keywords in _keywords(setting, sources).items():
        names = METHODS if every_method else ("likelihood", "our recipe")
        outputs = {method: _decode(setting, METHODS[method], keywords) for method in names}
        if every_method:
            outputs[f"best of {K}"] = _best_of_k(setting, keywords)
        scores = {method: score(sources, texts) for method, texts in outputs.items()}
        for method, texts in outputs.items():
            phrase, count = next(iter(commonest_added(sources, texts)), ((), 0))
            cells = [f"{100 * fmean(reward(keywords, texts)):.1f}" for reward in rewards]
            cells += [f"{100 * scores[method][name]:.1f}" for name in _JUDGED]
            cells += [_gain(scores[method], scores["likelihood"], name) for name in ("sarcasm", "joint")]
            rows.append([route, method, *cells, f"{' '.join(phrase)}, {percent(count / len(texts))}"])
            examples += [[route, method, *pair] for pair in zip(sources[:3], texts, strict=False)]
    header = [
        "input",
        "method",
        *_REWARDS,
        *_JUDGED,
        "sarcasm gain (p)",
        "joint gain (p)",
        "commonest added phrase",
    ]
    return [
        Grid(f"Policy gradient on {title}, in percent", header, rows),
        Grid("The first outputs of each", ["input", "method", "text", "output"], examples),
    ]


def _published_inputs(setting: Setting) -> Grid:
    references = benchmark().first(setting.limit).references or []
    rows = []
    for route in ("sg", "all"):
        lines = datasets.lines(f"published.input.{route}")[: setting.limit]
        keywords = [normalise(line, keep_numbers=True) for line in lines]
        for kind, name in (("normal", "synthesizer"), ("rl", "synthesizer_rl")):
            theirs = datasets.lines(f"published.{route}_{kind}")[: setting.limit]
            for author, outputs in (("ours", _decode(setting, name, keywords)), ("theirs", theirs)):
                measures = overlap_measures(outputs, references)
                found = (measures[metric] for metric in ("bleu2", "meteor", "rouge_l"))
                rows.append([f"{route}_{kind}", author, *(f"{m.value():.3f}" if m else "no Java" for m in found)])
    title = "Synthesizers on the authors' published input files"
    return Grid(title, ["system", "synthesizer", "BLEU-2", "METEOR", "ROUGE-L"], rows)


def check(setting: Setting) -> Iterator[Grid]:
    yield from comparison(setting, benchmark().first(setting.limit).sources, "the benchmark")
    yield _published_inputs(setting)
