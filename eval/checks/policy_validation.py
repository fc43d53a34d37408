"""Likelihood against the policy-gradient recipe on validation data, which is where recipes are chosen."""

from eval.checks import Setting
from eval.checks.policy import comparison
from eval.tables.results import Grid
from eval.testsets import DATA, distinct_pairs
from onmt_sarcasm.io.files import read_utf8_lines

_LONGEST = 12


def check(setting: Setting) -> list[Grid]:
    short = {tweet: literal for tweet, literal in distinct_pairs("valid") if len(literal.split()) <= _LONGEST}
    sources = [*read_utf8_lines(DATA / "complaints_valid.txt"), *short.values()][: setting.limit]
    return comparison(setting, sources, f"{len(sources)} validation sentences", every_method=False)
