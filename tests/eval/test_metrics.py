import numpy as np
import pytest
from pycocoevalcap.bleu.bleu import Bleu

from eval.metrics import overlap
from eval.metrics.surface import distinct, surface_measures
from eval.resampling import interval, mean_of, p_value
from eval.testsets import benchmark, sign
from onmt_sarcasm.training.corpora import datasets

# BLEU-2, METEOR and ROUGE-L of the published outputs, by the COCO scorers on the lines as they stand.
RESCORED = {
    "sarcasmbot": (0.000, 0.012, 0.011),
    "unmt": (0.172, 0.159, 0.335),
    "monoses": (0.127, 0.137, 0.250),
    "cross_alignment": (0.018, 0.040, 0.115),
    "flip": (0.184, 0.174, 0.344),
    "sg_normal": (0.093, 0.130, 0.248),
    "sg_rl": (0.099, 0.133, 0.254),
    "all_normal": (0.130, 0.138, 0.232),
    "all_rl": (0.120, 0.137, 0.232),
}
OUTPUTS = ["i love the late bus", "what a great day to be stuck", "", "so much fun"]
REFERENCES = [
    ["i love it when the bus is late", "love the late bus"],
    ["what a day to be stuck"],
    ["yay"],
    ["so much fun"],
]


def for_coco(rows):
    return dict(enumerate(rows))


@pytest.mark.parametrize("name", RESCORED)
def test_the_published_outputs_score_as_in_the_paper(java, name):
    found = overlap.overlap_measures(datasets.lines(f"published.{name}"), benchmark().references)
    assert [found[m].value() for m in ("bleu2", "meteor", "rouge_l")] == pytest.approx(RESCORED[name], abs=0.002)


def test_summed_statistics_give_the_coco_scorers_own_figures(java):
    references, outputs = for_coco(REFERENCES), for_coco([output] for output in OUTPUTS)
    found = overlap.overlap_measures(OUTPUTS, REFERENCES)
    assert [found[f"bleu{n}"].value() for n in range(1, 5)] == pytest.approx(
        Bleu(4).compute_score(references, outputs)[0]
    )
    assert found["meteor"].value() == pytest.approx(overlap._meteor().compute_score(references, outputs)[0])


def test_meteors_field_separator_stays_text(java):
    assert overlap.meteor(["late ||| bus"], [["late ||| bus"]]).value() == pytest.approx(1)


def test_the_references_wrap_and_stock_phrase_rates():
    test = benchmark()
    found = {name: measure.value() for name, measure in surface_measures(test.sources, test.first_references).items()}
    assert found["wl"] == pytest.approx(67, abs=1)
    assert (found["wrap_rate"], found["stock_phrase_rate"]) == pytest.approx((0.11, 0.18), abs=0.01)


def test_copying_ignores_case_and_distinct_counts_repeats():
    assert surface_measures(["The bus.", "rain", ""], ["the BUS", "sun", ""])["copy_rate"].value() == pytest.approx(
        1 / 3
    )
    assert distinct(["a b", "a c"]) == {"distinct1": 0.75, "distinct2": 1, "distinct3": 0}


def test_sign_has_no_identical_pair():
    test = sign()
    assert len(test.sources) > len(set(test.first_references)) > 200
    assert all(source != reference for source, reference in zip(test.sources, test.first_references, strict=True))


def test_an_interval_is_as_wide_as_theory_says_and_repeats_do_not_narrow_it():
    values = np.random.default_rng(0).normal(size=400)
    low, high = interval(mean_of(values).draws(range(400)))
    assert high - low == pytest.approx(2 * 1.96 / 20, rel=0.12)
    assert interval(mean_of(values.repeat(5)).draws(np.arange(400).repeat(5))) == pytest.approx([low, high])


def test_the_paired_test_sees_a_small_steady_gain_and_not_noise():
    random = np.random.default_rng(0)
    base, noise = random.normal(size=200), random.normal(size=200) / 10

    def p(other):
        return p_value(other.mean() - base.mean(), mean_of(other).draws(range(200)) - mean_of(base).draws(range(200)))

    assert p(base + noise + 0.05) < 0.01
    assert p(base + noise - noise.mean() + 0.001) > 0.5
    assert p(base) == 1
