"""The two plain installs, each in a new environment and run from another folder."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from onmt_sarcasm.dialogue.prompting import SHIPPED

ROOT_FILES = ("pyproject.toml", "setup.py", "README.md", "LICENSE")


@pytest.fixture(scope="module")
def wheel(pytestconfig, tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    shutil.copytree(pytestconfig.rootpath / "onmt_sarcasm", folder / "onmt_sarcasm")
    for name in ROOT_FILES:
        shutil.copy(pytestconfig.rootpath / name, folder)
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", folder], check=True)
    return next(folder.glob("dist/*.whl"))


def test_the_wheel_is_small_typed_and_holds_only_the_default_weights(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert wheel.stat().st_size < 100e6
    assert {"onmt_sarcasm/py.typed", "onmt_sarcasm/weights/rewriter/decoder.onnx"} <= set(names)
    assert {f"onmt_sarcasm/dialogue/prompts/{path.name}" for path in SHIPPED.iterdir()} <= set(names)
    assert not [name for name in names if "weights/paper" in name or not name.startswith("onmt_sarcasm")]


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_a_plain_install_generates_with_nothing_else(route, wheel, pytestconfig, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    scripts = tmp_path / "env" / "bin"
    package = wheel if route == "wheel" else f"git+{pytestconfig.rootpath.as_uri()}"
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python", "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, "--only-binary", ":all:", package], check=True)

    def run(*arguments):
        # No Java, no compiler and no model cache can be found from here.
        bare = {"PATH": str(scripts), "HOME": str(tmp_path), "LANG": os.environ.get("LANG", "C")}
        return subprocess.run(
            [scripts / "onmt-sarcasm", *arguments], cwd=tmp_path, env=bare, capture_output=True, text=True
        )

    done = run("generate", "My train was cancelled again", "Mon train est encore annulé")
    assert done.returncode == 0, done.stderr
    assert "train" in done.stdout.splitlines()[0]
    assert "cancelled again\n" not in done.stdout
    assert "English" in done.stderr
    listed = {line.split()[0]: "make setup" not in line for line in run("systems").stdout.splitlines()}
    assert [name for name, ready in listed.items() if ready] == ["rewriter"]
    assert "make setup" in run("generate", "--system", "all_rl", "late").stderr
    assert "make setup" in run("train").stderr
    (tmp_path / "in.jsonl").write_text('{"turns": [{"speaker": "A", "text": "late"}]}')
    assert "[dialogue]" in run("dialogue", "in.jsonl").stderr
    assert "[dialogue]" in run("generate", "--system", "two_hop", "late").stderr
    assert "[large]" in run("generate", "--system", "rewriter_large", "late").stderr
    assert "[web]" in run("serve").stderr
