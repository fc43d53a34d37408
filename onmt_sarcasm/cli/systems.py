"""`onmt-sarcasm systems`: each system, and whether this install can run it."""

import argparse

from onmt_sarcasm import systems


def configure(command: argparse.ArgumentParser) -> None:
    command.set_defaults(run=run)


def run(_: argparse.Namespace) -> None:
    entries = systems.registry()
    width = max(map(len, entries))
    for name, entry in entries.items():
        default = " (default)" if name == systems.DEFAULT else ""
        extra = "dialogue" if name in systems.CHAT else "large"
        need = f"the {extra} extra, or" if name in systems.ON_REQUEST else "a checkout and"
        state = f" [needs {need} `make setup`]" if entry.missing() else ""
        print(f"{name:<{width}}  {entry.summary}{default}{state}")
