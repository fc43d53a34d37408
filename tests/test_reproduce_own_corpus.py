from itertools import product

from onmt_sarcasm import load

THINGS = ["kettle", "ladder", "tractor", "lantern", "teapot", "wheelbarrow"]
PLACES = ["barn", "attic", "cellar", "porch", "shed"]
FRAMES = {
    "P": "The {} in the {} is splendid.",
    "N": "The {} in the {} is wretched.",
    "S": "I love fixing the {} in the {}!",
}


def test_a_toy_corpus_of_ones_own_leaves_a_model_that_loads(make, tmp_path):
    for name, frame in FRAMES.items():
        lines = (frame.format(*pair) + "\r\n" for pair in product(THINGS, PLACES))
        (tmp_path / f"my {name}.txt").write_text("".join(lines), encoding="utf-16")
    own = [f"{name}={tmp_path}/my {name}.txt" for name in FRAMES]
    rows = (
        f"{label},{FRAMES[name].format(*pair)}\n" for label, name in enumerate("NS") for pair in product(THINGS, PLACES)
    )
    (tmp_path / "labelled.csv").write_text("label,comment\n" + "".join(rows))
    own[-1:] = [f"S={tmp_path}/labelled.csv", "COLUMN=comment", "S_LABEL=label=1"]
    make("reproduce", "PROFILE=smoke", f"BUILD={tmp_path}/build", *own)

    model = tmp_path / "build/smoke/model"
    assert "wheelbarrow" in (model / "synthesizer_rl/vocab.txt").read_text().split()
    result, weak = load("all_rl", model=model).generate(["The kettle needs fixing", "The kettle is broken"])
    assert result.status == weak.status == "ok"
    assert "fixing the kettle" in result.trace["situation"]
    assert weak.trace["situation"] is None
