"""Tiny systems, which the test server finds through entry points."""

import time
from pathlib import Path

from onmt_sarcasm import base


class Staged(base.System):
    name = "staged"

    def rewrite(self, texts, seed, n):
        return [base.Result(text, f"I love {text}", self.name, trace=self._trace(text)) for text in texts]

    def _trace(self, text):
        attention = [[word, 0.8 if word == "hate" else 0.2] for word in text.split()]
        return {"attention": attention, "neutral": text, "situation": None, "other_drafts": [text, "two"]}


class Both(base.System):
    name = "both"

    def rewrite(self, texts, seed, n):
        return [base.Result(text, "", self.name, "declined", f"too grave: {text}") for text in texts]

    def rewrite_literally(self, texts, seed, n):
        return [base.Result(text, f"seed {seed}: {text}", self.name) for text in texts]


class Counting(base.System):
    """Gives a number twice if it is loaded twice, or if two calls overlap."""

    name = "counting"

    def __init__(self, model, decline):
        time.sleep(0.05)
        self.calls = 0

    def rewrite(self, texts, seed, n):
        before = self.calls
        time.sleep(0.005)
        self.calls = before + 1
        return [base.Result(text, str(before), self.name) for text in texts]


class Broken(base.System):
    name = "broken"

    def rewrite(self, texts, seed, n):
        raise RuntimeError("private detail")


class Slow(base.System):
    """Each text names a file, which it makes. It then waits for a file named "go" beside it."""

    name = "slow"

    def rewrite(self, texts, seed, n):
        for text in texts:
            Path(text).touch()
            while not Path(text).with_name("go").exists():
                time.sleep(0.01)
        return [base.Result(text, "done", self.name) for text in texts]


class Loading(base.System):
    name = "loading"

    def __init__(self, model, decline):
        time.sleep(3600)

    def rewrite(self, texts, seed, n):
        raise AssertionError("it never loads")
