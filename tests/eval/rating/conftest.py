"""Every rating in these tests is synthetic, and every study is marked so."""

import pytest

from eval.rating.cli import main
from eval.rating.study import Study
from onmt_sarcasm.io.files import write_lines

SOURCES = ["my bus is late", "it rained all day", "the café was shut"]
OUTPUTS = {
    "secret_one": ["I love a late bus", "Lovely weather, again", "Great, a shut café"],
    "secret_two": ["bus late the", "rain day all", "shut was café"],
}


@pytest.fixture
def create(tmp_path):
    """Return a function that runs `create`, and returns its exit status and the study's path."""

    def run(*flags, sources=SOURCES, outputs=OUTPUTS, name="study.db"):
        write_lines(tmp_path / "src.txt", sources)
        arguments = ["create", str(tmp_path / name), "--src", str(tmp_path / "src.txt"), "--synthetic"]
        for system, lines in outputs.items():
            write_lines(tmp_path / f"{system}.txt", lines)
            arguments += ["--hyp", f"{system}={tmp_path / system}.txt"]
        return main([*arguments, *map(str, flags)]), tmp_path / name

    return run


@pytest.fixture
def new_study(create):
    def make(*flags, **files):
        status, path = create(*flags, **files)
        assert status == 0
        return Study(path)

    return make
