import pytest

from tests.web.serving import running

TOYS = ["staged", "both", "counting", "broken", "slow", "loading"]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    package = site / "toys-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: toys\nVersion: 1\n")
    points = [f"{name} = tests.web.toy_systems:{name.capitalize()}" for name in TOYS]
    (package / "entry_points.txt").write_text("\n".join(["[onmt_sarcasm.systems]", *points]))
    with running("-m", "onmt_sarcasm", "serve", "--port", 0, path=[site]) as started:
        yield started
