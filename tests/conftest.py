import os
import shutil
import signal
import subprocess

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
# A run in the background ignores Ctrl-C, and so would every command that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Converted models go to a folder of the run's own, and not to the user's cache."""
    os.environ["ONMT_SARCASM_CACHE"] = str(tmp_path_factory.mktemp("converted"))


def find_program(title, *names):
    for name in names:
        if path := shutil.which(name):
            return path
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return stop(f"{title} is not installed")


@pytest.fixture(scope="session")
def java():
    find_program("Java", "java")


@pytest.fixture(scope="session")
def libreoffice(tmp_path_factory):
    """Return a function that has LibreOffice open files and save each as this type, and returns the new paths."""
    program, profile = find_program("LibreOffice", "soffice"), tmp_path_factory.mktemp("libreoffice")

    def resave(suffix, *paths):
        folder = paths[0].parent / "resaved"
        command = [program, f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", suffix]
        subprocess.run([*command, "--outdir", folder, *paths], check=True, capture_output=True)
        return [folder / path.with_suffix(f".{suffix.partition(':')[0]}").name for path in paths]

    return resave


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    """One headless browser. It reaches 127.0.0.1 alone, where it also finds the "other site" other.test."""
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = find_program("Chromium", "chromium", "chromium-browser", "google-chrome")
    service = webdriver.ChromeService(find_program("Chromium's chromedriver", "chromedriver"))
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-dev-shm-usage",
        "--no-first-run",
        "--no-proxy-server",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP other.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        f"--user-data-dir={tmp_path_factory.mktemp('chromium')}",
        "--window-size=1200,900",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    for flag in flags:
        options.add_argument(flag)
    with webdriver.Chrome(options, service) as browser:
        yield browser


@pytest.fixture(scope="session")
def make(pytestconfig):
    """Run make in the checkout, apart from the make that runs the tests, and return what it printed."""

    def run(*arguments):
        own = {"MAKEFLAGS", "MAKELEVEL", "PROFILE", "BUILD", "EXTRA", "SETS", "SYSTEMS", "JUDGES", "P", "N", "S"}
        environment = {name: value for name, value in os.environ.items() if name not in own}
        done = subprocess.run(
            ["make", *arguments], cwd=pytestconfig.rootpath, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
        return done.stdout

    return run
