"""Running either page as its own process, and looking at it through HTTP or a browser."""

import http.client
import json
import os
import re
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

from selenium.webdriver.support.wait import WebDriverWait

MARKUP = "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script><b>&amp;</b>"
_ROOT = Path(__file__).parents[2]


class Server:
    def __init__(self, process):
        self.process = process
        self.port = int(re.match(r"Serving on http://127\.0\.0\.1:(\d+)/", process.stdout.readline())[1])
        self.url = f"http://127.0.0.1:{self.port}/"

    def call(self, path, body=None, headers=None):
        """Return the status and the JSON of a GET, or of a POST if there is a body."""
        with self.sent(path, body, headers) as connection:
            response = connection.getresponse()
            return response.status, json.load(response)

    @contextmanager
    def sent(self, path, body=None, headers=None):
        headers = {"Content-Type": "application/json"} | (headers or {})
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
            yield connection


@contextmanager
def running(*arguments, path=()):
    """Run Python with these arguments, and yield the server once it has printed its address."""
    command = [sys.executable, *map(str, arguments)]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [_ROOT, *path]))}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as process:
        try:
            yield Server(process)
        finally:
            process.kill()


def find(browser, selector):
    return browser.find_element("css selector", selector)


def texts(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)"
    return browser.execute_script(script, selector)


def wait(browser, condition):
    return WebDriverWait(browser, 60, poll_frequency=0.05).until(lambda _: condition())


def overflows_a_phone(browser):
    phone = {"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    try:
        return browser.execute_script("return document.documentElement.scrollWidth") > phone["width"]
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
