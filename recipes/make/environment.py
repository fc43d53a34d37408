"""`make setup`: build the checkout's virtual environment. Runs as a script, on the standard library alone."""

import platform
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

# OpenNMT's tokenizer, pyonmttok, has wheels for no later Python, and no source release.
PYTHONS = ((3, 11), (3, 12))
CPU_WHEELS = "https://download.pytorch.org/whl/cpu"
_IS_SUPPORTED = f"import sys; sys.exit(sys.version_info[:2] not in {PYTHONS})"
_NETWORK = "Check the network, then run `make setup` again."


def _run(what: str, command: "list[str]", cure: str) -> None:
    print(f"setup: {what}", flush=True)
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout}error: {what} failed. {cure}")


def _runs(python: str, code: str) -> bool:
    try:
        return subprocess.run([python, "-c", code], capture_output=True).returncode == 0
    except OSError:
        return False


def _torch_is_for(python: str, device: str) -> bool:
    return _runs(python, f"import sys, torch; sys.exit({device == 'cuda'} and torch.version.cuda is None)")


def _another_python() -> str:
    names = [f"python{major}.{minor}" for major, minor in PYTHONS]
    for found in map(shutil.which, names):
        if found and _runs(found, _IS_SUPPORTED):
            return found
    sys.exit(
        f"error: this is Python {platform.python_version()}, and the checkout's packages need {' or '.join(names)}. "
        "Install one, and name it if it is not on your PATH: make setup PYTHON=/path/to/python3.11"
    )


def main(folder: Path, device: str) -> None:
    if sys.version_info[:2] not in PYTHONS:
        other = _another_python()
        print(f"setup: the locked packages have no wheels for Python {platform.python_version()}, so using {other}")
        sys.exit(subprocess.run([other, "-I", __file__, str(folder), device]).returncode)
    python = str(folder / "bin" / "python")
    if not (folder / "bin" / "pip").exists() or not _runs(python, _IS_SUPPORTED):
        if find_spec("ensurepip") is None:
            sys.exit("error: this Python cannot make virtual environments. Install the package python3-venv.")
        stale = ["--clear"] * (folder / "pyvenv.cfg").exists()
        _run("making the environment", [sys.executable, "-m", "venv", *stale, str(folder)], "Check the free space.")
    pip = [python, "-m", "pip", "install", "--quiet", "--no-compile", "--disable-pip-version-check"]

    # Torch comes with its dependencies, which differ by platform and device. On Linux, PyPI's build brings
    # gigabytes of CUDA libraries, so the makers' CPU build is offered beside it.
    torch = next(line for line in Path("requirements.lock").read_text().split() if line.startswith("torch=="))
    if not _torch_is_for(python, device):
        subprocess.run([python, "-m", "pip", "uninstall", "--quiet", "--yes", "torch"], capture_output=True)
    offered = ["--extra-index-url", CPU_WHEELS, "--retries", "1"] if (device, sys.platform) == ("cpu", "linux") else []
    _run("installing torch (the first set-up takes a few minutes)", [*pip, *offered, torch], _NETWORK)
    if not _torch_is_for(python, device):
        sys.exit(f"error: the torch that pip found does not run on {device}. See pytorch.org for a build that does.")
    if device == "cuda":
        cure = "Update the driver (`nvidia-smi` shows it), install a torch that suits it, or drop DEVICE=cuda."
        product = "import torch; square = torch.ones(9, 9, device='cuda'); (square @ square).cpu()"
        _run("trying the GPU", [python, "-c", product], cure)

    compiler = "" if shutil.which("cc") else "Install a C compiler (build-essential, or Xcode's tools). "
    _run(
        "installing the locked packages (a minute or two)",
        [*pip, "--no-deps", "-r", "requirements.lock"],
        compiler + _NETWORK,
    )
    # Ours goes last, since OpenNMT-py installs an onmt_train too and the last install wins.
    ours = ["--no-deps", "--no-build-isolation", "--force-reinstall", "--editable", "."]
    _run("installing onmt-sarcasm", [*pip, *ours], f"Delete {folder}, then run `make setup` again.")
    if "onmt_sarcasm" not in (folder / "bin" / "onmt_train").read_text():
        sys.exit(f"error: {folder}/bin/onmt_train is not the plugin's. Delete {folder}, then run `make setup` again.")
    _run("fetching the tagger and WordNet", [python, "-m", "onmt_sarcasm.training.resources"], _NETWORK)
    if shutil.which("java") is None:
        print("setup: Java is missing. Only `make index` and METEOR need it: install default-jre-headless (17+).")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
